"""Finds the system's fonts for characters that the figures' own font lacks."""

import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import matplotlib
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from clusterlab.errors import listed

OWN_FAMILY = "DejaVu Sans"
_SCRIPTS = {"CJK": "Chinese", "HANGUL": "Korean", "HIRAGANA": "Japanese", "KATAKANA": "Japanese"}


class Fonts(NamedTuple):
    """The families to draw with, in order of preference, and the characters that none has."""

    families: list[str]
    missing: str

    @property
    def warning(self) -> str:
        """A sentence on the missing characters. Empty if there are none."""
        if not self.missing:
            return ""
        names = [unicodedata.name(one, "unnamed").split()[0] for one in self.missing]
        scripts = dict.fromkeys(_SCRIPTS.get(name, name.title()) for name in names)
        return (
            f"No font on this computer has some of the figure's characters ({listed(scripts, 4)}), "
            "so they are drawn as boxes. Install a font that has them, such as one of the free "
            "Noto fonts, and start ClusterLab again."
        )


@cache
def _own_font() -> FT2Font:
    return FT2Font(str(Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")))


def fonts_for(text: str) -> Fonts:
    """The fonts that between them have as many of a text's characters as can be had."""
    visible = (one for one in set(text) if one.isprintable() and not one.isspace())
    lacking = frozenset(one for one in visible if not _own_font().get_char_index(ord(one)))
    return _fallbacks(lacking) if lacking else Fonts([OWN_FAMILY], "")


@lru_cache(maxsize=64)
def _fallbacks(lacking: frozenset[str]) -> Fonts:
    """Read the font files themselves: Matplotlib's list of them is never brought up to date."""
    found: list[tuple[tuple[bool, bool], str, frozenset[str]]] = []
    for path in sorted(font_manager.findSystemFonts()):
        try:
            font = FT2Font(path)
        except (OSError, RuntimeError):  # a damaged file has no characters to offer
            continue
        # A “last resort” font has a box for every character.
        if font.scalable and "lastresort" not in font.family_name.lower().replace(" ", ""):
            has = frozenset(one for one in lacking if font.get_char_index(ord(one)))
            upright = font.style_name in ("Regular", "Book", "Normal", "Roman")
            found.append(((upright, "Sans" in font.family_name), path, has))
    families = [OWN_FAMILY]
    while found := [one for one in found if one[2] & lacking]:
        _, path, has = max(found, key=lambda one: (one[0][0], len(one[2] & lacking), one[0][1]))
        families.append(_family_of(path))
        lacking -= has
    return Fonts(families, "".join(sorted(lacking)))


def _family_of(path: str) -> str:
    """Make a font file known under a name that no stale entry of Matplotlib's list has."""
    name, known = f"fallback {path}", font_manager.fontManager.ttflist
    if all(entry.name != name for entry in known):
        known.append(font_manager.FontEntry(fname=path, name=name, weight=400, size="scalable"))
    return name
