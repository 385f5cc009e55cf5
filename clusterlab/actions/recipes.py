"""How an item of the report was made, as JSON, and the only functions that may make one again.

A project may come from anyone. So a recipe names an entry of the lists here, never a module, and
its arguments are converted to the types that the function declares.
"""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, get_type_hints

import msgspec
from msgspec import Struct

from clusterlab.actions import opened
from clusterlab.analyses.associations import charts as association_charts
from clusterlab.analyses.associations import queries as associations
from clusterlab.analyses.attribution import charts as attribution_charts
from clusterlab.analyses.attribution import queries as attribution
from clusterlab.analyses.clusters import charts as cluster_charts
from clusterlab.analyses.clusters import queries as clusters
from clusterlab.analyses.clusters import words
from clusterlab.analyses.clusters.comparison import charts as comparison_charts
from clusterlab.analyses.clusters.comparison import queries as comparison
from clusterlab.analyses.clusters.comparison import word_maps
from clusterlab.analyses.description import Query
from clusterlab.analyses.events import charts as event_charts
from clusterlab.analyses.events import queries as events
from clusterlab.analyses.themes import charts as theme_charts
from clusterlab.analyses.themes import maps
from clusterlab.analyses.themes import queries as themes
from clusterlab.analyses.usage import charts as usage_charts
from clusterlab.analyses.usage import documents, highlights, keyword_chart, profile_table, rates
from clusterlab.calls import Call, resolved
from clusterlab.output.pictures import Chart
from clusterlab.output.table_choice import TableChoice
from clusterlab.project.citations import citation_of_quotation
from clusterlab.rows import Row

# These names, and those of the functions' parameters, are in users' projects. Keep them.
CHARTS: Mapping[str, Callable[..., Any]] = {
    "word frequency": usage_charts.frequency,
    "keywords": keyword_chart.keywords,
    "theme shares": theme_charts.shares,
    "passage map": maps.passage_map,
    "passage maps": maps.side_by_side,
    "dendrogram": cluster_charts.dendrogram,
    "measures by k": cluster_charts.by_k,
    "measure by slice": cluster_charts.by_slice,
    "measure by size": cluster_charts.by_size,
    "cluster sizes": cluster_charts.cluster_sizes,
    "agreement of models": cluster_charts.between_models,
    "agreement of slices": cluster_charts.between_slices,
    "word maps": word_maps.maps,
    "flow of words": comparison_charts.flow,
    "closeness to groups": association_charts.closeness,
    "association categories": association_charts.categories,
    "association category words": association_charts.category_words,
    "spread of bias": association_charts.spread,
    "bias by slice": association_charts.bias_trend,
    "event odds": event_charts.forest,
    "event leaning": event_charts.leaning,
    "story timeline": event_charts.timeline,
    "fold scores": attribution_charts.fold_scores,
    "learning curves": attribution_charts.learning_curves,
    "ranking overlap": attribution_charts.ranking_overlap,
}
QUERIES: Mapping[str, Callable[..., Any]] = {
    "quotation": citation_of_quotation,
    "table": opened.table,
    "contrast table": highlights.word_list,
    "profile table": profile_table.profile_table,
    "rate table": rates.rate_grid,
    "document table": documents.document_grid,
    "theme list": themes.overview,
    "theme documents": themes.detail,
    "theme share table": themes.share_grid,
    "theme check": themes.check_paragraph,
    "word list": words.word_list,
    "cluster tables": clusters.detail,
    "cluster summaries": clusters.summaries,
    "word fates": comparison.fates,
    "association tables": associations.tables,
    "bias table": associations.trend,
    "event odds table": events.odds,
    "event leaning table": events.leaning,
    "event examples": events.examples,
    "story tables": events.story,
    "attribution scores": attribution.scores,
    "attribution words": attribution.words,
    "attribution lines": attribution.lines,
}


class ThemeSubject(Struct, frozen=True, forbid_unknown_fields=True):
    """A theme that an item is about, with what tells it from one that later has its number."""

    number: int
    label: str
    words: list[str]


class Recipe(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The call that made an item, what was done with its answer, and what the item is about."""

    function: str
    arguments: Row
    look: Row | None = None
    """A figure's `FigureOptions`."""
    part: list[int | str] = []
    """The indices and keys that lead to a table within the answer."""
    having: Row = {}
    """The cells that all of that table's rows must have."""
    table: TableChoice | None = None
    themes: list[ThemeSubject] = []
    conditions: dict[str, list[int]] = {}
    """The themes that each condition among the arguments named."""
    members: list[str] = []
    """The first words of the cluster that `having` names by its number."""
    digest: str = ""
    """A hash of the item's numbers."""


class UnknownRecipe(Exception):
    """A call that is not on the lists, or a recipe that this version cannot read."""


def as_json(value: object) -> Any:
    """A value as it is after being written to JSON and read again."""
    return msgspec.json.decode(msgspec.json.encode(value))


def recipe_of(call: Call[Any]) -> Recipe:
    """The recipe of a chart or a query. Defaults are written out, since they may change."""
    function = resolved(call.function)
    listed, skipped = (CHARTS, 2) if isinstance(call, Chart) else (QUERIES, 1)
    name = next((name for name, one in listed.items() if one is function), None)
    if name is None:
        raise UnknownRecipe(function.__name__)
    signature = inspect.signature(function)
    bound = signature.bind(*[None] * skipped, *call.args, **call.kwargs)
    bound.apply_defaults()
    return Recipe(name, as_json(dict(list(bound.arguments.items())[skipped:])))


def read_recipe(stored: object) -> Recipe:
    """The recipe that an item has stored, if this version can follow it."""
    try:
        recipe = msgspec.convert(stored, Recipe)
    except msgspec.ValidationError as error:
        raise UnknownRecipe(error) from error
    call_of(recipe)
    return recipe


def call_of(recipe: Recipe) -> Chart | Query[Any]:
    """The chart or the query that a recipe stands for."""
    is_chart = recipe.function in CHARTS
    if not (function := CHARTS.get(recipe.function) or QUERIES.get(recipe.function)):
        raise UnknownRecipe(recipe.function)
    parameters = list(inspect.signature(function).parameters.values())[1 + is_chart :]
    if unknown := recipe.arguments.keys() - {one.name for one in parameters}:
        raise UnknownRecipe(unknown)
    types, args = get_type_hints(function), []
    kwargs: Row = {}
    try:
        for one in parameters:
            if one.name not in recipe.arguments and one.default is not one.empty:
                continue
            value, kind = recipe.arguments[one.name], types[one.name]
            if one.kind is one.VAR_KEYWORD:
                kwargs |= {
                    k: msgspec.convert(v, kind) for k, v in msgspec.convert(value, Row).items()
                }
            elif one.kind is one.POSITIONAL_ONLY:
                args.append(msgspec.convert(value, kind))
            else:
                kwargs[one.name] = msgspec.convert(value, kind)
    except (KeyError, msgspec.ValidationError) as error:
        raise UnknownRecipe(error) from error
    return (Chart if is_chart else Query)(function, tuple(args), kwargs)
