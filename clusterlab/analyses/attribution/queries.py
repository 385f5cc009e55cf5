"""Attribution, for the window."""

import numpy as np

from clusterlab.analyses.attribution import report, stored
from clusterlab.analyses.attribution.concordance import concordance
from clusterlab.analyses.attribution.outcome import Attribution
from clusterlab.analyses.attribution.tables import (
    FoldRow,
    PredictionRow,
    StabilityRow,
    SummaryRow,
    WordRow,
)
from clusterlab.output.columns import LineRow
from clusterlab.output.grids import Grid, grid_of
from clusterlab.project.results import Results
from clusterlab.text.arrays import load_array
from clusterlab.text.lemmas import lemmatiser
from clusterlab.text.tokens import Tokens

_MOST_WORDS, _MOST_LINES, _MOST_TOKENS = 2_000, 500, 3_000


def scores(results: Results) -> tuple[SummaryRow, str, Grid, Grid]:
    """The summary, a note on the explanation, the folds, and each document's prediction."""
    columns = "document label predicted probability_a group fold explained_share delta"
    return (
        stored.summary(results),
        report.explanation_note(results),
        grid_of(stored.rows(results, FoldRow), report.FOLD_COLUMNS).described(FoldRow),
        grid_of(stored.rows(results, PredictionRow), columns).described(PredictionRow),
    )


def words(results: Results, ranking: str, kind: str | None) -> list[Grid]:
    """Each label's words under one ranking, perhaps of one part of speech."""
    rows = [
        r
        for r in stored.rows(results, WordRow)
        if r["ranking"] == ranking and kind in (None, r["kind"])
    ]
    stability = {
        r["label"]: r.get("rbo")
        for r in stored.rows(results, StabilityRow)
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
                else f" Lists from different test parts overlap by {stability[label]:.2f}, of 1."
            ),
        ).described(WordRow)
        for label in stored.labels(results)
    ]


def _tokens(results: Results) -> Tokens:
    """The tokens of the documents that were classified, as written."""
    return Tokens.load(results.folder.store.path(results.outcome(Attribution).parts[0].tokens))


def lines(results: Results, word: str) -> Grid:
    """A concordance of a word, or of each form of a lemma, in the classified documents."""
    record, documents = results.outcome(Attribution), stored.rows(results, PredictionRow)
    tokens, text = _tokens(results), results.stored_text(record.parts[0].text)
    lemma = lemmatiser(record.reading.language if record.settings.lemmas else "")
    forms = [row for row, form in enumerate(text.vocabulary) if lemma(form).lower() == word]
    found = [concordance(tokens, text, row, max(1, _MOST_LINES // len(forms))) for row in forms]
    rows = [
        {**documents[line.document], "left": line.left, "keyword": line.word, "right": line.right}
        for own, _ in found
        for line in own
    ]
    total = sum(count for _, count in found)
    return grid_of(
        rows, "label left keyword right document", f"“{word}” occurs {total:,} times in all."
    ).described(PredictionRow, LineRow)


def shaded(results: Results, document: str) -> tuple[list[tuple[str, float | None]], bool]:
    """A document's explained tokens as written, each with its attribution; None marks a gap.

    The flag says whether the list was cut short.
    """
    tokens = _tokens(results)
    folder = results.folder.store.path(results.outcome(Attribution).parts[0].entry)
    number = [row["document"] for row in stored.rows(results, PredictionRow)].index(document)
    first, end = tokens.sentences[tokens.documents[number : number + 2]].tolist()
    positions, values = load_array(folder, "tokens"), load_array(folder, "attributions")
    start, stop = np.searchsorted(positions, [first, end]).tolist()
    shown, expected = slice(start, min(stop, start + _MOST_TOKENS)), first
    pieces: list[tuple[str, float | None]] = []
    for position, value in zip(positions[shown].tolist(), values[shown].tolist(), strict=True):
        pieces += [(" […] ", None)] if position > expected else []
        pieces.append(
            (
                (" " if not tokens.glued[position] else "") + tokens.forms[tokens.ids[position]],
                value,
            )
        )
        expected = position + 1
    return pieces + ([(" […]", None)] if expected < end else []), shown.stop < stop
