"""What the window's panes show."""

from collections.abc import Sequence

import numpy as np

from clusterlab.analyses.clusters.columns import FateRow
from clusterlab.analyses.clusters.comparison.groupings import Grouping, side_by_side
from clusterlab.analyses.clusters.comparison.replies import Card, PaneContents
from clusterlab.analyses.clusters.readings import agreement_in_words
from clusterlab.analyses.clusters.replies import Pane
from clusterlab.clustering.agreement import agreement
from clusterlab.clustering.chance import Overlap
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
        cards = [_card(one, number, letters) for number in order]
        by_count = [one.words[n] for n in np.argsort(-one.counts, kind="stable")]
        by_count.sort(key=is_uninformative)
        summary = _summary(one, every[0], letters[0])
        made.append(PaneContents(cards, by_count, one.measures, summary))
    return made


def _card(one: Grouping, number: int, letters: str) -> Card:
    own = one.members[number]
    about = [f"{len(own) / len(one.words):.0%}"]
    details = f"{len(own):,} of the {counted(len(one.words), 'clustered word')}."
    if number in one.matches:
        pane, other, score = one.matches[number]
        about.append(f"like {letters[pane]}{other + 1}")
        details += f" It overlaps cluster {other + 1} of pane {letters[pane]} by {score:.0%}."
    words, colour = [one.words[n] for n in own], cluster_colour(one.colours[number])
    return Card(number + 1, one.titles[number], colour, ", ".join(about), words, details)


def _summary(one: Grouping, first: Grouping, letter: str) -> str:
    """A pane's agreement with the first, which is called `letter`, or why it has none."""
    if one is first:
        return f"The other panes' clusters are compared with those of {letter}."
    if not all(is_sound(pane.measures.get("warnings", "")) for pane in (one, first)):
        return f"No Jaccard with {letter}: a warning makes one of the two unusable."
    theirs = dict(zip(first.words, first.labels.tolist(), strict=True))
    pairs = [
        (a, theirs[w]) for w, a in zip(one.words, one.labels.tolist(), strict=True) if w in theirs
    ]
    shared = counted(len(pairs), "clustered word")
    if len(pairs) <= len(one.members):
        return f"No Jaccard with {letter}: they have only {shared} in common."
    sides = np.array(pairs).T
    agreed, (own, other) = agreement(*sides), (tuple(np.bincount(s).tolist()) for s in sides)
    how = agreement_in_words(Overlap(agreed.jaccard, agreed.jaccard_chance, own, other))
    basis = "" if len(pairs) == len(one.words) == len(first.words) else f"; {shared} in both"
    figures = f"{agreed.jaccard:.2f} (chance {agreed.jaccard_chance:.2f}{basis})"
    return f"Jaccard with {letter}: {figures}, {how}."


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
    ).described(FateRow)
