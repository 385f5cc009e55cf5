"""Two groups in one slice, book or vector file: the rows of every table of associations."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.stats import false_discovery_control

from clusterlab.analyses.associations import ranking
from clusterlab.analyses.associations.bias import BiasAxis
from clusterlab.analyses.associations.counts import Near, near_counts
from clusterlab.analyses.associations.outcome import WordList
from clusterlab.analyses.associations.tables import (
    BiasRow,
    CategoryTopRow,
    RankedWord,
    ScopeRow,
    StoredCoverage,
    TopRow,
    TrendRow,
    Uncertainty,
    WeatRow,
)
from clusterlab.analyses.associations.weat import refusal, weat
from clusterlab.embeddings.vectors import Vectors
from clusterlab.statistics.health import is_sound, joined
from clusterlab.statistics.significance import ALPHA
from clusterlab.text.arrays import Array
from clusterlab.text.training import TrainingText

FEWEST_OCCURRENCES = 20
OK = "ok"


class ModelVectors(NamedTuple):
    """One model's vectors under each seed, with the warnings of the first."""

    model: str
    seeds: Sequence[Vectors]
    warnings: str
    unsound: Sequence[int] = ()
    """The indices of the seeds whose vectors are unsound."""


class WordFacts(NamedTuple):
    """A word's part of speech and frequency in the text."""

    kind: str
    occurrences: int
    documents: int
    is_selected_adjective: bool


