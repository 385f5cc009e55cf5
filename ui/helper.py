"""The modules whose functions the window has its helper processes call, without loading them."""

from typing import TYPE_CHECKING

from clusterlab.calls import deferred

if TYPE_CHECKING:
    from clusterlab.actions import (
        background,
        changed_files,
        naming,
        opened,
        report_items,
        running,
        saving,
    )
    from clusterlab.output import sizes
    from clusterlab.project import citations, storage
else:
    background, opened, saving = deferred("clusterlab.actions", "background", "opened", "saving")
    changed_files, running = deferred("clusterlab.actions", "changed_files", "running")
    naming, report_items = deferred("clusterlab.actions", "naming", "report_items")
    sizes, storage = deferred("clusterlab", "output.sizes", "project.storage")
    (citations,) = deferred("clusterlab.project", "citations")

__all__ = [
    "background",
    "changed_files",
    "citations",
    "naming",
    "opened",
    "report_items",
    "running",
    "saving",
    "sizes",
    "storage",
]
