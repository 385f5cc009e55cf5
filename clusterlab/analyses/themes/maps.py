"""A map of passages, labelled by theme."""

from collections.abc import Sequence

from clusterlab.output.canvas import Canvas
from clusterlab.project.results import Results


def passage_map(canvas: Canvas, results: Results, within: Sequence[str] = ()) -> None:
    """A sample of the passages of a selection, laid out so that like passages are near."""
    raise NotImplementedError