@dataclass(frozen=True)
class GroupComparison:
    """Two groups and the models of one text. Vectors from elsewhere have no text to count in."""

    a: WordList
    b: WordList
    models: Sequence[ModelVectors]
    text: TrainingText | None
    window: int
    """How many words away from a group's word another still counts as near it."""

    @cached_property
    def _near(self) -> Near:
        assert self.text
        return near_counts(self.text, self.a.words, self.b.words, self.window)

    def _rows(self, words: Sequence[str]) -> list[int]:
        """The vocabulary indices of those of the words that occur in the text."""
        assert self.text
        return [self.text.rows[word] for word in words if word in self.text.rows]

    def occurrences(self, group: WordList, vectors: Vectors) -> int | None:
        """How often the group's words that have a vector occur in the text. None without a text."""
        if self.text is None:
            return None
        return int(self.text.counts[self._rows(group.found_in(vectors))].sum())

    def status(self, trained: ModelVectors) -> str:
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
    def usable(self) -> list[ModelVectors]:
        """The models whose vectors have enough of both groups to give a bias."""
        return [trained for trained in self.models if self.status(trained) == OK]

    def _biases_by_seed(self, trained: ModelVectors, words: Sequence[str]) -> Array:
        """The words' biases under each sound random seed, (seeds, words). NaN where a seed's
        vectors lack the word or a whole group."""
        seeds = [one for index, one in enumerate(trained.seeds) if index not in trained.unsound]
        biases = np.full((len(seeds), len(words)), np.nan)
        for row, vectors in zip(biases, seeds, strict=True):
            if self.a.found_in(vectors) and self.b.found_in(vectors):
                known = [index for index, word in enumerate(words) if word in vectors.rows]
                row[known] = BiasAxis(vectors, self.a, self.b).bias([words[i] for i in known])
        return biases

    def _tested_counts(self, words: Sequence[str]) -> dict[str, BiasRow]:
        """Each word's counts near the two groups, with their p-value, and their q-value among
        these words. Empty without a text."""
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
                "pmi_bias": _none_if_nan(pmi),
                "p": _none_if_nan(p),
                "q": _none_if_nan(q),
            }
            for word, (a, b), pmi, p, q in columns
        }

    def associations(self, entries: Mapping[str, WordFacts]) -> Iterator[BiasRow]:
        """Yield a row with the bias of each word under each model, the most A-leaning first."""
        # Two families of tests, so that asking for more words changes no adjective's verdict.
        counted = self._tested_counts(
            [w for w, entry in entries.items() if entry.is_selected_adjective]
        )
        counted |= self._tested_counts([word for word in entries if word not in counted])
        own = {*self.a.words, *self.b.words}
        for trained in self.usable:
            axis = BiasAxis(trained.seeds[0], self.a, self.b)
            words = [word for word in entries if word in axis.vectors.rows]
            to_a, to_b = axis.cosines(words)
            bounds, seeds = axis.intervals(axis.points(words)), self._biases_by_seed(trained, words)
            for index in np.argsort(to_b - to_a, kind="stable").tolist():
                word, bias = words[index], float(to_a[index] - to_b[index])
                entry, counts = entries[word], counted.get(word, {})
                limits = _uncertainty(bounds, index, seeds[:, index])
                significant = (
                    _is_significant(bias, counts["pmi_bias"], counts["q"], limits, trained)
                    if counts
                    else None
                )
                yield {
                    "model": trained.model,
                    "word": word,
                    "kind": entry.kind,
                    "count": entry.occurrences,
                    "documents": entry.documents,
                    "cos_a": float(to_a[index]),
                    "cos_b": float(to_b[index]),
                    "bias": bias,
                    **limits,
                    **counts,
                    "significant": significant,
                    "in_group": word in own,
                    "warnings": trained.warnings,
                }

    def trend(self, followed: WordList) -> Iterator[TrendRow]:
        """The mean bias of a list under each model, with its intervals and its counts."""
        counts = self._pooled_counts(followed.words)
        for trained in self.models:
            words, status = followed.found_in(trained.seeds[0]), self.status(trained)
            if status == OK and not words:
                status = f"no word of “{followed.name}” occurs often enough to have a vector"
            row: TrendRow = {"list": followed.name, "model": trained.model, "words": len(words)}
            row["missing"] = " ".join(followed.missing_from(trained.seeds[0]))
            if status == OK:
                axis = BiasAxis(trained.seeds[0], self.a, self.b)
                row["bias"] = bias = float(axis.bias(words).mean())
                bounds = axis.intervals(axis.points(words).mean(axis=0)[None])
                limits = _uncertainty(bounds, 0, self._biases_by_seed(trained, words).mean(axis=1))
                row = {**row, **limits, **counts}
                row["significant"] = (
                    _is_significant(bias, row["pmi_bias"], row["p"], limits, trained)
                    if counts
                    else None
                )
            yield row | {"status": status, "warnings": trained.warnings}

    def _pooled_counts(self, words: Sequence[str]) -> TrendRow:
        """The counts of these words together near the two groups, and their test."""
        if self.text is None:
            return {}
        counts = self._near.pooled(self._rows(words))
        near_a, near_b = counts.sums()[0].tolist()
        pmi, low, high, p = (_none_if_nan(values[0]) for values in counts.leaning_among(self._near))
        return TrendRow(near_a=near_a, near_b=near_b, pmi_bias=pmi, pmi_low=low, pmi_high=high, p=p)

    def weats(self, lists: Sequence[WordList]) -> Iterator[WeatRow]:
        """The WEAT under each model, beside a test of the same lists' counts in the text."""
        name_x, name_y, name_a, name_b = (one.name for one in lists)
        lean = counts_p = None
        if self.text:
            near = near_counts(self.text, lists[2].words, lists[3].words, self.window)
            x, y = (self._rows(one.words) for one in lists[:2])
            judged = near.pooled(x).leaning_among(near.of(x + y))
            lean, counts_p = _none_if_nan(judged.log_ratio[0]), _none_if_nan(judged.p[0])
        for trained in self.models:
            vectors = trained.seeds[0]
            row = WeatRow(target_x=name_x, target_y=name_y, attribute_a=name_a, attribute_b=name_b)
            row |= {"model": trained.model, "warnings": trained.warnings}
            row["missing"] = " ".join(word for one in lists for word in one.missing_from(vectors))
            broken = "nonfinite" in trained.warnings
            if reason := "training broke down" if broken else refusal(vectors, lists):
                yield row | {"status": f"refused: {reason}"}
                continue
            found = weat(vectors, lists)
            significant = _is_significant(found.effect_size, lean, counts_p, {}, trained)
            significant = significant if self.text else is_sound(trained.warnings)
            row["significant"] = found.p_two_sided <= ALPHA and significant
            row["effect_size"], row["p"], row["p_two_sided"] = found
            yield row | {"counts_p": counts_p, "status": OK}

    def coverage(self, ranked: Mapping[str, Sequence[BiasRow]]) -> Iterator[StoredCoverage]:
        """Yield for each model which group words have vectors, and how the biases of its
        `ranked` rows correlate with counts and with frequency."""
        for trained in self.models:
            vectors, rows = trained.seeds[0], ranked.get(trained.model, [])
            bias, pmi, count = (
                np.array([one.get(name) for one in rows], float)
                for name in ("bias", "pmi_bias", "count")
            )
            yield {
                "model": trained.model,
                "status": self.status(trained),
                "words": len(rows),
                "found_a": len(self.a.found_in(vectors)),
                "occurrences_a": self.occurrences(self.a, vectors),
                "missing_a": " ".join(self.a.missing_from(vectors)),
                "found_b": len(self.b.found_in(vectors)),
                "occurrences_b": self.occurrences(self.b, vectors),
                "missing_b": " ".join(self.b.missing_from(vectors)),
                "pmi_correlation": ranking.rank_correlation(bias, pmi),
                "frequency_correlation": ranking.rank_correlation(bias, count),
                "warnings": trained.warnings,
                "documents": len(self.text.documents) - 1 if self.text else None,
                "unsound_seeds": list(trained.unsound),
            }

    def tables(
        self,
        entries: Mapping[str, WordFacts],
        top: int,
        least: int,
        lexicon: Mapping[str, Sequence[str]],
    ) -> dict[str, Sequence[ScopeRow]]:
        """The rows of the tables about single words, by table name. Only adjectives seen `least`
        times are ranked, and `top` of them are listed for each group."""
        rows = list(self.associations(entries))
        ranked: dict[str, list[BiasRow]] = {trained.model: [] for trained in self.usable}
        for row in rows:
            adjective = entries[row["word"]].is_selected_adjective
            if adjective and row["count"] >= least and not row["in_group"]:
                ranked[row["model"]].append(row)
        biases = {model: {r["word"]: r["bias"] for r in own} for model, own in ranked.items()}
        flags = {trained.model: trained.warnings for trained in self.models}
        categories = {name: set(words) for name, words in lexicon.items() if name}
        tops: list[TopRow] = []
        within: list[CategoryTopRow] = []
        names = self.a.name, self.b.name
        for model, own in ranked.items():
            by_word, warnings = {row["word"]: row for row in own}, flags[model]
            for name, side, rank, word in ranking.category_tops(biases[model], lexicon, top):
                found = _ranked_word(by_word[word], names[side], rank)
                within.append(
                    CategoryTopRow(model=model, category=name, **found, warnings=warnings)
                )
            for group, words in zip(names, ranking.top_words(biases[model], top), strict=True):
                for rank, word in enumerate(words, 1):
                    named = ", ".join(name for name, inside in categories.items() if word in inside)
                    found = _ranked_word(by_word[word], group, rank)
                    tops.append(TopRow(model=model, **found, categories=named, warnings=warnings))
        tokens = len(self.text.ids) if self.text else None
        return {
            "associations": rows,
            "association_top": tops,
            "association_category_top": within,
            "association_spread": [
                ranking.spread(own) | {"model": model, "tokens": tokens, "warnings": flags[model]}
                for model, own in biases.items()
            ],
            "association_coverage": list(self.coverage(ranked)),
            "association_agreement": [
                ranking.agreement(biases[a], biases[b], top)
                | {"model_a": a, "model_b": b, "warnings": joined(flags[a], flags[b])}
                for a, b in combinations(biases, 2)
            ],
            "association_categories": [
                row | {"model": model, "warnings": flags[model]}
                for model, own in biases.items()
                for row in ranking.profile(own, lexicon)
            ],
        }


