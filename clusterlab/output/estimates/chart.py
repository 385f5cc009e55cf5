"""Charts of rates or shares with their intervals, by one field or by two.

Time is drawn as curves, and any other field as bars in order of size. A *subject*, such as a query
or a theme, is a series if there is one field, and a plot with a series for each *group* if there
is a second.
"""

from collections.abc import Callable, Sequence

from clusterlab.corpus.slicing import BLANK, natural_order
from clusterlab.output.canvas import Canvas
from clusterlab.output.estimates.bars import draw_bars
from clusterlab.output.estimates.curves import (
    draw_curves,
    periods_of,
    undated_note,
    with_slice_group,
)
from clusterlab.output.estimates.plots import (
    Estimate,
    Field,
    Plot,
    Quantity,
    Subject,
    only_highest,
    pooled,
)
from clusterlab.output.palette import GREY, cluster_colour

_MOST_SERIES, _MOST_SHARED = 6, 8


def draw_estimates(
    canvas: Canvas,
    subjects: Sequence[Subject],
    fields: tuple[Field, Field],
    quantity: Quantity,
    about: str,
) -> None:
    """Draw a chart with its footnote, caption and numbers. The caption opens with `about`."""
    first, second = fields
    if second.name and (first.name == "all" or (second.is_time and not first.is_time)):
        first, second = second, first
        subjects = _changed(subjects, lambda one: one._replace(value=one.group, group=one.value))
    if second.name == "all":
        subjects = _changed(subjects, lambda one: one._replace(group=""))
    periods = periods_of(subjects[0].estimates, first) if first.is_time else {}
    notes, drawn = [], list[Estimate]()
    if in_time := len({one.middle for one in periods.values()}) > 1:
        notes += undated_note(subjects[0].estimates, periods)
        subjects = _changed(
            subjects, lambda one: with_slice_group(one) if one.value in periods else None
        )
        periods = {value.partition(" ")[0]: one for value, one in periods.items()}
    # Of many values, each subject has its own highest ones, and so needs a plot of its own.
    together = in_time or len({one.value for one in subjects[0].estimates}) <= _MOST_SHARED
    plots, left_out = _plots(subjects, second.name or first.name, quantity, together)
    if in_time:
        notes += draw_curves(canvas, plots, periods, quantity, drawn)
    else:
        notes += draw_bars(canvas, plots, first.name, quantity, drawn)
    if any(one.low is None for one in drawn):
        mark = "point" if in_time else "bar"
        notes.append(f"A hollow {mark} rests on one document, and has no interval.")
    canvas.footnote(*notes, left_out)
    canvas.describe(about, (one.row for one in drawn))


def _changed(
    subjects: Sequence[Subject], change: Callable[[Estimate], Estimate | None]
) -> list[Subject]:
    """The subjects with each estimate changed, or left out where `change` gives None."""
    return [one._replace(estimates=[*filter(None, map(change, one.estimates))]) for one in subjects]


def _plots(
    subjects: Sequence[Subject], field: str, quantity: Quantity, together: bool
) -> tuple[list[Plot], str]:
    """The plots with their series, and a sentence on the groups that are left out."""
    every = [one for subject in subjects for one in subject.estimates]
    sizes = pooled(every, lambda one: one.group)
    if not any(sizes):
        if len(subjects) <= (_MOST_SERIES if together else 1):
            return [Plot("", list(subjects))], ""
        return [Plot(one.name, [one._replace(name="")]) for one in subjects], ""
    groups = sorted(sizes, key=lambda group: -sizes[group])[:_MOST_SERIES]
    groups.sort(key=lambda group: (group == BLANK, natural_order(group)))
    colours = {one: GREY if one == BLANK else cluster_colour(n) for n, one in enumerate(groups)}
    plots = [
        Plot(
            subject.name * (len(subjects) > 1),  # the caption names a single subject
            [
                Subject(
                    f"{field} not given" if group == BLANK else group,
                    colour,
                    [one for one in subject.estimates if one.group == group],
                )
                for group, colour in colours.items()
            ],
        )
        for subject in subjects
    ]
    return plots, only_highest(len(groups), len(sizes), field, quantity)
