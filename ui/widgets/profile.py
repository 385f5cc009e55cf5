"""A word's profile: a row for each slice or group, in which every word opens its lines."""

from html import escape

from PySide6.QtCore import Qt, Signal

from clusterlab.analyses.usage.replies import (
    DESCRIBES,
    FLAGGED,
    INDIRECT,
    NEAR,
    NEVER,
    RARE,
    Cell,
    ProfileRow,
)
from clusterlab.errors import counted

from .. import appearance
from .basics import LinkedText

_HEADINGS = (
    (
        "Described as, or describes",
        "adjectives that the text gives it; for an adjective, the names",
    ),
    ("Indirectly", "in “the old laws of X” or “X’s old laws”"),
    ("Near it", "in the same sentence, the most closely tied first"),
    ("Used like it", "its neighbours under the models, which need not ever meet it"),
)
_SIGNS = {NEVER: "∅", RARE: "?", FLAGGED: "⚠"}


def _counts(cell: Cell) -> str:
    """A cell's counts in words: “12 lines in 3 documents”."""
    return f"{counted(cell.lines, 'line')} in {counted(cell.documents, 'document')}"


def _table_row(cells: list[str]) -> str:
    """A row as a table of its own, since Qt is slow to lay out one long table."""
    widths = (14, 24, 31, 31) if len(cells) == 4 else (12, 16, 20, 18, 34)
    rule = f"border-bottom:1px solid {appearance.current().line}"
    made = "".join(
        f"<td width='{width}%' style='{rule}'>{cell}</td>"
        for width, cell in zip(widths, cells, strict=True)
    )
    return (
        "<table width='100%' cellpadding='5' style='border-collapse:collapse'>"
        f"<tr>{made}</tr></table>"
    )


class Profile(LinkedText):
    """A table of the words tied to a query in each slice, each a link with its number of lines."""

    picked = Signal(object, str)
    """A search, and what to call its lines."""

    def __init__(self) -> None:
        super().__init__("Profile")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.rows: list[ProfileRow] = []
        self.followed.connect(lambda target: self.picked.emit(*target))

    def say(self, message: str) -> None:
        """Show a message in place of the profile."""
        self.rows = []
        self.setPlainText(message)

    def show_rows(self, rows: list[ProfileRow], note: str) -> None:
        """Show the profiles of one query or several."""
        self.rows, self.targets, colours = rows, [], appearance.current()
        small = f"color:{colours.faint};font-size:small"
        models = any(one.alike for one in rows)
        head = [
            f"<b>{title}</b><br><span style='{small}'>{text}</span>"
            for title, text in _HEADINGS[: 3 + models]
        ]
        several = len({one.whole.text for one in rows}) > 1
        body = "".join(self._row(one, several, models, small) for one in rows)
        key = " ".join(f"{sign} {meaning}." for meaning, sign in _SIGNS.items()) if models else ""
        lacking = "" if models else next((one.lacking for one in rows if one.whole.lines), "")
        self.setHtml(
            f"{_table_row(['', *head])}{body}"
            f"<p style='{small}'>After each word: its lines. Click to read them. {key} "
            f"{escape(lacking)} {escape(note)}</p>"
        )

    def _row(self, one: ProfileRow, several: bool, models: bool, small: str) -> str:
        """The HTML of one profile row. `several` adds its query, `models` its neighbours; `small` is CSS."""
        whole = one.whole
        title = f"<b>{escape(one.title)}</b> {escape(whole.text) if several else ''}"
        cells = [f"{title}<br>{self._link(whole, one, _counts(whole), small)}"]
        cells += [
            self._words(words, one, small) for words in (one.describes, one.indirect, one.near)
        ]
        if models:
            lists = (
                f"<span style='{small}'>{escape(name)}:</span> {self._words(words, one, small)}"
                for name, words in one.alike.items()
            )
            cells.append(
                "<br>".join(lists) or f"<span style='{small}'>{escape(one.lacking)}</span>"
            )
        return _table_row(cells)

    def _words(self, cells: list[Cell], within: ProfileRow, small: str) -> str:
        """The HTML of a list of words, each a link followed by its number of lines and warning signs."""
        colours, made = appearance.current(), []
        for cell in cells:
            signs = "".join(_SIGNS[doubt] for doubt in cell.doubts)
            votes = f" ({cell.models})" if cell.models else ""
            link = self._link(
                cell, within, cell.text + votes, f"color:{colours.faint if signs else colours.ink}"
            )
            made.append(
                f"{link}&nbsp;<span style='{small}'>{f'{cell.lines:,}' if cell.lines else ''}{signs}</span>"
            )
        return ", ".join(made)

    def _link(self, cell: Cell, within: ProfileRow, text: str, style: str) -> str:
        """The HTML of a link to a cell's lines, with their counts as its tooltip."""
        relation = cell.search.related[0] if cell.search.related else ""
        tie = {
            DESCRIBES: f" described by or describing “{cell.text}”",
            INDIRECT: f" with “{cell.text}”",
            NEAR: f" near “{cell.text}”",
        }
        about = f"“{within.whole.text}”{tie.get(relation, '')}, {within.title}"
        return self.link(
            (cell.search, about), text, style, "; ".join([_counts(cell), *cell.doubts])
        )
