"""The job that follows the whole corpus's themes through the slices."""

from pathlib import Path

import numpy as np
from scipy.special import stdtrit

from clusterlab.analyses.themes.stored import ThemeSet
from clusterlab.progress import Progress
from clusterlab.text.arrays import Array, load_json, save_arrays, save_json
from clusterlab.text.tokens import Tokens
from clusterlab.text.training import TrainingText


def make_trends(
    folder: Path, progress: Progress, themes: Path, texts: list[Path], tokens: list[Path]
) -> None:
    """Job: each word's count in each slice, and each core's rate with its 95% interval.

    Documents are the units: the interval is Student's, on the log of the rate.
    """
    if not load_json(themes, "words"):
        return
    found, counts, rates = ThemeSet.load(themes), [], []
    k = int(found.labels.max()) + 1
    for text, written in zip(map(TrainingText.load, texts), map(Tokens.load, tokens), strict=True):
        rows = np.array([text.rows.get(word, -1) for word in found.words])
        counts.append(np.where(rows >= 0, text.counts[rows], 0))
        theme_of, own = np.full(len(text.vocabulary), -1, np.int16), found.core & (rows >= 0)
        theme_of[rows[own]] = found.labels[own]
        places, sizes = np.flatnonzero(theme_of[text.ids] >= 0), written.document_words()
        documents = np.searchsorted(text.sentences[text.documents], places, "right") - 1
        hits = np.bincount(documents * k + theme_of[text.ids[places]], minlength=len(sizes) * k)
        rates.append([_rate(column, sizes) for column in hits.reshape(-1, k).T])
    save_arrays(folder, counts=np.array(counts))
    save_json(folder, "rates", rates)


def _rate(hits: Array, sizes: Array) -> dict[str, object]:
    number, rate = len(sizes), hits.sum() / max(sizes.sum(), 1)
    row: dict[str, object] = {"count": int(hits.sum()), "documents": int(np.count_nonzero(hits))}
    row["per_million"] = 1e6 * float(rate)
    if number < 2:
        return row | {"note": "No interval: the slice is one document."}
    if not rate:
        return row | {"note": "No interval: none of the words occurs."}
    # Each document is left out in turn, which stays honest where one of them is very long.
    without = (hits.sum() - hits) / np.maximum(sizes.sum() - sizes, 1)
    variance = (number - 1) * without.var() / rate**2
    reach = stdtrit(number - 1, 0.975) * np.sqrt(max(variance, 1 / hits.sum()))
    return row | {
        "low": 1e6 * float(rate * np.exp(-reach)),
        "high": 1e6 * min(1.0, float(rate * np.exp(min(reach, 50)))),
    }
