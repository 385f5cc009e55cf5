"""Makes the user's items for the report, compares them with the present results, and remakes them."""

import hashlib
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace as replace_fields
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from clusterlab.actions.item_subjects import following_cluster, following_themes, with_subjects
from clusterlab.actions.recipes import (
    Recipe,
    UnknownRecipe,
    as_json,
    call_of,
    read_recipe,
    recipe_of,
)
from clusterlab.actions.table_basis import basis
from clusterlab.analyses.description import Query, query
from clusterlab.analyses.usage.profile_table import profile_table
from clusterlab.analyses.usage.replies import Search
from clusterlab.errors import ClusterLabError, listed
from clusterlab.output.figures import printed
from clusterlab.output.grids import GridSource, grids_in
from clusterlab.output.pictures import Chart, FigureOptions
from clusterlab.output.table_choice import MOST_PRINTED, TableChoice, TableDesign, printed_table
from clusterlab.project.citations import citation_of_quotation
from clusterlab.project.clippings import Clipping, MadeItem, ReportItem
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of

_PRINT_DPI, _CHECK_DPI, _LARGEST_CM = 300, 30, 100
_NO_RECIPE = "It has no record of how it was made, so it is not checked against the results."
_UNKNOWN = (
    "This version of ClusterLab does not know how it was made, so it is not checked against the "
    "results and cannot be refreshed."
)
_CHANGED = "The results have changed since it was made."


class _NoNumbers(ClusterLabError):
    """A chart has drawn no numbers by which it could be checked."""


def figure_item(results: Results, chart: Chart, look: FigureOptions) -> MadeItem:
    """A chart as an item of the report."""
    try:
        return _made(results, replace(recipe_of(chart), look=as_json(look)))[0]
    except (UnknownRecipe, _NoNumbers):
        return snapshot(results, chart, look)


def snapshot(results: Results | None, chart: Chart, look: FigureOptions) -> MadeItem:
    """A chart as an item without a recipe, which cannot be checked."""
    figure = printed(results, chart, "png", _PRINT_DPI, look)
    item = Clipping(figure.caption, width_cm=look.centimetres[0])
    return MadeItem.of(item, figure.data, figure.warnings)


def table_item(results: Results, source: GridSource, choice: TableChoice) -> MadeItem:
    """The chosen part of a table as an item of the report."""
    try:
        recipe = recipe_of(source.query)
    except UnknownRecipe:
        grid = dict(grids_in(source.query(results)))[source.part].having(dict(source.having))
        cells, extent, _ = printed_table(grid, choice, results.written)
        return MadeItem(Clipping(extent, table=cells))
    recipe = replace(recipe, part=list(source.part), having=dict(source.having), table=choice)
    return _made(results, recipe)[0]


def profile_item(results: Results, searches: list[Search], by: str) -> MadeItem:
    """The profile of some searches as a table in the report."""
    asked = query(profile_table, searches, by)
    columns = list(asked(results).columns)
    choice = TableChoice(columns, columns, most=MOST_PRINTED)
    return table_item(results, GridSource(asked), choice)


def paragraph_item(results: Results, asked: Query[str]) -> MadeItem:
    """The text that answers a query as an item of the report."""
    return _made(results, recipe_of(asked))[0]


def quotation_item(results: Results, text: str, place: int) -> MadeItem:
    """Words of the corpus, which start at about a token position, as an item of the report."""
    texts = texts_of(results)
    number = int(texts.running.document_at(np.array(place)))
    document, token = texts.documents[number]["document"], place - int(texts.running.starts[number])
    return _made(results, recipe_of(query(citation_of_quotation, document, text, token)))[0]


def report_items(results: Results) -> list[ReportItem]:
    """The report's items in order, each with whether it is out of date, and why."""
    return check_all(results, results.folder.corrections().clippings)


def check_all(results: Results, clippings: Sequence[Clipping]) -> list[ReportItem]:
    """These items, each compared with the present results."""
    return [_checked(results, one) for one in clippings]


def _checked(results: Results, clipping: Clipping) -> ReportItem:
    """An item, compared with what its recipe gives now. A quotation gets its present citation."""
    if clipping.recipe is None:
        return ReportItem(clipping, "unchecked", _NO_RECIPE)
    try:
        recipe = read_recipe(clipping.recipe)
        fresh, changes = _remade(results, recipe, _CHECK_DPI)
    except UnknownRecipe:
        return ReportItem(clipping, "unchecked", _UNKNOWN)
    except ClusterLabError as error:
        return ReportItem(clipping, "orphaned", f"It is from earlier results. {error.note}")
    if clipping.kind == "quotation":
        clipping = clipping.refreshed(fresh.clipping)
    elif read_recipe(fresh.clipping.recipe).digest != recipe.digest:
        return ReportItem(clipping, "outdated", " ".join([_CHANGED, *changes]))
    elif (
        clipping.picture and not (results.folder.clippings / Path(clipping.picture).name).is_file()
    ):
        return ReportItem(clipping, "outdated", "Its picture is missing from the project.")
    return ReportItem.matching(clipping)


def refreshed(
    results: Results,
    clippings: Sequence[Clipping],
    change: FigureOptions | TableChoice | None = None,
) -> list[MadeItem]:
    """Items made again from the present results, perhaps with another look or other rows."""
    return [_refreshed(results, one, change) for one in clippings]


