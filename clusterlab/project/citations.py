"""How a quotation is cited: in the window, on the clipboard, in exports and in the report alike."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from clusterlab.corpus import columns
from clusterlab.corpus.name_fields import NamePattern
from clusterlab.errors import ClusterLabError, listed
from clusterlab.project.citation_dates import field_named, fullest_date
from clusterlab.project.citation_pattern import CitationPattern, CitationPreview
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results, decade_of, years_of
from clusterlab.project.texts import texts_of
from clusterlab.text.arrays import offsets
from clusterlab.text.pages import Pages

_BUILT_IN = ("date", "year", "page", "document", "slice", "decade")
_AUTHOR = (
    *("author", "authors", "speaker", "speaker_name", "president_full", "president", "byline"),
    *("creator", "writer", "sender", "auteur", "autor"),
)
_TITLE = ("title", "headline", "titre", "titel", "titulo", "titolo")
_PUBLICATION = ("publication", "newspaper", "journal", "magazine", "periodical")
_ID = ("id", "doc_id", "document_id", "text_id", "identifier", "reference", "shelfmark")
_DATES = ("date", "year", "month", "day", "decade")
_NO_VALUE = ("nan", "NaN", "N/A", "n/a", "#N/A", "null", "NULL")
_LIFE = re.compile(r"(?:, | \()\d{4}\?? ?[-–] ?(?:\d{4}\??)?\)?\.?$")
"""The years after an author's name in a library catalogue."""
_parsed = lru_cache(maxsize=64)(CitationPattern.parse)
_plain = lru_cache(maxsize=1024)(columns.normalised)


def check_form(pattern: str) -> tuple[str, ...]:
    """Raise unless a pattern is well formed, and return its fields. A blank one is the default."""
    return _parsed(pattern).names if pattern.strip() else ()


def check_pattern(pattern: str, fields: Iterable[str]) -> None:
    """Raise unless a pattern is well formed and names only these fields or built-in ones."""
    known = list(dict.fromkeys([*fields, *_BUILT_IN]))
    for name in check_form(pattern):
        if not columns.find(known, name):
            raise ClusterLabError(
                f"The citation pattern “{pattern}” names the field “{name}”, which the documents do "
                f"not have. Choose from: {listed((f'{{{one}}}' for one in known), 30)}."
            )


def save_pattern(folder: ProjectFolder, pattern: str, fields: Iterable[str]) -> None:
    """Check a pattern against the documents' fields, and save it with the project's corrections."""
    check_pattern(pattern, fields)
    folder.update_corrections(lambda saved: replace(saved, citation=" ".join(pattern.split())))


def fields_of(results: Results) -> list[str]:
    """The names of all fields that the documents have."""
    return list(dict.fromkeys(name for one in results.documents for name in one["fields"]))


class Citer:
    """Cites places of a project's running text by one pattern, or by the default if that is blank."""

    def __init__(self, results: Results, pattern: str) -> None:
        self._texts, self._pattern = texts_of(results), pattern.strip()
        self._pages = Pages.load(self._texts.folder)
        named = results.settings.name_fields
        self._in_file_names = NamePattern.parse(named).names if named else ()
        self._filling = lru_cache(maxsize=4096)(self._pattern_and_values)

    def __call__(self, start: int, end: int) -> str:
        """The citation of the tokens `start` to `end`, which lie in one document."""
        pattern, values = self._filling(self.document_at(start))
        if page := self.page(start, end):
            values = values | {name: page for name in values if _is_page(name)}
        return pattern.filled(values)

    def document_at(self, place: int) -> int:
        """The number of the document that a token position is in."""
        return int(self._texts.running.document_at(np.array(place)))

    def page(self, start: int, end: int) -> str:
        """The page or the range of pages with these tokens. Empty if the first has no number."""
        first, last = self._pages.of(start, end)
        return f"{first}–{last}" if first and last and last != first else first

    def value(self, number: int, name: str) -> str:
        """A field of the document with this number, on one line. Empty if it has none."""
        document = self._texts.documents[number]
        fields, plain = document["fields"], _plain(name)
        if plain == "date":
            return fullest_date(document)
        if plain == "year":
            return years_of(document)
        if column := field_named(tuple(fields), name, *["pages"] * _is_page(name)):
            text = "" if fields[column] in _NO_VALUE else " ".join(fields[column].split())
            return _LIFE.sub("", text) if plain == "author" else text
        own = {"document": document["document"], "slice": document["slice"]}
        return (own | {"decade": decade_of(document)}).get(plain, "")

    def default_pattern(self, number: int) -> str:
        """The pattern that suits the fields of the document with this number.

        It names the author, the title and the publication, and then whatever else it takes to find
        the document: the fields in its file's name, its id, or its name.
        """
        fields = self._texts.documents[number]["fields"]
        present = tuple(n for n in fields if not {"{", "}"} & set(n) and self.value(number, n))
        author, title, publication, own_id = (
            field_named(present, *names) for names in (_AUTHOR, _TITLE, _PUBLICATION, _ID)
        )
        names = [name for name in (author, title, publication) if name]
        parts = [f"{{{name}}}" for name in names]
        has_day = self.value(number, "date").count(" ") > 1
        if not title or self._titles[fields[title]] > 1:
            in_name = [
                name
                for name in self._in_file_names
                if name in present and name not in names and name.lower() not in (*_DATES, "page")
            ]
            parts += [f"{n} {{{n}}}" if fields[n].isdecimal() else f"{{{n}}}" for n in in_name]
            if own_id and own_id not in in_name:
                parts.append(f"no. {{{own_id}}}" if fields[own_id].isdecimal() else f"{{{own_id}}}")
            elif not (title or in_name or (names and has_day)):
                parts.append("{document}")
        return ", ".join([*parts, "{date}", "p. {page}"])

    def short_name(self, number: int) -> str:
        """What to call a document in a list: its id, if its citation gives that, or else its name."""
        values = self._filling(number)[1]
        own_id = field_named(tuple(values), *_ID)
        return (own_id and values[own_id]) or self._texts.documents[number]["document"]

    @cached_property
    def _titles(self) -> Counter[str]:
        """How many documents have each title."""
        every = (one["fields"] for one in self._texts.documents)
        return Counter(
            fields[name] for fields in every if (name := field_named(tuple(fields), *_TITLE))
        )

    def _pattern_and_values(self, number: int) -> tuple[CitationPattern, dict[str, str]]:
        """A document's pattern and its values. One that has none of the user's fields gets the default."""
        names = check_form(self._pattern)
        wanted = [name for name in names if not _is_page(name)]
        if names and (not wanted or any(self.value(number, name) for name in wanted)):
            pattern = _parsed(self._pattern)
            pattern = pattern.with_page() if len(wanted) == len(names) else pattern
            return pattern, {name: self.value(number, name) for name in pattern.names}
        pattern = _parsed(self.default_pattern(number))
        values = {name: self.value(number, name) for name in pattern.names}
        for name in values.keys() & self._in_file_names:
            # File names pad their numbers so as to sort well. An id's zeros are part of it.
            if values[name].isdecimal() and _plain(name) not in (*_ID, *_TITLE):
                values[name] = values[name].lstrip("0") or "0"
        return pattern, values


