"""ClusterLab: which words does a corpus tie together, and how much of that is only the model?

The names in `__all__` are the public API. Every other module is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from clusterlab.errors import ClusterLabError
from clusterlab.version import __version__ as __version__

if TYPE_CHECKING:
    from clusterlab.api import (
        Corpus,
        Project,
        associate,
        attribute,
        events,
        load_corpus,
        open_project,
        run,
    )
    from clusterlab.progress import Event
    from clusterlab.project.choices import Choices
    from clusterlab.project.settings import Settings

__all__ = [
    "Choices",
    "ClusterLabError",
    "Corpus",
    "Event",
    "Project",
    "Settings",
    "associate",
    "attribute",
    "events",
    "load_corpus",
    "open_project",
    "run",
]

_HOMES = {"Choices": "project.choices", "Event": "progress", "Settings": "project.settings"}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `--help`, the window and each worker start quickly.
    if name not in __all__:
        raise AttributeError(f"module 'clusterlab' has no attribute '{name}'")
    return getattr(import_module(f"clusterlab.{_HOMES.get(name, 'api')}"), name)
