"""Two groups in one slice, book or vector file: the rows of every table of associations."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.stats import false_discovery_control

from clusterlab.analyses.associations import sides
from clusterlab.analyses.associations.bias import Poles
from clusterlab.analyses.associations.counts import Near, near_counts
from clusterlab.analyses.associations.outcome import WordList
from clusterlab.analyses.associations.weat import refusal, weat
from clusterlab.embeddings.vectors import Vectors
from clusterlab.rows import Row
from clusterlab.statistics.health import is_sound, joined
from clusterlab.statistics.significance import ALPHA
from clusterlab.text.arrays import Array
from clusterlab.text.training import TrainingText

FEWEST_OCCURRENCES = 20
OK = "ok"


class Trained(NamedTuple):
    """One model's vectors under each seed, with the warnings of the first."""

    model: str
    seeds: Sequence[Vectors]
    warnings: str
    unsound: Sequence[int] = ()
    """The places of the seeds whose vectors are unsound."""


class Word(NamedTuple):
    """What the corpus says of a word."""

    kind: str
    occurrences: int
    documents: int
    is_selected_adjective: bool


@dataclass(frozen=True)
class Scope:
    """Two groups and the models of one text. Vectors from elsewhere have no text to count in."""

    a: WordList
    b: WordList
    models: Sequence[Trained]
    text: TrainingText | None
    window: int
    """How many words away from a group's word another still counts as near it."""

    @cached_property
    def _near(self) -> Near:
        assert self.text
        return near_counts(self.text, self.a.words, self.b.words, self.window)

    def _rows(self, words: Sequence[str]) -> list[int]:
        assert self.text
        return [self.text.rows[word] for word in words if word in self.text.rows]

    def occurrences(self, group: WordList, vectors: Vectors) -> int | None:
        """How often the group's words that have a vector occur."""
        if self.text is None:
            return None
        return int(self.text.counts[self._rows(group.found_in(vectors))].sum())

    def status(self, trained: Trained) -> str:
        """`ok`, or why this model gives no bias here."""
        if "nonfinite" in trained.warnings:
            return "training broke down"
        for group in (self.a, self.b):
            if not group.found_in(trained.seeds[0]):
                return f"no word of “{group.name}” occurs often enough to have a vector"
            seen = self.occurrences(group, trained.seeds[0])
            if seen is not None and seen < FEWEST_OCCURRENCES:
                return (
                    f"the words of “{group.name}” occur only {seen} times, and a group needs "
                    f"{FEWEST_OCCURRENCES}"
                )
        return OK

    @cached_property
    def usable(self) -> list[Trained]:
        """The models that give a bias."""
        return [trained for trained in self.models if self.status(trained) == OK]

    def _over_seeds(self, trained: Trained, words: Sequence[str]) -> Array:
        """A row of biases for each sound seed. A resampled text may lack a word, or a group."""
        seeds = [one for place, one in enumerate(trained.seeds) if place not in trained.unsound]
        biases = np.full((len(seeds), len(words)), np.nan)
        for row, vectors in zip(biases, seeds, strict=True):
            if self.a.found_in(vectors) and self.b.found_in(vectors):
                known = [place for place, word in enumerate(words) if word in vectors.rows]
                row[known] = Poles(vectors, self.a, self.b).bias([words[i] for i in known])
        return biases

    def _counted(self, words: Sequence[str]) -> dict[str, Row]:
        """Each word's counts and their test. The words are one family of tests."""
        if self.text is None:
            return {}
        counts = self._near.of(self._rows(words))
        judged = counts.leaning_among(self._near)
        q_values, tested = judged.p.copy(), ~np.isnan(judged.p)
        q_values[tested] = false_discovery_control(judged.p[tested])
        sums = counts.sums().tolist()
        columns = zip(words, sums, judged.log_ratio, judged.p, q_values, strict=True)
        return {
            word: {
                "near_a": a,
                "near_b": b,
                "pmi_bias": defined(pmi),
                "p": defined(p),
                "q": defined(q),
            }
            for word, (a, b), pmi, p, q in columns
        }

    def associations(self, entries: Mapping[str, Word]) -> Iterator[Row]:
        """Each word under each model, the most A-leaning first."""
        # Two families of tests, so that asking for more words changes no adjective's verdict.
        counted = self._counted([w for w, entry in entries.items() if entry.is_selected_adjective])
        counted |= self._counted([word for word in entries if word not in counted])
        own = {*self.a.words, *self.b.words}
        for trained in self.usable:
            poles = Poles(trained.seeds[0], self.a, self.b)
            words = [word for word in entries if word in poles.vectors.rows]
            to_a, to_b = poles.cosines(words)
            bounds, seeds = poles.intervals(poles.points(words)), self._over_seeds(trained, words)
            for place in np.argsort(to_b - to_a, kind="stable").tolist():
                word, bias = words[place], float(to_a[place] - to_b[place])
                entry, counts = entries[word], counted.get(word, {})
                interval = _bounds(bounds, place)
                backed = _backed(bias, counts | interval, "q", trained) if counts else None
                yield {
                    "model": trained.model,
                    "word": word,
                    "kind": entry.kind,
                    "count": entry.occurrences,
                    "documents": entry.documents,
                    "cos_a": float(to_a[place]),
                    "cos_b": float(to_b[place]),
                    "bias": bias,
                    **interval,
                    **_spread(seeds[:, place]),
                    **counts,
                    "significant": backed,
                    "in_group": word in own,
                    "warnings": trained.warnings,
                }

    def trend(self, followed: WordList) -> Iterator[Row]:
        """The mean bias of a list under each model, with its intervals and its counts."""
        counts = self._pooled(followed.words)
        for trained in self.models:
            words, status = followed.found_in(trained.seeds[0]), self.status(trained)
            if status == OK and not words:
                status = f"no word of “{followed.name}” occurs often enough to have a vector"
            row: Row = {"list": followed.name, "model": trained.model, "words": len(words)}
            row |= {"missing": " ".join(followed.missing_from(trained.seeds[0]))}
            if status == OK:
                poles = Poles(trained.seeds[0], self.a, self.b)
                row["bias"] = bias = float(poles.bias(words).mean())
                row |= _bounds(poles.intervals(poles.points(words).mean(axis=0)[None]), 0)
                row |= _spread(self._over_seeds(trained, words).mean(axis=1)) | counts
                row["significant"] = _backed(bias, row, "p", trained) if counts else None
            yield row | {"status": status, "warnings": trained.warnings}

    def _pooled(self, words: Sequence[str]) -> Row:
        if self.text is None:
            return {}
        counts = self._near.pooled(self._rows(words))
        row: Row = dict(zip(("near_a", "near_b"), counts.sums()[0].tolist(), strict=True))
        names, judged = ("pmi_bias", "pmi_low", "pmi_high", "p"), counts.leaning_among(self._near)
        return row | {name: defined(values[0]) for name, values in zip(names, judged, strict=True)}

    def weats(self, lists: Sequence[WordList]) -> Iterator[Row]:
        """The WEAT under each model, beside a test of the same lists' counts in the text."""
        names = ("target_x", "target_y", "attribute_a", "attribute_b")
        lean = counts_p = None
        if self.text:
            near = near_counts(self.text, lists[2].words, lists[3].words, self.window)
            x, y = (self._rows(one.words) for one in lists[:2])
            judged = near.pooled(x).leaning_among(near.of(x + y))
            lean, counts_p = defined(judged.log_ratio[0]), defined(judged.p[0])
        for trained in self.models:
            vectors = trained.seeds[0]
            row: Row = {name: one.name for name, one in zip(names, lists, strict=True)}
            row |= {"model": trained.model, "warnings": trained.warnings}
            row["missing"] = " ".join(word for one in lists for word in one.missing_from(vectors))
            broken = "nonfinite" in trained.warnings
            if reason := "training broke down" if broken else refusal(vectors, lists):
                yield row | {"status": f"refused: {reason}"}
                continue
            found = weat(vectors, lists)
            backed = _backed(found.effect_size, {"pmi_bias": lean, "p": counts_p}, "p", trained)
            backed = backed if self.text else is_sound(trained.warnings)
            row["significant"] = found.p_two_sided <= ALPHA and backed
            yield row | found._asdict() | {"counts_p": counts_p, "status": OK}

    def coverage(self, ranked: Mapping[str, Sequence[Row]]) -> Iterator[Row]:
        """What each model has of the groups, and what its biases follow."""
        for trained in self.models:
            vectors, rows = trained.seeds[0], ranked.get(trained.model, [])
            row: Row = {"model": trained.model, "status": self.status(trained), "words": len(rows)}
            row["unsound_seeds"] = list(trained.unsound)
            row["documents"] = len(self.text.documents) - 1 if self.text else None
            for side, group in (("a", self.a), ("b", self.b)):
                row[f"found_{side}"] = len(group.found_in(vectors))
                row[f"occurrences_{side}"] = self.occurrences(group, vectors)
                row[f"missing_{side}"] = " ".join(group.missing_from(vectors))
            bias, pmi, count = (
                np.array([one.get(name) for one in rows], float)
                for name in ("bias", "pmi_bias", "count")
            )
            row["pmi_correlation"] = sides.rank_correlation(bias, pmi)
            row["frequency_correlation"] = sides.rank_correlation(bias, count)
            yield row | {"warnings": trained.warnings}

    def tables(
        self,
        entries: Mapping[str, Word],
        top: int,
        least: int,
        lexicon: Mapping[str, Sequence[str]],
    ) -> dict[str, list[Row]]:
        """The tables about single words. Only adjectives seen `least` times are ranked."""
        rows = list(self.associations(entries))
        ranked: dict[str, list[Row]] = {trained.model: [] for trained in self.usable}
        for row in rows:
            adjective = entries[row["word"]].is_selected_adjective
            if adjective and row["count"] >= least and not row["in_group"]:
                ranked[row["model"]].append(row)
        biases = {model: {r["word"]: r["bias"] for r in own} for model, own in ranked.items()}
        flags = {trained.model: trained.warnings for trained in self.models}
        categories = {name: set(words) for name, words in lexicon.items() if name}
        tops, within = [], []
        for model, own in ranked.items():
            by_word = {row["word"]: row for row in own}
            within += [
                by_word[word]
                | {"category": name, "side": (self.a, self.b)[side].name, "rank": rank}
                for name, side, rank, word in sides.category_tops(biases[model], lexicon, top)
            ]
            for group, words in zip((self.a, self.b), sides.ends(biases[model], top), strict=True):
                for rank, word in enumerate(words, 1):
                    named = ", ".join(name for name, inside in categories.items() if word in inside)
                    tops.append(
                        by_word[word] | {"side": group.name, "rank": rank, "categories": named}
                    )
        return {
            "associations": rows,
            "association_top": tops,
            "association_category_top": within,
            "association_spread": [
                {"model": model, "tokens": len(self.text.ids) if self.text else None}
                | sides.spread(own)
                | {"warnings": flags[model]}
                for model, own in biases.items()
            ],
            "association_coverage": list(self.coverage(ranked)),
            "association_agreement": [
                {"model_a": a, "model_b": b, **sides.agreement(biases[a], biases[b], top)}
                | {"warnings": joined(flags[a], flags[b])}
                for a, b in combinations(biases, 2)
            ],
            "association_categories": [
                {"model": model, **row, "warnings": flags[model]}
                for model, own in biases.items()
                for row in sides.profile(own, lexicon)
            ],
        }


def defined(value: float) -> float | None:
    """A number for a table, where NaN is an empty cell."""
    return None if np.isnan(value) else float(value)


def _bounds(bounds: Array | None, place: int) -> Row:
    return {} if bounds is None else dict(zip(("low", "high"), bounds[place].tolist(), strict=True))


def _spread(biases: Array) -> Row:
    known = biases[~np.isnan(biases)].tolist() if len(biases) > 1 else []
    return {"seeds_low": min(known), "seeds_high": max(known)} if len(known) > 1 else {}


def _backed(bias: float, evidence: Row, measure: str, trained: Trained) -> bool:
    """Whether the counts lean the same way beyond chance, any interval leaves out 0, and the
    vectors mean something."""
    return bool(
        evidence[measure] is not None
        and evidence[measure] <= ALPHA
        and evidence["pmi_bias"] * bias > 0
        and evidence.get("low", bias) * evidence.get("high", bias) > 0
        and is_sound(trained.warnings)
    )