def _none_if_nan(value: float) -> float | None:
    """The value as a float, or None for NaN."""
    return None if np.isnan(value) else float(value)


def _ranked_word(row: BiasRow, side: str, rank: int) -> RankedWord:
    """The columns of a word's row that a top list shows, with its group and rank."""
    return {
        "side": side,
        "rank": rank,
        "word": row["word"],
        "bias": row["bias"],
        "count": row["count"],
        "documents": row["documents"],
        "significant": row["significant"],
    }


def _uncertainty(intervals: Array | None, index: int, by_seed: Array) -> Uncertainty:
    """One row of the (n, 2) `intervals`, if any, and the range of a bias over two seeds or more."""
    found: Uncertainty = {}
    if intervals is not None:
        found["low"], found["high"] = intervals[index].tolist()
    if len(known := by_seed[~np.isnan(by_seed)].tolist()) > 1:
        found["seeds_low"], found["seeds_high"] = min(known), max(known)
    return found


def _is_significant(
    bias: float, pmi: float | None, p: float | None, limits: Uncertainty, trained: ModelVectors
) -> bool:
    """Whether the counts (`pmi`, with its p- or q-value) lean as the bias does beyond chance, any
    interval leaves out 0, and the vectors are sound."""
    if p is None or pmi is None or p > ALPHA:
        return False
    excludes_zero = limits.get("low", bias) * limits.get("high", bias) > 0
    return pmi * bias > 0 and excludes_zero and is_sound(trained.warnings)
