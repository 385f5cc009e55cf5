"""Themes beside tomotopy's LDA and scikit-learn's NMF: purity, replication, books and time."""

import argparse
import tempfile
import time
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import tomotopy
from reference import DATA
from scipy.optimize import linear_sum_assignment
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfTransformer
from threadpoolctl import threadpool_limits

import clusterlab
from clusterlab.analyses.themes import finding, trends
from clusterlab.analyses.themes.passages import indicator
from clusterlab.analyses.themes.stored import themes_of
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of
from clusterlab.statistics.trends import shapes
from clusterlab.text.arrays import load_json

SUBJECTS = ("bills.csv", "addresses.csv", "trials.csv.gz")
METHODS = ("themes", "LDA", "NMF")


def results_of(corpus, folder, **settings) -> Results:
    return Results(ProjectFolder(clusterlab.run(corpus, folder, models="none", **settings).path))


def counts_of(results, by_document=False):
    """The peers get the same content words, in 3 passages or more and in at most half."""
    passages = themes_of(results).passages
    holding = (passages.counts > 0).sum(axis=0)
    kept = np.flatnonzero((holding >= 3) & (holding <= len(passages.sizes) / 2))
    counts = passages.counts[:, kept]
    if by_document:
        counts = indicator(passages.documents) @ counts
    return counts.tocsr(), [texts_of(results).running.words[n] for n in kept]


def lda(counts, words, k):
    """Each row's topic, and each topic's ten first words."""
    model, rows = tomotopy.LDAModel(k=k, seed=0), np.flatnonzero(np.diff(counts.indptr))
    for start, end in zip(counts.indptr[rows], counts.indptr[rows + 1], strict=True):
        own = np.repeat(counts.indices[start:end], counts.data[start:end].astype(int))
        model.add_doc([words[n] for n in own])
    model.train(500, workers=1)
    labels = np.zeros(counts.shape[0], int)
    labels[rows] = [np.argmax(document.get_topic_dist()) for document in model.docs]
    return labels, [{word for word, _ in model.get_topic_words(n, 10)} for n in range(k)]


def nmf(counts, words, k):
    model = NMF(k, init="nndsvd", random_state=0, max_iter=400)
    labels = model.fit_transform(TfidfTransformer(sublinear_tf=True).fit_transform(counts)).argmax(
        1
    )
    return labels, [{words[n] for n in np.argsort(-row)[:10]} for row in model.components_]


def harmonic_purity(found, gold) -> float:
    """For each label the best F1 of any theme, weighted by the label's size (Zhao 2005)."""
    table = pd.crosstab(np.asarray(gold), np.asarray(found)).to_numpy()
    f1 = 2 * table / (table.sum(axis=0) + table.sum(axis=1)[:, None])
    return float(f1.max(axis=1) @ table.sum(axis=1) / table.sum())


def show(title, figures) -> None:
    shown = ", ".join(f"{name} {value:.2f}" for name, value in zip(METHODS, figures, strict=True))
    print(f"{title}: {shown}", flush=True)


def purity(folder: Path) -> None:
    for name in SUBJECTS:
        path = DATA / "subjects" / name
        k = pd.read_csv(path)["label"].nunique()
        results = results_of(path, folder / name, themes=k)
        gold, peers = texts_of(results).values("label"), counts_of(results, by_document=True)
        found = (
            themes_of(results).document_words.argmax(axis=1),
            lda(*peers, k)[0],
            nmf(*peers, k)[0],
        )
        show(f"Harmonic purity, {name}", [harmonic_purity(own, gold) for own in found])


def replication(folder: Path) -> None:
    with zipfile.ZipFile(DATA / "ungd" / "speeches_1980s.zip") as archive:
        names = np.random.default_rng(0).permutation(archive.namelist()).tolist()
        halves = []
        for half in (0, 1):
            archive.extractall(folder / f"texts{half}", names[half::2])
            results = results_of(folder / f"texts{half}", folder / f"project{half}", themes=16)
            table = clusterlab.open_project(results.folder.path).table("theme_words")
            first = table.query("slice == 'all' and rank <= 10").groupby("theme")["word"]
            peers = counts_of(results)
            halves.append((first.agg(set).tolist(), lda(*peers, 16)[1], nmf(*peers, 16)[1]))
    shared = []
    for ours, theirs in zip(*halves, strict=True):
        overlaps = np.array([[len(a & b) for b in theirs] for a in ours])
        shared.append(overlaps[linear_sum_assignment(-overlaps)].mean() / 10)
    show("First ten words that two halves of the 1980s share", shared)


def books(folder: Path) -> None:
    results = results_of(DATA / "novels", folder, themes=16, slices="1900s,1910s")
    found, peers = themes_of(results), counts_of(results)
    largest = [
        pd.crosstab(labels, found.passages.documents, normalize="index").to_numpy().max()
        for labels in (found.themes, lda(*peers, 16)[0], nmf(*peers, 16)[0])
    ]
    show("Largest share of a theme's passages from one novel", largest)


def speed(folder: Path) -> None:
    """The three jobs that find themes, and then the peers with as many topics."""
    results = results_of(DATA / "ungd", folder / "project")
    running, places = results.running_text_folder(), [folder / name for name in "abc"]
    for place in places:
        place.mkdir()
    started = time.process_time()
    finding.make_passages(places[0], print, running)
    finding.make_space(places[1], print, running, places[0], 110, 0)
    finding.make_themes(places[2], lambda _: None, running, places[0], places[1], None, 0)
    seconds = [time.process_time() - started]
    k, peers = len(load_json(places[2], "labels")), counts_of(results)
    for peer in (lda, nmf):
        started = time.process_time()
        peer(*peers, k)
        seconds.append(time.process_time() - started)
    show(f"CPU seconds for {k} themes of the UN speeches", seconds)

    words, random = themes_of(results).document_words, np.random.default_rng(0)
    years = np.unique([one["year"] for one in results.documents], return_inverse=True)[1]
    values, alarms = np.sqrt(words / words.sum(axis=1, keepdims=True))[:, 1:], 0
    for _ in range(100):
        found = shapes(values, random.permutation(years))
        alarms += min(min(one.step_p, one.peak_p) for one in found) <= trends.LEVEL
    print(f"With the years shuffled, {alarms} of 100 runs have a rise, fall or peak")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (purity, replication, books, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    for name in [only] if only else parts:
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
            threadpool_limits(1),
        ):
            parts[name](Path(scratch))
