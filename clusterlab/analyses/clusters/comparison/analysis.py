"""The modules whose functions the window's panes call in a helper process, without loading them."""

from typing import TYPE_CHECKING

from clusterlab.calls import deferred

if TYPE_CHECKING:
    from clusterlab.analyses.clusters.comparison import charts, layouts, queries, word_maps
else:
    charts, layouts, queries = deferred(__package__, "charts", "layouts", "queries")
    (word_maps,) = deferred(__package__, "word_maps")

__all__ = ["charts", "layouts", "queries", "word_maps"]
