"""A project's text with its documents, and selections of them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from clusterlab.corpus import columns
from clusterlab.corpus.groups import value_key
from clusterlab.corpus.slicing import BLANK, Filter, Slicing, listed_values, natural_order
from clusterlab.errors import ClusterLabError, counted, listed
from clusterlab.project.results import DocumentRecord, Results, decade_of, years_of
from clusterlab.text.arrays import Array
from clusterlab.text.running_text import RunningText
from clusterlab.text.tokeniser import as_word

__all__ = ["BLANK", "Texts", "field_values", "stored_running_text", "texts_of"]

_YEARS = re.compile(r"(\d{3,4})(?:(s)|\s*[-–]\s*(\d{3,4}))?")
_OWN_FIELDS = ("slice", "year", "document")


@dataclass(frozen=True, eq=False)
class Texts:
    """A project's running text with its documents, in the same order."""

    running: RunningText
    documents: list[DocumentRecord]
    slicing: Slicing
    language: str = "en"
    spellings: Mapping[str, str] = field(default_factory=dict)
    folder: Path = Path()
    """Where the running text is stored."""
    selections: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The conditions of each saved selection, by its name."""

    @cached_property
    def sizes(self) -> Array:
        """Each document's length in words, as the Corpus page counts it and rates use it."""
        return np.array([one["tokens"] for one in self.documents], np.int64)

    @cached_property
    def unjoined(self) -> RunningText:
        """The text in which each word of a joined name is a word of its own, without a kind."""
        running, merged = self.running, set(self.spellings.values())
        is_name = np.array([*("_" in word or word in merged for word in running.words), False])
        parts = np.flatnonzero(running.opens_name | is_name[running.word_of]).tolist()
        rows, word_of = dict(running.rows), np.array(running.word_of)
        for form in parts:
            word = as_word(running.forms[form], self.language)
            word_of[form] = rows.setdefault(self.spellings.get(word, word), len(rows))
        kinds = np.pad(running.kinds, (0, len(rows) - len(running.kinds)))
        return (
            replace(running, words=list(rows), word_of=word_of, kinds=kinds) if parts else running
        )

    def values(self, name: str) -> list[str]:
        """Each document's value of a field, or its `slice`, `year` or `document`.

        `decade` and `all` are fields too, unless the documents have their own of those names.
        """
        if name == "year":
            return list(map(years_of, self.documents))
        if name in _OWN_FIELDS:
            return [str(dict(document)[name]) for document in self.documents]
        present = dict.fromkeys(key for one in self.documents for key in one["fields"])
        if column := columns.find(present, name):
            return [document["fields"].get(column, "") for document in self.documents]
        if name == "decade":
            return list(map(decade_of, self.documents))
        if name == "all":
            return ["all"] * len(self.documents)
        raise ClusterLabError(
            f"The documents have no field “{name}”. They have: "
            f"{listed(dict.fromkeys([*_OWN_FIELDS, 'decade', 'all', *present]), 30)}."
        )

    def is_period(self, text: str) -> bool:
        """Whether a condition is years or names a slice. That comes before a saved selection."""
        return bool(_YEARS.fullmatch(text)) or text in self._slice_names

    @cached_property
    def _slice_names(self) -> set[str]:
        """The names of the slices, and of their periods and groups."""
        slices = set(self.values("slice"))
        return {part for name in slices for part in (name, *self.slicing.parts(name))} - {""}

    def _saved(self, name: str) -> Sequence[str]:
        """The conditions of the selection that is saved under a name. Empty if there is none."""
        saved = {value_key(one): conditions for one, conditions in self.selections.items()}
        return () if self.is_period(name) else saved.get(value_key(name), ())

    def expanded(self, conditions: Sequence[str]) -> list[str]:
        """The conditions, with the name of each saved selection replaced by its own."""
        return [own for one in conditions for own in self._saved(one.strip()) or [one]]

    def saved_in(self, condition: str) -> list[str]:
        """All conditions of the saved selections that a condition names, alone or in a list."""
        names = [] if "=" in condition else self._listed(condition)
        return [own for name in names for own in self._saved(name)]

    def _listed(self, condition: str) -> list[str]:
        """The slices, years and saved selections that a condition lists."""
        return listed_values(condition, {*self._slice_names, *self.selections})

    def selected(self, conditions: Sequence[str]) -> Array:
        """A mask of the documents of which all conditions hold. It is an error if there is none."""
        masks = self._all_hold(conditions)
        chosen, possible = np.array(masks[0], bool), masks[1]
        if unsure := [years_of(self.documents[n]) for n in np.flatnonzero(possible & ~chosen)]:
            raise ClusterLabError(
                f"These years would divide {counted(len(unsure), 'document')} dated only to "
                f"{listed(dict.fromkeys(unsure))}. Choose years that cover the whole range, or add "
                f"the condition year!={'|'.join(dict.fromkeys(unsure))}."
            )
        if not chosen.any():
            raise ClusterLabError(
                f"No document is in {' and '.join(conditions)} at once. For either, write A,B."
            )
        return chosen

    def groups(self, name: str, chosen: Array) -> tuple[list[str], Array]:
        """A field's values among the chosen documents, and each document's place in them, or -1.

        The chosen documents that have no value are the last group, `BLANK`.
        """
        values = [v if c else "" for v, c in zip(self._labels(name), chosen, strict=True)]
        spelt = {value.casefold(): value for value in reversed(values) if value}
        names = sorted(
            set(values) - {""} if name == "slice" else spelt.values(),
            key=lambda value: (value == BLANK, natural_order(value)),
        )
        places = {one.casefold(): n for n, one in enumerate(names)} | {
            v: n for n, v in enumerate(names)
        }
        return names, np.array([places.get(v, places.get(v.casefold(), -1)) for v in values])

    def _labels(self, name: str) -> list[str]:
        """Each document's value of a field, with `BLANK` where it has none."""
        return [value.strip() or BLANK for value in self.values(name)]

    def _all_hold(self, conditions: Sequence[str]) -> Array:
        """Masks of shape (2, documents): where all conditions surely hold, and where they may."""
        masks = np.ones((2, len(self.documents)), bool)
        for condition in conditions:
            masks &= self._holds(condition.strip())
        return masks

    def _holds(self, condition: str) -> Array:
        """Masks of shape (2, documents): where a condition surely holds, and where it may.

        They differ only for a document whose date is a range.
        """
        slices = self.values("slice")
        if condition in slices:
            return np.array([[name == condition for name in slices]] * 2)
        if "=" in condition:
            test = Filter.parse(condition)
            values = self._labels(test.column)
            passes, unknown = test.applied(values)
            if unknown:
                known = [
                    f"“{v}”" if "," in v else v for v in sorted(set(values), key=natural_order)
                ]
                raise ClusterLabError(
                    f"No document has {test.column}={unknown[0]}."
                    f"{self._suggestion(unknown[0], [test.column])} There are: {listed(known)}."
                )
            return np.array([passes] * 2)
        found: Array = np.any([self._named(one, slices) for one in self._listed(condition)], axis=0)
        return found

    def _named(self, name: str, slices: list[str]) -> Array:
        """Masks of shape (2, documents) for a saved selection, a slice or years."""
        if not (conditions := self._saved(name)):
            return self._period(name, slices)
        try:
            return replace(self, selections={})._all_hold(conditions)
        except ClusterLabError as error:
            raise ClusterLabError(
                f"The saved selection “{name}” is {'; '.join(conditions)}. ", *error.parts
            ) from error

    def _period(self, text: str, slices: list[str]) -> Array:
        """Masks of shape (2, documents): wholly in a named slice or range of years, and partly."""
        named = [bool(text) and text in (name, *self.slicing.parts(name)) for name in slices]
        found = np.array([named] * 2)
        if not found.any() and (span := _YEARS.fullmatch(text)):
            first, last = int(span[1]), int(span[3] or span[1]) + (9 if span[2] else 0)
            starts = np.array([one["year"] or -1 for one in self.documents])
            ends = np.maximum(starts, [one.get("last_year", -1) for one in self.documents])
            found = np.array(
                [(first <= starts) & (ends <= last), (first <= ends) & (starts <= last)]
            )
        if not found.any():
            saved = f" The saved selections are: {listed(self.selections)}."
            fields = dict.fromkeys(name for one in self.documents for name in one["fields"])
            raise ClusterLabError(
                f"No document is in “{text}”.{self._suggestion(text, fields)} Give years such as "
                "1946-1991, FIELD=VALUE, or a slice: "
                f"{listed(dict.fromkeys(slices))}.{saved if self.selections else ''}"
            )
        return found

    def _suggestion(self, typed: str, fields: Iterable[str]) -> str:
        """A question with the value of these fields that is most like what was typed, if any is."""
        conditions = {
            value.casefold(): f"{name}={value}" for name in fields for value in self.values(name)
        }
        nearest = get_close_matches(typed.casefold(), conditions, 1, 0.75)
        return f" Did you mean {conditions[nearest[0]]}?" if nearest else ""


@lru_cache(maxsize=1)
def texts_of(results: Results) -> Texts:
    """The text of a project's main job."""
    if not results.tagged:
        raise ClusterLabError(
            f"The project {results.folder.path} has no text to search yet. Run the main job first; "
            "it needs no model for this."
        )
    tagged, language = set(results.tagged), results.settings.language
    documents = [one for one in results.documents if one["slice"] in tagged]
    folder, spellings = results.running_text_folder(), results.choices.spellings
    running, saved = stored_running_text(folder), results.folder.corrections().selections
    return Texts(running, documents, results.slicing, language, spellings, folder, saved)


stored_running_text = lru_cache(maxsize=1)(RunningText.load)


def field_values(results: Results, most: int = 300) -> dict[str, list[str]]:
    """Each field that documents have, with its commonest values."""
    seen: dict[str, Counter[str]] = {}
    for document in results.documents:
        for name, value in document["fields"].items():
            seen.setdefault(name, Counter())[value] += 1
    return {
        name: sorted((v for v, _ in values.most_common(most) if 0 < len(v) < 60), key=natural_order)
        for name, values in seen.items()
    }
