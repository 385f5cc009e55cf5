"""Clusters side by side, and one clustering in detail."""

from collections.abc import Sequence

import numpy as np

from clusterlab.analyses.clusters import tables
from clusterlab.analyses.clusters.alignment import Aligned, aligned, shared_table
from clusterlab.analyses.clusters.methods import methods_paragraph
from clusterlab.analyses.clusters.names import lost_names, name_cluster, names_of
from clusterlab.analyses.clusters.replies import Card, Pane, PaneContents
from clusterlab.analyses.clusters.report import summary_tables, warning_notes
from clusterlab.analyses.clusters.stored import clustering_of, rows_of
from clusterlab.clustering.agreement import agreement, jaccards, matching
from clusterlab.clustering.cuts import shared_rows
from clusterlab.clustering.tree import centrality
from clusterlab.corpus.tagsets import PROPN, UPOS
from clusterlab.output.grids import Grid
from clusterlab.output.palette import cluster_colour
from clusterlab.project.results import Results
from clusterlab.rows import Row


def comparison(results: Results, panes: Sequence[Pane], k: int) -> list[PaneContents]:
    """Each pane's measures and clusters, with matching clusters in the same order and colour."""
    every = aligned(results, panes, k)
    contents = []
    for one in every:
        left, right = shared_rows(every[0].clustering.cuts.words, one.clustering.cuts.words)
        agreed: Row = {} if one is every[0] else {"words": len(left)}
        if agreed and len(left) > k:
            agreed |= agreement(every[0].labels[left], one.labels[right])._asdict()
        cards = _cards(results, one, k, matched=one is not every[0])
        contents.append(PaneContents(one.clustering.measures(k), cards, agreed))
    return contents


def _cards(results: Results, one: Aligned, k: int, matched: bool) -> list[Card]:
    cuts, names = one.clustering.cuts, names_of(results, one.clustering, k)
    order = np.argsort(-centrality(one.clustering.points, one.labels))
    words, labels = np.array(cuts.words, object)[order], one.labels[order]
    is_name = cuts.kinds[order] == PROPN
    cards = []
    for number in sorted(range(k), key=lambda n: (one.partners[n] is None, one.partners[n])):
        partner = one.partners[number]
        match = "no match" if partner is None else f"{one.overlaps[number]:.0%} like A{partner + 1}"
        cards.append(
            Card(
                number + 1,
                names.get(number, ""),
                cluster_colour(partner),
                match if matched else "",
                words[(labels == number) & is_name].tolist(),
                words[(labels == number) & ~is_name].tolist(),
            )
        )
    return cards


def fates(results: Results, first: Pane, second: Pane, k: int) -> Grid:
    """Each word of two panes: it stayed in the matching cluster, moved, arrived or left."""
    a, b = clustering_of(results, *first), clustering_of(results, *second)
    counterpart = dict(matching(jaccards(shared_table(a, b, k))))
    before, after = (
        dict(zip(c.cuts.words, c.cuts.labels(k).tolist(), strict=True)) for c in (a, b)
    )
    kinds = {
        w: UPOS[kind] for c in (b, a) for w, kind in zip(c.cuts.words, c.cuts.kinds, strict=True)
    }

    def fate(word: str) -> str:
        if word in before and word in after:
            return "stayed" if counterpart[before[word]] == after[word] else "moved"
        return "left" if word in before else "arrived"

    words = list(before | after)
    return Grid(
        {
            "word": words,
            "kind": [kinds[word] for word in words],
            "fate": list(map(fate, words)),
            "from": [before[word] + 1 if word in before else None for word in words],
            "to": [after[word] + 1 if word in after else None for word in words],
        }
    )


def detail(results: Results, pane: Pane, k: int) -> tuple[PaneContents, Grid]:
    """One clustering cut at any k up to 20, and the table of its words."""
    (contents,) = comparison(results, [pane], k)
    made = tables.clusters_of(results, clustering_of(results, *pane), k)
    columns = ["word", "kind", "cluster", "centrality", "count", "documents"]
    return contents, Grid.of(made[columns])


def rename(results: Results, pane: Pane, k: int, number: int, name: str) -> None:
    """Name a cluster, counted from 1."""
    name_cluster(results, clustering_of(results, *pane), k, number - 1, name.strip())


def names_to_give(results: Results, pane: Pane) -> list[Row]:
    """A pane's names that have lost their clusters."""
    return [row for row in lost_names(results) if (row["slice"], row["model"]) == pane]


def summaries(results: Results) -> tuple[dict[str, Grid], list[Row], list[str], str]:
    """The three tables, the findings, the warnings and the methods paragraph."""
    findings, notes = rows_of(results, "findings"), warning_notes(results)
    return summary_tables(results), findings, notes, methods_paragraph(results)
