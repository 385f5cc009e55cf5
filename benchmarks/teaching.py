"""Taught themes against people's labels, beside a logistic regression and a plain search."""

import tempfile
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from msgspec import structs
from reference import DATA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

import clusterlab
from clusterlab.analyses.themes import checks, editing, queries
from clusterlab.analyses.themes.stored import themes_of
from clusterlab.analyses.themes.words import best, keyness
from clusterlab.project.choices import Corrections
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of

DRAWS, EXAMPLES, CORRECTIONS, AT_A_TIME, TRIALS = 5, 5, 40, 5, 200


class Collection:
    """A labelled collection as a project. Each draw has a column of examples."""

    def __init__(self, name: str, folder: Path) -> None:
        table = pd.read_csv(DATA / "subjects" / name)
        for draw in range(DRAWS):
            chosen = table.sample(frac=1, random_state=draw).groupby("label").head(EXAMPLES)
            table[f"draw{draw}"] = chosen["label"]
        table.to_csv(folder / "corpus.csv", index=False)
        project = clusterlab.run(folder / "corpus.csv", folder / "project", models="none")
        self.folder = ProjectFolder(project.path)
        self.plain = Results(self.folder)
        self.texts, self.passages = texts_of(self.plain), themes_of(self.plain).passages
        self.gold = np.array(self.texts.values("label"))
        self.truth = self.gold[self.passages.documents]

    def taught(self, corrections: Corrections, **settings) -> Results:
        self.folder.update_corrections(lambda _: corrections)
        changed = self.plain.settings.changed(**settings)
        return Results(self.folder, structs.replace(self.plain.record, settings=changed))

    def labels(self, results: Results) -> np.ndarray:
        """Each document's largest theme."""
        found = themes_of(results)
        return np.array([found.labels.get(n, "") for n in found.document_words.argmax(axis=1)])

    def seeds(self, draw: int) -> dict[str, str]:
        """Three of the ten most characteristic words of each of three labels."""
        random, found = np.random.default_rng(draw), themes_of(self.plain)
        names, codes = np.unique(self.truth, return_inverse=True)
        scores = keyness(self.passages.counts, codes, len(names), found.scales)
        common = [n for n, name in enumerate(names) if np.sum(self.gold == name) >= 30]
        return {
            self.texts.running.words[row]: str(names[code])
            for code in random.choice(common, 3, replace=False)
            for row in random.choice(best(scores[code], 10), 3, replace=False)
        }


def examples(own: Collection) -> None:
    starts = own.texts.running.starts.tolist()
    texts = [own.texts.running.line(*pair) for pair in pairwise(starts)]
    features = TfidfVectorizer(sublinear_tf=True, stop_words="english").fit_transform(texts)
    scores = []
    for draw in range(DRAWS):
        given = np.array(own.texts.values(f"draw{draw}")) != ""
        ours = own.labels(own.taught(Corrections(), theme_examples=f"draw{draw}"))
        peer = LogisticRegression(C=10).fit(features[given], own.gold[given]).predict(features)
        scores.append([np.mean((found == own.gold)[~given]) for found in (ours, peer)])
    print("  Five examples a label: accuracy {:.2f}, regression {:.2f}".format(*np.mean(scores, 0)))


def seeds(own: Collection) -> None:
    scores, project = [], clusterlab.open_project(own.folder.path)
    for draw in range(DRAWS):
        given = own.seeds(draw)
        ours = own.labels(own.taught(Corrections(theme_seeds=given)))
        for name in dict.fromkeys(given.values()):
            query = "|".join(word.replace("_", " ") for word in given if given[word] == name)
            hit = np.isin(own.texts.values("document"), project.search(query)["document"])
            scores.append([f1_score(own.gold == name, found) for found in (ours == name, hit)])
    print("  Three seeds a theme: F1 {:.2f}, search {:.2f}".format(*np.mean(scores, 0)))


def corrections(own: Collection) -> None:
    scores = []
    for draw in range(DRAWS):
        start, random = Corrections(theme_seeds=own.seeds(draw)), np.random.default_rng(draw)
        name = next(iter(start.theme_seeds.values()))
        scores.append([f1_score(own.gold == name, own.labels(own.taught(start)) == name)])
        for offered in (True, False):
            saved, shuffled = start, random.permutation(len(own.truth)).tolist()
            for done in range(0, CORRECTIONS, AT_A_TIME):
                results = own.taught(saved)
                doubtful = queries.teaching(results, themes_of(results).number_of(name)).doubtful
                order = [one.number for one in doubtful] if offered else shuffled[done:]
                verdicts = {at: bool(own.truth[at] == name) for at in order[:AT_A_TIME]}
                saved = editing.with_marks(results, saved, name, verdicts, check=False)
            scores[-1].append(f1_score(own.gold == name, own.labels(own.taught(saved)) == name))
    means = np.mean(scores, 0)
    print("  F1 {:.2f}; after 40 offered corrections {:.2f}, after 40 random {:.2f}".format(*means))


def coverage(own: Collection) -> None:
    held, widths, sizes = [], [], own.passages.sizes
    for draw in range(DRAWS):
        start = Corrections(theme_seeds=own.seeds(draw))
        results, random = own.taught(start), np.random.default_rng(draw)
        found = themes_of(results)
        for trial in range(TRIALS // DRAWS):
            number, lesson = list(found.lessons.items())[trial % len(found.lessons)]
            truth = own.truth == lesson.name
            # Each trial has its own random order, and true labels for whatever is drawn.
            judged = {**found.lessons, number: replace(lesson, checks=dict(enumerate(truth)))}
            with (
                patch.object(checks, "_random_keys", return_value=random.permutation(len(sizes))),
                patch.object(checks, "themes_of", return_value=replace(found, lessons=judged)),
            ):
                drawn = checks.sample(results, number)
            drawn = drawn._replace(judged=drawn.wanted(checks.JUDGMENTS))
            precision, _, share = checks.estimates(drawn, sizes)
            wanted = truth[found.themes == number].mean(), sizes[truth].sum() / sizes.sum()
            held.append(
                [e.low <= w <= e.high for e, w in zip((precision, share), wanted, strict=True)]
            )
            widths.append(share.high / wanted[1])
    print(
        "  Intervals that hold the true precision {:.2f}, the true share {:.2f}".format(
            *np.mean(held, 0)
        ),
        f"(whose upper end is typically {np.median(widths):.1f} times that share)",
    )


if __name__ == "__main__":
    for name in ("bills.csv", "addresses.csv", "trials.csv.gz"):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            print(name, flush=True)
            collection = Collection(name, Path(scratch))
            for part in (examples, seeds, corrections, coverage):
                part(collection)
