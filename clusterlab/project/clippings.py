"""The user's items in the report: figures, tables, quotations and paragraphs."""

from dataclasses import dataclass
from typing import Literal

from msgspec import Struct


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


ItemState = Literal["current", "outdated", "orphaned", "unchecked"]
"""Whether an item matches the results. An outdated one can be refreshed. An orphaned one cannot,
since what it showed is gone. An unchecked one has no recipe that this version knows."""


@dataclass(frozen=True)
class ReportItem:
    """An item of the report, compared with the present results."""

    clipping: Clipping
    state: ItemState = "current"
    reason: str = ""
    """Whole sentences to print beside an item that is not current."""

    @property
    def out_of_date(self) -> bool:
        """Whether the item is known not to match the results."""
        return self.state in ("outdated", "orphaned")
