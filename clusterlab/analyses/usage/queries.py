"""The modules whose functions answer questions about usage, without loading them."""

from typing import TYPE_CHECKING

from clusterlab.calls import deferred

if TYPE_CHECKING:
    from clusterlab.analyses.usage import charts, contrast, highlights, profile, reader, search
else:
    charts, contrast, highlights, profile, reader, search = deferred(
        __package__, "charts", "contrast", "highlights", "profile", "reader", "search"
    )

__all__ = ["charts", "contrast", "highlights", "profile", "reader", "search"]