def _refreshed(
    results: Results, clipping: Clipping, change: FigureOptions | TableChoice | None
) -> MadeItem:
    try:
        recipe = read_recipe(clipping.recipe)
        if isinstance(change, TableChoice):
            recipe = replace(recipe, table=change)
        elif change:
            recipe = replace(recipe, look=as_json(change))
        fresh = _remade(results, recipe, _PRINT_DPI)[0]
    except UnknownRecipe as error:
        raise ClusterLabError(_UNKNOWN) from error
    return fresh


def design(results: Results, clipping: Clipping) -> tuple[Chart, FigureOptions] | TableDesign:
    """What the user can change of an item: a figure's chart and look, or a table's choice."""
    with suppress(UnknownRecipe):
        recipe = following_themes(results, read_recipe(clipping.recipe))[0]
        if recipe.table:
            grid = dict(grids_in(call_of(recipe)(results)))[tuple(recipe.part)]
            return TableDesign(recipe.table, {n: grid.heading(n) for n in recipe.table.offered})
        if isinstance(chart := call_of(recipe), Chart):
            return chart, _look(recipe)
    raise ClusterLabError("This item cannot be made again. Add it anew from its page.")


def _remade(results: Results, recipe: Recipe, dpi: int) -> tuple[MadeItem, list[str]]:
    """What a stored recipe gives now, and sentences on what has become of its subject."""
    try:
        followed, renamed = following_themes(results, recipe)
        if followed.arguments != recipe.arguments and followed.look:
            # The ring names its point by the theme's old number.
            followed = replace(followed, look=followed.look | {"marked": None})
        fresh, changes = _made(results, followed, dpi)
    except (LookupError, ValueError, TypeError, StopIteration, OSError) as error:
        # The functions expect what a page offers, and these results may lack the slice or model.
        raise ClusterLabError("The present results do not have what it shows.") from error
    return fresh, [*renamed, *changes]


def _made(results: Results, recipe: Recipe, dpi: int = _PRINT_DPI) -> tuple[MadeItem, list[str]]:
    """Follow a recipe. The item holds it, with its present subjects and the hash of its numbers."""
    call, picture, grid, changes = call_of(recipe), b"", None, []
    content: object
    warnings: Sequence[str] = ()
    if isinstance(call, Chart):
        look = _look(recipe)
        figure = printed(results, call, "png", dpi, look)
        if not figure.numbers:
            raise _NoNumbers("There is nothing to draw for it in the present results.")
        item, picture = Clipping(figure.caption, width_cm=look.centimetres[0]), figure.data
        content, warnings = figure.numbers, figure.warnings
    elif recipe.table:
        choice, whole = recipe.table, dict(grids_in(call(results)))[tuple(recipe.part)]
        recipe = following_cluster(recipe, whole)
        grid = whole.having(recipe.having, whole.note)
        content, extent, missing = printed_table(grid, choice, results.written)
        if not any(content.values()):
            raise ClusterLabError("The table no longer has any of its rows.")
        changes = [f"These rows are no longer in the table: {listed(missing)}."] * bool(missing)
        sentences = basis(results, recipe), grid.caption, grid.note.strip(), extent
        item = Clipping(" ".join(filter(None, sentences)), table=content)
    elif recipe.function == "quotation":
        document, content = recipe.arguments["document"], recipe.arguments["text"]
        if (citation := call(results)) is None:
            raise ClusterLabError(f"The corpus no longer has these words in {document}.")
        item = Clipping(citation, quotation=recipe.arguments["text"])
    elif recipe.function == "theme check":
        content = call(results)
        item = Clipping("", paragraph=str(content))
    else:
        raise UnknownRecipe(recipe.function)
    recipe = with_subjects(results, recipe, grid)
    labels = [one.label for one in recipe.themes]
    recipe = replace(recipe, digest=_digest([content, labels], item.caption))
    item = replace(item, standard_caption=item.caption, recipe=as_json(recipe))
    return MadeItem.of(item, picture, warnings), changes


def _look(recipe: Recipe) -> FigureOptions:
    """The options of a recipe's figure."""

    def target(stored: object) -> object:
        return tuple(map(target, stored)) if isinstance(stored, list) else stored

    try:
        look = msgspec.convert(recipe.look or {}, FigureOptions)
    except msgspec.ValidationError as error:
        raise UnknownRecipe(error) from error
    if not all(0 < length <= _LARGEST_CM for length in look.centimetres):
        raise UnknownRecipe(look.centimetres)
    return replace_fields(
        look, marked=target(look.marked), also_marked=list(map(target, look.also_marked))
    )


def _digest(content: object, caption: str) -> str:
    """A hash of an item's numbers and of those in its caption, whose wording may change.

    Six digits count, so that another computer's rounding changes nothing.
    """

    def rounded(value: Any) -> object:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, dict):
            return {str(key): rounded(one) for key, one in value.items()}
        if isinstance(value, Sequence) and not isinstance(value, str):
            return list(map(rounded, value))
        return f"{value:.6g}" if isinstance(value, float) else value

    numbers = rounded(content), re.findall(r"\d+", caption)
    return hashlib.sha256(json.dumps(numbers, default=str).encode()).hexdigest()[:16]