def _is_page(name: str) -> bool:
    return _plain(name) == "page"


_citer = lru_cache(maxsize=1)(Citer)


def pattern_of(results: Results) -> str:
    """The pattern that these results were opened with, or else the one that is saved now."""
    return results.folder.corrections().citation if results.cite is None else results.cite


def citer(results: Results) -> Citer:
    """The function that cites stretches of a project's text, by its present pattern."""
    return _citer(results, pattern_of(results))


def cited_by(results: Results, pattern: str | None) -> Results:
    """The same results, cited by a pattern that is checked and not saved. None changes nothing."""
    if pattern is None:
        return results
    check_pattern(pattern, fields_of(results))
    other = copy(results)
    other.cite = pattern
    return other


def pattern_warning(results: Results) -> str:
    """A sentence if the pattern names a field that the documents have lost since it was saved."""
    try:
        check_pattern(pattern_of(results), fields_of(results))
    except ClusterLabError as error:
        return error.note
    return ""


def citations_at(results: Results, spans: Sequence[tuple[int, int]]) -> list[str]:
    """The citation of each stretch of tokens, given by its start and its end."""
    cite = citer(results)
    return [cite(start, end) for start, end in spans]


def citation_of_quotation(results: Results, document: str, text: str, near: int = 0) -> str | None:
    """The citation of a quotation from the document of this name. None if it is no longer there.

    Spacing does not count. Of several places, that nearest to the document's token `near` is cited.
    """
    texts, wanted = texts_of(results), "".join(text.split())
    names = [one["document"] for one in texts.documents]
    if document not in names or not wanted:
        return None
    low, high = texts.running.starts[names.index(document) :][:2].tolist()
    forms = ["".join(piece.split()) for piece in texts.running.pieces(low, high)]
    whole, bounds = "".join(forms), offsets(list(map(len, forms)))
    target = int(bounds[min(near, len(forms))])
    places = whole.find(wanted, target), whole.rfind(wanted, 0, target + len(wanted))
    at = min((one for one in places if one >= 0), key=lambda one: abs(one - target), default=None)
    if at is None:
        return None
    start, last = np.searchsorted(bounds, [at, at + len(wanted) - 1], "right") - 1 + low
    return citer(results)(int(start), int(last) + 1)


def preview(results: Results, pattern: str, start: int, end: int) -> CitationPreview:
    """What a pattern would make of a quotation, and the fields that it could name."""
    fields = fields_of(results)
    try:
        check_pattern(pattern, fields)
        error = ""
    except ClusterLabError as fault:
        error = fault.note
    cite = Citer(results, "" if error else pattern)
    number = cite.document_at(start)
    values = {name: cite.value(number, name) for name in (*fields, *_BUILT_IN)}
    values["page"] = cite.page(start, end) or values["page"]
    return CitationPreview(
        "" if error else cite(start, end), error, cite.default_pattern(number), values
    )
