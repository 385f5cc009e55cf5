"""Colours. Clusters have Paul Tol's, which are safe for colour blindness."""

import colorsys
from typing import NamedTuple

from clusterlab.embeddings.models import MODELS

GREY = "#999999"
SIDES = ("#0072B2", "#E69F00")
"""Two groups, genders or labels."""
_ATTACHED_STYLES = (("#CC79A7", "P"), ("#8C8C8C", "*"), ("#B8A900", "h"))
_CLUSTER_COLOURS = (
    *("#4477AA", "#EE7733", "#228833", "#CC6677", "#66CCEE", "#CCBB44", "#AA3377", "#44AA99"),
    *("#7766CC", "#FFAABB", "#997700", "#99DDFF", "#CC3311", "#BBCC33", "#6699CC", "#EEDD88"),
    *("#994455", "#AACCAA", "#DD99DD", "#666633"),
)


class Palette(NamedTuple):
    """The neutral colours of a light or a dark page."""

    paper: str
    ink: str
    faint: str
    line: str


LIGHT = Palette("#FFFFFF", "#1F2328", "#59636E", "#DDE1E6")
DARK = Palette("#1E2126", "#E6E8EB", "#A3ABB5", "#3A4049")


def model_style(model: str, models: list[str]) -> tuple[str, str]:
    """A model's colour and marker, the same whichever other models are there."""
    if model in MODELS:
        return MODELS[model].colour, MODELS[model].marker
    index = [name for name in models if name not in MODELS].index(model)
    return _ATTACHED_STYLES[index % len(_ATTACHED_STYLES)]


def cluster_colour(number: int) -> str:
    """The colour of a cluster, counted from 0. No two numbers have the same."""
    if number < len(_CLUSTER_COLOURS):
        return _CLUSTER_COLOURS[number]
    parts = colorsys.hsv_to_rgb(number * 0.381966 % 1, 0.45 + number % 3 / 6, 0.6 + number % 2 / 4)
    return "#" + "".join(f"{round(255 * part):02X}" for part in parts)


def theme_colour(number: int) -> str:
    """The colour of a theme, counted from 1. The passages of no theme, at 0, are grey."""
    return cluster_colour(number - 1) if number else GREY
