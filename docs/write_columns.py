"""Writes `columns.md` from the tables' declarations: `python docs/write_columns.py`."""

from collections.abc import Iterator
from pathlib import Path

from clusterlab.actions.tables import TABLES
from clusterlab.analyses.themes import columns as themes
from clusterlab.analyses.usage import columns as usage

PAGE = Path(__file__).with_name("columns.md")
_OPENING = """# The columns of every table

This page says what each column means, what CSV files call it, and what heading it has in the window and the report. Both show the same sentences when you point at a column's heading. [Reading the numbers](reading-the-numbers.md) says how to interpret them. The page is written by `docs/write_columns.py` from the program's own declarations."""


def _lines() -> Iterator[str]:
    yield _OPENING
    asked = themes.SHARES, themes.PASSAGES, themes.MARKS, themes.AGREEMENT
    for table in (*TABLES.values(), *asked, *usage.TABLES):
        yield f"\n## `{table.name}`\n\n{table.title}.\n\n| In CSV files | In the window | Meaning |\n|---|---|---|"
        for name, column in table.columns.items():
            meaning = column.meaning.replace("|", r"\|")
            yield f"| `{name}` | {column.heading} | {meaning} |"


def page() -> str:
    """The Markdown text of the reference page."""
    return "\n".join(_lines()) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
