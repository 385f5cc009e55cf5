"""Attribution, for the window."""

import numpy as np

from clusterlab.analyses.attribution import report as attribution
from clusterlab.analyses.attribution.concordance import concordance
from clusterlab.analyses.attribution.outcome import Attribution
from clusterlab.output.grids import Grid, grid_of
from clusterlab.project.results import Results
from clusterlab.rows import Row
from clusterlab.text.arrays import load_array
from clusterlab.text.lemmas import lemmatiser
from clusterlab.text.tokens import Tokens

_MOST_WORDS, _MOST_LINES, _MOST_TOKENS = 2_000, 500, 3_000


def scores(results: Results) -> tuple[Row, str, Grid, Grid]:
    """The summary, a note on the explanation, the folds, and each document's prediction."""
    columns = "document label predicted probability_a group fold explained_share delta"
    return (
        attribution.summary(results),
        attribution.explanation_note(results),
        grid_of(attribution.rows(results, "folds"), attribution.FOLD_COLUMNS),
        grid_of(attribution.rows(results, "predictions"), columns),
    )


def words(results: Results, ranking: str, kind: str | None) -> list[Grid]:
    """Each label's words under one ranking, perhaps of one part of speech."""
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
    return Tokens.load(results.folder.store.path(results.outcome(Attribution).parts[0].tokens))


def lines(results: Results, word: str) -> Grid:
    """A word, or each form of a lemma, in the documents that were classified."""
    record, documents = results.outcome(Attribution), attribution.rows(results, "predictions")
    tokens, text = _tokens(results), results.stored_text(record.parts[0].text)
    lemma = lemmatiser(record.reading.language if record.settings.lemmas else "")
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


def shaded(results: Results, document: str) -> tuple[list[tuple[str, float | None]], bool]:
    """A document's explained tokens as written, each with its attribution; None marks a gap.

    The flag says whether the list was cut short.
    """
    tokens, stored = (
        _tokens(results),
        results.folder.store.path(results.outcome(Attribution).parts[0].entry),
    )
    number = [row["document"] for row in attribution.rows(results, "predictions")].index(document)
    first, end = tokens.sentences[tokens.documents[number : number + 2]].tolist()
    places, values = load_array(stored, "tokens"), load_array(stored, "attributions")
    start, stop = np.searchsorted(places, [first, end]).tolist()
    shown, expected = slice(start, min(stop, start + _MOST_TOKENS)), first
    pieces: list[tuple[str, float | None]] = []
    for place, value in zip(places[shown].tolist(), values[shown].tolist(), strict=True):
        pieces += [(" […] ", None)] if place > expected else []
        pieces.append(
            ((" " if not tokens.glued[place] else "") + tokens.forms[tokens.ids[place]], value)
        )
        expected = place + 1
    return pieces + ([(" […]", None)] if expected < end else []), shown.stop < stop
