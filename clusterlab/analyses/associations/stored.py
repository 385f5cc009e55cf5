"""Reads a project's group associations."""

from itertools import chain
from typing import TypeVar, cast

from clusterlab.analyses.associations.outcome import Associations, Pair, Request, WordList
from clusterlab.analyses.associations.tables import TABLES, ScopeRow, TrendRow
from clusterlab.errors import ClusterLabError
from clusterlab.project.results import Results
from clusterlab.text.lists import named_list

TableRow = TypeVar("TableRow", bound=ScopeRow)
_NAMES = {table.row: table.name for table in TABLES}


def request_of(results: Results, pair: Pair) -> Request:
    """The answered request about two groups. It is an error if there is none."""
    for request in results.outcome(Associations).answered:
        if request.pair == pair:
            return request
    raise ClusterLabError(f"There are no associations for {' and '.join(pair)} yet.")


def rows(
    results: Results,
    pair: Pair,
    row_type: type[TableRow],
    slice: str | None = None,
    model: str | None = None,
) -> list[TableRow]:
    """Two groups' rows in the table with this type of row, perhaps of one slice and one model.

    The rows of pretrained vectors are kept whichever model is asked for.
    """
    return [
        cast(TableRow, row)
        for part in request_of(results, pair).parts
        if slice in (None, part["slice"])
        for row in chain(*results.rows_in([part["entry"]], _NAMES[row_type]))
        if model is None or part.get("foreign") or row["model"] == model
    ]


def _word_list(results: Results, request: Request, given: str) -> WordList:
    """The word list that `given` names: as the request stored it, or else read now."""
    kept = dict(zip(request.settings.words, request.followed, strict=True))
    if given in kept:
        return kept[given]
    return WordList(*named_list(given, results.settings.language)).respelled(
        results.choices.spellings
    )


def trend(results: Results, pair: Pair, followed: str | WordList) -> list[TrendRow]:
    """The rows of `association_trends` for any list, from the stored vectors and counts."""
    from clusterlab.analyses.associations.rows import GroupComparison, ModelVectors

    request = request_of(results, pair)
    words = _word_list(results, request, followed) if isinstance(followed, str) else followed
    a, b = request.groups
    made: list[TrendRow] = []
    for part in (part for part in request.parts if part["runs"]):
        models = [
            ModelVectors(
                row["model"],
                [
                    results.stored_vectors(r["vectors"])
                    for r in part["runs"]
                    if r["model"] == row["model"]
                ],
                row["warnings"],
                row.get("unsound_seeds", ()),
            )
            for row in results.stored_rows(part["entry"], "association_coverage")
        ]
        text = None if part.get("foreign") else results.stored_text(part["texts"][0][0])
        comparison = GroupComparison(a, b, models, text, results.settings.window)
        made += [row | {"slice": part["slice"]} for row in comparison.trend(words)]
    return made
