"""What the window's panes show."""

from collections.abc import Sequence

import numpy as np

from clusterlab.analyses.clusters.comparison.groupings import Grouping, side_by_side
from clusterlab.analyses.clusters.comparison.replies import Card, PaneContents
from clusterlab.analyses.clusters.replies import Pane
from clusterlab.clustering.agreement import agreement
from clusterlab.errors import counted
from clusterlab.output.grids import Grid
from clusterlab.output.palette import cluster_colour
from clusterlab.project.results import Results
from clusterlab.statistics.health import is_sound
from clusterlab.text.not_names import is_uninformative


def comparison(results: Results, panes: Sequence[Pane], letters: str) -> list[PaneContents]:
    """Each pane's groups. Those that match have one colour, and stand in one order.

    `letters` has the letter by which each pane is called.
    """
    every, made = side_by_side(results, panes), []
    ranks = {colour: n for n, colour in enumerate(every[0].colours[g] for g in every[0].members)}
    for one in every:
        order = sorted(one.members, key=lambda n: ranks.get(one.colours[n], len(ranks)))
        cards = [_card(one, number, one is not every[0], letters) for number in order]
        by_count = [one.words[n] for n in np.argsort(-one.counts, kind="stable")]
        by_count.sort(key=is_uninformative)
        summary = _summary(one, every[0], letters[0])
        made.append(PaneContents(cards, by_count, one.measures, summary))
    return made


def _card(one: Grouping, number: int, matched: bool, letters: str) -> Card:
    own = one.members[number]
    about = [counted(len(own), "word"), "no match" if matched else ""]
    if number in one.matches:
        pane, other, score = one.matches[number]
        about[1] = f"{score:.0%} like {letters[pane]}{other + 1}"
    words, colour = [one.words[n] for n in own], cluster_colour(one.colours[number])
    text = " · ".join(filter(None, about))
    return Card(number + 1, one.titles[number], colour, text, words)


def _summary(one: Grouping, first: Grouping, letter: str) -> str:
    if one is first:
        return "Other panes of clusters take their colours from this one."
    if not all(is_sound(pane.measures.get("warnings", "")) for pane in (one, first)):
        return (
            f"Its agreement with {letter} is not measured, because one of the two runs is unsound."
        )
    theirs = dict(zip(first.words, first.labels.tolist(), strict=True))
    pairs = [
        (a, theirs[w]) for w, a in zip(one.words, one.labels.tolist(), strict=True) if w in theirs
    ]
    if len(pairs) <= len(one.members):
        return f"It shares only {counted(len(pairs), 'word')} with {letter}."
    agreed = agreement(*np.array(pairs).T)
    return (
        f"With {letter}: ARI {agreed.ari:.2f}, Jaccard {agreed.jaccard:.2f} (chance "
        f"{agreed.jaccard_chance:.2f}), on {len(pairs):,} shared words."
    )


def fates(results: Results, panes: Sequence[Pane], step: int) -> Grid:
    """Each word of a pane and the next: it stayed in the matching group, moved, arrived or left."""
    a, b = side_by_side(results, panes)[step : step + 2]
    before, after = (dict(zip(one.words, one.labels.tolist(), strict=True)) for one in (a, b))

    def fate(word: str) -> str:
        if word in before and word in after:
            return "stayed" if a.colours[before[word]] == b.colours[after[word]] else "moved"
        return "left" if word in before else "arrived"

    counts = {w: c for one in (b, a) for w, c in zip(one.words, one.counts.tolist(), strict=True)}
    words = sorted(counts, key=lambda word: -counts[word])
    return Grid(
        {
            "word": words,
            "fate": list(map(fate, words)),
            "from": [before[word] + 1 if word in before else None for word in words],
            "to": [after[word] + 1 if word in after else None for word in words],
        }
    )
