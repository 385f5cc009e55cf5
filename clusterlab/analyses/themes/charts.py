"""Charts of the themes' shares."""

from collections.abc import Sequence

from clusterlab.output.canvas import Canvas
from clusterlab.project.results import Results


def shares(
    canvas: Canvas,
    results: Results,
    themes: Sequence[int] = (),
    by: str = "slice",
    within: Sequence[str] = (),
) -> None:
    """The shares of these themes, or of all, by the values of a field, with 95% intervals."""
    raise NotImplementedError
