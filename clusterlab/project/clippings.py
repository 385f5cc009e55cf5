"""The user's items in the report: figures, tables, quotations and paragraphs."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace


class Clipping(Struct, frozen=True):
    """An item that the user has put into the report, as it was when it was last made."""

    caption: str
    """What a figure or table shows, or a quotation's citation."""
    picture: str = ""
    """The name of a PNG file in the project's `report` folder."""
    table: dict[str, list[str]] | None = None
    """The cells under each heading."""
    quotation: str = ""
    paragraph: str = ""
    """Text that ClusterLab wrote, such as the result of a theme's check."""
    title: str = ""
    note: str = ""
    """The user's own comment. Each line is a paragraph."""
    width_cm: float = 16.0
    """How wide the picture is printed."""
    standard_caption: str = ""
    """The caption that ClusterLab wrote. If `caption` differs, that is the user's own."""
    caption_outdated: bool = False
    """Whether the standard caption has changed since the user wrote theirs."""
    recipe: Any = None
    """How it was made, as JSON. It is kept even if this version cannot read it."""

    @property
    def kind(self) -> Literal["figure", "table", "quotation", "paragraph"]:
        """What sort of item this is."""
        if self.picture:
            return "figure"
        if self.table is not None:
            return "table"
        return "paragraph" if self.paragraph else "quotation"

    @property
    def note_paragraphs(self) -> list[str]:
        """The paragraphs of the user's note."""
        return [line.strip() for line in self.note.splitlines() if line.strip()]

    def made_like(self, other: "Clipping") -> bool:
        """Whether two items differ at most in what the user has typed."""
        made = ("picture", "table", "quotation", "paragraph", "recipe")
        return all(getattr(self, name) == getattr(other, name) for name in made)

    def with_caption(self, caption: str) -> "Clipping":
        """A copy with the user's caption, which is taken to fit the item as it is now."""
        return replace(self, caption=caption, caption_outdated=False)

    def refreshed(self, fresh: "Clipping") -> "Clipping":
        """The item `fresh`, with the title, the note and any caption that the user gave this one."""
        fresh = replace(fresh, title=self.title, note=self.note)
        if self.caption in (self.standard_caption, fresh.caption):
            return fresh
        outdated = self.caption_outdated or self.standard_caption != fresh.standard_caption
        return replace(
            fresh, caption=self.caption, caption_outdated=outdated and not self.quotation
        )


class MadeItem(NamedTuple):
    """An item that is not saved yet, with the PNG data of its picture."""

    clipping: Clipping
    picture: bytes = b""
    warning: str = ""
    """Why its picture is not fit to print, such as a missing font."""

    @classmethod
    def of(cls, clipping: Clipping, picture: bytes, warnings: Sequence[str] = ()) -> "MadeItem":
        """An item whose picture, if it has one, is named by its contents."""
        name = f"{hashlib.sha256(picture).hexdigest()[:16]}.png" if picture else ""
        return cls(replace(clipping, picture=name), picture, " ".join(warnings))


ItemState = Literal["current", "outdated", "orphaned", "old caption", "unchecked"]
"""Whether an item matches the results. An outdated one can be refreshed. An orphaned one cannot,
since what it showed is gone. One with an old caption matches, but the user's caption may not. An
unchecked one has no recipe that this version knows."""


@dataclass(frozen=True)
class ReportItem:
    """An item of the report, compared with the present results."""

    clipping: Clipping
    state: ItemState = "current"
    reason: str = ""
    """Whole sentences to print beside an item that is not current."""

    @classmethod
    def matching(cls, clipping: Clipping) -> "ReportItem":
        """An item whose numbers are those of the present results."""
        if clipping.caption_outdated:
            reason = "Its caption was written for an earlier form of it, and may no longer fit."
            return cls(clipping, "old caption", reason)
        return cls(clipping)

    @property
    def out_of_date(self) -> bool:
        """Whether the item is known not to match the results."""
        return self.state in ("outdated", "orphaned", "old caption")
