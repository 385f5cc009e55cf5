"""The list of words, with why each is clustered or not."""

import pandas as pd

from clusterlab.analyses.clusters import tables
from clusterlab.analyses.clusters.columns import TABLES, ListedWord
from clusterlab.output.grids import MOST_ROWS, Grid
from clusterlab.project.results import Results


def word_list(results: Results, slice: str | None, selected_only: bool) -> Grid:
    """The Words page's table: words with their counts and tags, in one slice or summed over all."""
    parts = [tables.words_of(results, name) for name in ([slice] if slice else results.tagged)]
    shown = {word for part in parts for word in part["word"][part["selected"]]}
    shown |= set(results.choices.words)
    if not selected_only:
        least = results.settings.min_count
        shown |= {word for part in parts for word in part["word"][part["count"] >= least]}
    made = pd.concat([part[part["word"].isin(shown)] for part in parts])
    shares = ["propn_share", "adj_share"]
    columns = ["word", "kind", "count", "documents", *shares, "selected", "reason"]
    if not slice:
        made[shares] = made[shares].fillna(0).mul(made["tagged"], axis=0)
        by_word = made.sort_values(["selected", "count"], ascending=False).groupby("word")
        made = by_word[["count", "documents", "tagged", "selected", *shares]].sum()
        made[shares] = made[shares].div(made["tagged"].where(made["tagged"] > 0), axis=0)
        made = made.assign(kind=by_word["kind"].first()).reset_index()
        made = made.rename(columns={"selected": "slices_selected"})
        made = made.sort_values(["count", "word"], ascending=[False, True])
        columns[-2:] = ["slices_selected"]
    cut = f"Only the {MOST_ROWS:,} most frequent words are shown." if len(made) > MOST_ROWS else ""
    return Grid.of(made[columns].head(MOST_ROWS), cut).described(TABLES["words"], ListedWord)
