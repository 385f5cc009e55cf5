"""Attribution, for the window."""

from typing import Any

import numpy as np

from clusterlab.actions.opened import results_of
from clusterlab.analyses.attribution import report as attribution
from clusterlab.output.grids import Grid
from clusterlab.output.section import grid_of
from clusterlab.project.results import Results
from clusterlab.text.arrays import load_array
from clusterlab.text.concordance import concordance
from clusterlab.text.lemmas import lemmatiser
from clusterlab.text.tokens import Tokens

_MOST_WORDS, _MOST_LINES, _MOST_TOKENS = 2_000, 500, 3_000


def scores(project: str) -> tuple[dict[str, Any], str, Grid, Grid]:
    """The summary, a note on the explanation, the folds, and each document's prediction."""
    results = results_of(project)
    columns = "document label predicted probability_a group fold explained_share delta"
    return (
        attribution.summary(results),
        attribution.explanation_note(results),
        grid_of(attribution.rows(results, "folds"), attribution.FOLD_COLUMNS),
        grid_of(attribution.rows(results, "predictions"), columns),
    )


def words(project: str, ranking: str, kind: str | None) -> list[Grid]:
    """Each label's words under one ranking, perhaps of one part of speech."""
    results = results_of(project)
    rows = [
        r
        for r in attribution.rows(results, "word_rankings")
        if r["ranking"] == ranking and kind in (None, r["kind"])
    ]
    stability = {
        r["label"]: r.get("rbo")
        for r in attribution.rows(results, "ranking_stability")
        if r["ranking"] == ranking
    }
    return [
        grid_of(
            [row for row in rows if row["label"] == label][:_MOST_WORDS],
            "rank word score count explained documents",
            f"At most {_MOST_WORDS:,} are shown."
            + (
                ""
                if stability[label] is None
                else f" Overlap between folds: {stability[label]:.2f}."
            ),
        )
        for label in attribution.labels(results)
    ]


def _tokens(results: Results) -> Tokens:
    return Tokens.load(results.folder.store.path(results.parts("attribution")[0]["tokens"]))


def lines(project: str, word: str) -> Grid:
    """A word, or each form of a lemma, in the documents that were classified."""
    results = results_of(project)
    record, documents = results.analyses["attribution"], attribution.rows(results, "predictions")
    tokens, text = _tokens(results), results.stored_text(record["parts"][0]["text"])
    lemma = lemmatiser(record["reading"]["language"] * record["settings"]["lemmas"])
    forms = [row for row, form in enumerate(text.vocabulary) if lemma(form).lower() == word]
    found = [concordance(tokens, text, row, max(1, _MOST_LINES // len(forms))) for row in forms]
    rows = [
        documents[line.document]
        | line._asdict()
        | {"keyword": line.word, "document": documents[line.document]["document"]}
        for own, _ in found
        for line in own
    ]
    total = sum(count for _, count in found)
    return grid_of(
        rows, "label left keyword right document", f"“{word}” occurs {total:,} times in all."
    )


def shaded(project: str, document: str) -> tuple[list[tuple[str, float | None]], bool]:
    """A document's explained tokens as written, each with its attribution; None marks a gap.

    The flag says whether the list was cut short.
    """
    results = results_of(project)
    tokens, stored = (
        _tokens(results),
        results.folder.store.path(results.parts("attribution")[0]["entry"]),
    )
    number = [row["document"] for row in attribution.rows(results, "predictions")].index(document)
    first, end = tokens.sentences[tokens.documents[number : number + 2]].tolist()
    places, values = load_array(stored, "tokens"), load_array(stored, "attributions")
    start, stop = np.searchsorted(places, [first, end]).tolist()
    shown, expected = slice(start, min(stop, start + _MOST_TOKENS)), first
    pieces: list[tuple[str, float | None]] = []
    for place, value in zip(places[shown].tolist(), values[shown].tolist(), strict=True):
        pieces += [(" […] ", None)] * (place > expected)
        pieces.append((" " * (not tokens.glued[place]) + tokens.forms[tokens.ids[place]], value))
        expected = place + 1
    return pieces + [(" […]", None)] * (expected < end), shown.stop < stop
