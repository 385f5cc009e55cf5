"""Where the pages of the sources begin among the tokens, and their printed numbers."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from clusterlab.text.arrays import load_json, save_json


@dataclass
class Pages:
    """The pages of a batch or of a running text. Text that is on no numbered page has the label ""."""

    starts: list[int] = field(default_factory=list)
    """The token position at which each page begins, in rising order."""
    labels: list[str] = field(default_factory=list)

    @classmethod
    def load(cls, folder: Path) -> Self:
        """The pages that are stored beside a folder's tokens, if there are any."""
        return cls(*load_json(folder, "pages")) if (folder / "pages.json").exists() else cls()

    def save(self, folder: Path) -> None:
        """Store the pages, if there are any."""
        if self.starts:
            save_json(folder, "pages", [self.starts, self.labels])

    def add(self, starts: list[int], labels: list[str], end: int) -> None:
        """Append the pages of a document that ends at the token position `end`."""
        if any(labels):
            self.starts += [*starts, end]
            self.labels += [*labels, ""]

    def add_from(self, other: "Pages", start: int, end: int, to: int) -> None:
        """Append the pages of the tokens `start` to `end` of another text, which stand here at `to`."""
        own = slice(max(0, bisect_right(other.starts, start) - 1), bisect_left(other.starts, end))
        starts = [to + max(0, at - start) for at in other.starts[own]]
        self.add(starts, other.labels[own], to + end - start)

    def of(self, start: int, end: int) -> tuple[str, str]:
        """The numbers of the pages with the first and the last of the tokens `start` to `end`."""
        first, last = (bisect_right(self.starts, at) for at in (start, max(start, end - 1)))
        return self.labels[first - 1] if first else "", self.labels[last - 1] if last else ""
