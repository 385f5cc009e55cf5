"""A tree cut at every k from 2 to 20, each cut with its measures."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from clusterlab.clustering.measures import Extremes, frequency_share, mixing, silhouette
from clusterlab.clustering.tree import cut
from clusterlab.corpus.tagsets import PROPN
from clusterlab.rows import Row
from clusterlab.text.arrays import Array, load_array, load_json, save_arrays, save_json

MAX_K = 20


@dataclass(frozen=True)
class Cuts:
    """All that is stored about one model's clusters in one slice."""

    words: list[str]
    kinds: Array
    fine: Array
    """Each word's cluster in the finest cut."""
    groups: dict[int, list[int]]
    """For each k, the cluster of each fine cluster."""
    measures: dict[int, Row]

    @classmethod
    def of(
        cls, words: list[str], kinds: Array, counts: Array, points: Array, merges: Array, k: int
    ) -> Self:
        """Cut the Ward tree `merges` at each k from 2 to 20 and at `k`, and measure each cut.

        `kinds`, `counts` and `points` hold each word's tag code, frequency and unit vector.
        """
        ks = [size for size in sorted({*range(2, MAX_K + 1), k}) if size < len(words)]
        fine = cut(merges, ks[-1])
        extremes = Extremes.of(points, fine)
        one_of_each = np.unique(fine, return_index=True)[1]
        groups, measures = {}, {}
        for size in ks:
            labels = cut(merges, size)
            dunn = extremes.dunn(labels[one_of_each])
            shares = np.bincount(labels) / len(labels)
            groups[size] = labels[one_of_each].tolist()
            measures[size] = {
                "dunn": dunn.value,
                "silhouette": silhouette(points, labels),
                "min_share": float(shares.min()),
                "mean_share": float(shares.mean()),
                "max_share": float(shares.max()),
                "mixing": mixing(labels, kinds == PROPN),
                "frequency_share": frequency_share(labels, counts),
                "gap": dunn.gap,
                "gap_words": " / ".join(sorted(words[i] for i in dunn.closest)),
                "diameter": dunn.diameter,
                "diameter_words": " / ".join(sorted(words[i] for i in dunn.widest)),
            }
        return cls(words, kinds, fine, groups, measures)

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Read the cuts that `save` wrote to a folder."""
        stored = load_json(folder, "cuts")
        groups, measures = (
            {int(k): value for k, value in stored[name].items()} for name in ("groups", "measures")
        )
        arrays = load_array(folder, "kinds"), load_array(folder, "fine")
        return cls(stored["words"], *arrays, groups, measures)

    def save(self, folder: Path) -> None:
        """Write the cuts and their measures to a folder."""
        stored = {"words": self.words, "groups": self.groups, "measures": self.measures}
        save_json(folder, "cuts", stored)
        save_arrays(folder, kinds=self.kinds, fine=self.fine)

    def labels(self, k: int) -> Array:
        """Return each word's cluster in the cut into `k` clusters; 0 is the largest."""
        labels: Array = np.array(self.groups[k])[self.fine]
        return labels


def shared_rows(first: list[str], second: list[str]) -> tuple[Array, Array]:
    """Return the indices, in the first list and in the second, of the words that both have."""
    if first == second:
        return np.arange(len(first)), np.arange(len(first))
    places = {word: place for place, word in enumerate(second)}
    pairs = [(place, places[word]) for place, word in enumerate(first) if word in places]
    left, right = np.array(pairs, np.int64).reshape(-1, 2).T
    return left, right
