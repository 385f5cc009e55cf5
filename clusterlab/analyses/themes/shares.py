"""Each theme's share of the text, by slice, by year or by any one or two fields."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from clusterlab.analyses.themes import checks
from clusterlab.analyses.themes.breakdown import crossed
from clusterlab.analyses.themes.columns import SHARES, ShareRow
from clusterlab.analyses.themes.passages import indicator
from clusterlab.analyses.themes.selection import is_theme_field, selected_passages
from clusterlab.analyses.themes.stored import themes_of
from clusterlab.errors import ClusterLabError
from clusterlab.output.field_columns import named_after
from clusterlab.output.grids import Grid
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of
from clusterlab.statistics.shares import observations_per_document, share_intervals


def shares(
    results: Results, by: str = "slice", within: Sequence[str] = (), second: str = ""
) -> list[ShareRow]:
    """A row for each theme and each value of the field `by`, in the selection `within`.

    With a `second` field there is a row for each pair of values that has any text.
    """
    return _shares(results, by, tuple(within), second)


@lru_cache(maxsize=4)
def _shares(results: Results, by: str, within: tuple[str, ...], second: str) -> list[ShareRow]:
    if is_theme_field(results, by) or is_theme_field(results, second):
        raise ClusterLabError("Shares are always by theme. Choose slice, year or a field.")
    found, texts = themes_of(results), texts_of(results)
    passages = found.passages
    chosen = selected_passages(results, within) & (passages.sizes > 0)
    documents = np.where(chosen, passages.documents, -1)
    by_document = indicator(documents, len(texts.sizes), passages.sizes.astype(float))
    words = (by_document @ indicator(found.themes, found.size).T).toarray()
    present = words.any(axis=1)
    inner = texts.groups(second, present) if second else None
    names, groups = crossed(texts.groups(by, present), inner)
    counts = np.bincount(groups[documents[chosen]], minlength=len(names))
    order = np.argsort(groups, kind="stable")
    edges = np.searchsorted(groups[order], np.arange(len(names) + 1))
    statuses = {theme: checks.status(results, theme) for theme in found.labels}
    rows, worth = [], observations_per_document(words[present])
    for name, count, start, end in zip(names, counts, edges, edges[1:], strict=False):
        own = words[order[start:end]]
        share, low, high = (values.tolist() for values in share_intervals(own, count, worth))
        having, total = np.count_nonzero(own, axis=0).tolist(), int(own.sum())
        rows += [
            ShareRow(
                theme=theme,
                label=label,
                value=name[0],
                second_value=name[1],
                share=share[theme],
                low=low[theme] if len(own) > 1 else None,
                high=high[theme] if len(own) > 1 else None,
                documents=having[theme],
                all_documents=len(own),
                all_words=total,
                status=statuses[theme],
            )
            for theme, label in found.labels.items()
        ]
    places = {theme: place for place, theme in enumerate(found.labels)}
    return sorted(rows, key=lambda row: places[row["theme"]])


def as_grid(rows: Sequence[ShareRow], by: str, second: str, note: str = "") -> Grid:
    """Shares as a grid whose columns of values are named after the fields."""
    shown = [name for name in SHARES.columns if second or name != "second_value"]
    grid = Grid({name: [row.get(name) for row in rows] for name in shown}, note).described(SHARES)
    names = named_after({"value": by, "second_value": second}, shown)
    return grid.renamed(names | {"low": "low_share", "high": "high_share"})
