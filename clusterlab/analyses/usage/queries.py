"""The modules whose functions answer questions about usage, without loading them."""

from typing import TYPE_CHECKING

from clusterlab.calls import deferred

if TYPE_CHECKING:
    from clusterlab.analyses.usage import charts, contrast, profile, reader, search
else:
    charts, contrast, profile, reader, search = deferred(
        __package__, "charts", "contrast", "profile", "reader", "search"
    )

__all__ = ["charts", "contrast", "profile", "reader", "search"]
