"""The clusters of several panes, with one colour for those that match."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

from clusterlab.analyses.clusters.names import names_of
from clusterlab.analyses.clusters.replies import Pane
from clusterlab.analyses.clusters.stored import clustering_of
from clusterlab.clustering.agreement import best_matches
from clusterlab.project.results import Results
from clusterlab.rows import Row
from clusterlab.text.arrays import Array


@dataclass(frozen=True)
class Grouping:
    """The words of one pane. Its groups are counted from 0."""

    words: list[str]
    counts: Array
    labels: Array
    points: Array
    members: dict[int, Array]
    """Each group's places among the words, in telling order."""
    titles: dict[int, str]
    measures: Row
    colours: dict[int, int]
    matches: dict[int, tuple[int, int, float]]
    """For a group that is like one of an earlier pane: that pane, that group and their Jaccard."""


def grouping_of(results: Results, pane: Pane) -> Grouping:
    """A slice's clusters under a model."""
    one, k = clustering_of(results, *pane), results.settings.k
    titles = dict(enumerate(one.labels(k, results.written))) | names_of(results, one, k)
    arrays = one.counts, one.cuts.labels(k), one.points
    members, colours = dict(enumerate(one.ranked_members(k))), {n: n for n in range(k)}
    return Grouping(one.cuts.words, *arrays, members, titles, one.measures(k), colours, {})


def side_by_side(results: Results, panes: Sequence[Pane]) -> list[Grouping]:
    """Each group has the colour of its like in an earlier pane, or else one that no other has."""
    every = [grouping_of(results, pane) for pane in panes]
    for place, own in enumerate(every[1:], 1):
        colours: dict[int, int] = {}
        matches = {}
        for earlier in range(place):
            other = every[earlier]
            for a, (b, score) in best_matches(
                own.words, own.labels, other.words, other.labels
            ).items():
                if a not in colours and other.colours[b] not in colours.values():
                    colours[a] = other.colours[b]
                    matches[a] = earlier, b, score
        used = {colour for other in every[:place] for colour in other.colours.values()}
        fresh = (colour for colour in count() if colour not in used)
        colours |= {number: next(fresh) for number in own.members if number not in colours}
        every[place] = replace(own, colours=colours, matches=matches)
    return every
