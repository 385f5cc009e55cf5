"""What the report says, in its order: the user's items, the methods, the results and the checks."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from clusterlab.errors import counted
from clusterlab.output.document import (
    Block,
    Caption,
    Column,
    Document,
    Figure,
    Heading,
    Paragraph,
    PrintedTable,
    Quotation,
)
from clusterlab.output.figures import printed
from clusterlab.output.grids import Grid, shown
from clusterlab.output.pictures import Chart, FigureOptions
from clusterlab.output.references import cited_in
from clusterlab.output.section import Section
from clusterlab.output.short_paths import ShortPaths
from clusterlab.project.clippings import ReportItem
from clusterlab.project.results import Results

_MOST_ROWS, _MOST_CHOSEN_ROWS = 40, 100
_FIGURE_WIDTH_CM, _FIGURE_HEIGHTS_CM = 16.0, (10.0, 18.0)
_WHOLE_PNG = re.compile(rb"\x89PNG\r\n\x1a\n.+IEND\xaeB`\x82", re.S)


@dataclass(frozen=True)
class Contents:
    """All that goes into a report."""

    warnings: Sequence[str]
    items: Sequence[ReportItem]
    sections: Sequence[Section]
    commands: Sequence[str]
    """Those that repeat the analyses, with their paths already shortened."""
    software: Sequence[str]


def report(results: Results, contents: Contents, dpi: int) -> Document:
    """A project's report, with no path in it. The program's own figures are drawn at `dpi`."""
    writer = _Writer(results, dpi)
    sections = sorted(contents.sections, key=lambda one: -one.prominence)
    found = [one for one in sections if not one.is_check]
    chosen = [block for item in contents.items for block in writer.item(item)]
    methods = [block for one in sections for block in writer.methods(one)]
    references = cited_in(" ".join(one.text for one in methods))
    main = [block for one in found for block in _headed(one.title, 2, list(writer.results(one)))]
    appendix: list[Block] = []
    for one in sections:
        blocks = [*(writer.results(one) if one.is_check else ()), *writer.details(one)]
        appendix += _headed(one.title if one.is_check else f"{one.title}, in detail", 2, blocks)
    appendix += _headed("Repeating the analyses", 2, _repeating(contents))

    warnings = list(contents.warnings)
    if stale := sum(item.out_of_date for item in contents.items):
        warnings.append(
            f"Out of date: {stale:,} of {counted(len(contents.items), 'item')} under Findings. "
            "Each is marked where it stands."
        )
    corpus = writer.short.name(results.record.corpus or str(results.folder.path))
    return Document(
        writer.short.message(results.folder.corrections().report_title) or f"Report on {corpus}",
        _subtitle(results),
        list(map(writer.short.message, warnings)),
        [
            *_headed("Findings", 1, chosen),
            *_headed("Methods", 1, methods),
            *_headed("References", 1, [Paragraph(one, "reference") for one in references]),
            *_headed("What ClusterLab found", 1, main, new_page=True),
            *_headed("Appendix: checks and problems", 1, appendix, new_page=True),
        ],
    )


def _headed(
    title: str, level: Literal[1, 2], blocks: Sequence[Block], new_page: bool = False
) -> list[Block]:
    """The blocks under a heading, or nothing if there are none."""
    return [Heading(title, level, new_page), *blocks] if blocks else []


def _subtitle(results: Results) -> str:
    """The size of the corpus, if the main job has read one."""
    if not (documents := results.documents):
        return "Made with ClusterLab."
    words = counted(sum(one["tokens"] for one in documents), "word")
    return f"Made with ClusterLab from {counted(len(documents), 'document')} and {words}."


def _repeating(contents: Contents) -> list[Block]:
    paths = "Files and folders are given by their names alone. Put their full paths in place."
    return [
        *(Paragraph(command, "command") for command in contents.commands),
        *(Paragraph(text, "note") for text in (paths, *contents.software)),
    ]


def _sentence(text: str) -> str:
    """The text with a full stop, unless it is empty or has a mark at its end."""
    text = text.strip()
    return f"{text}." if text and not re.search(r"[.?!:…。][”’\"')]?$", text) else text


def _without_filler(columns: list[Column]) -> tuple[list[Column], str]:
    """The columns that tell rows apart, and a sentence that gives the value of each of the others."""
    filled = [one for one in columns if any(one.cells)] or columns
    same = [one for one in filled if len(one.cells) > 2 and len(set(one.cells)) == 1]
    if len(same) in (0, len(filled)):
        return filled, ""
    values = "; ".join(f"{one.heading}: {one.cells[0]}" for one in same)
    return [one for one in filled if one not in same], _sentence(f"In every row, {values}")


def _first_rows(columns: Sequence[Column], most: int, advice: str) -> tuple[list[Column], str]:
    """The first `most` rows of some columns, and a sentence if there are more."""
    rows = len(columns[0].cells)
    kept = [Column(one.heading, one.cells[:most], one.meaning) for one in columns]
    return kept, f"The first {most} of {rows:,} rows. {advice}" if rows > most else ""


class _Writer:
    """Turns items and sections into blocks, and numbers the captions in the order of the calls."""

    def __init__(self, results: Results, dpi: int) -> None:
        self.short = ShortPaths(results)
        self._results, self._dpi = results, dpi
        self._numbers: Counter[str] = Counter()

    def _caption(
        self,
        kind: Literal["Figure", "Table", "Quotation"],
        title: str,
        text: str,
        warning: str = "",
    ) -> Caption:
        self._numbers[kind] += 1
        words = (self.short.message(one) for one in (_sentence(title), text, warning))
        return Caption(kind, self._numbers[kind], *words)

    def _text(self, text: str, style: Literal["body", "warning"], lead: str = "") -> Paragraph:
        return Paragraph(self.short.message(text), style, self.short.message(_sentence(lead)))

    def item(self, item: ReportItem) -> Iterator[Block]:
        """One of the user's items, marked if it is out of date or unchecked, and then their note."""
        mark = "Out of date." if item.out_of_date else "Not checked."
        one, warning = item.clipping, "" if item.state == "current" else f"{mark} {item.reason}"
        words = one.title, one.caption, warning
        if one.kind == "figure":
            path = self._results.folder.clippings / Path(one.picture).name
            if path.is_file() and _WHOLE_PNG.fullmatch(png := path.read_bytes()):
                yield Figure(self._caption("Figure", *words), png, max(1.0, one.width_cm))
            else:
                lost = f"The picture of “{one.title or one.caption}” is missing or damaged."
                yield self._text(
                    f"{lost} Refresh it on the Report page, or add it again.", "warning"
                )
        elif one.kind == "table":
            yield self._chosen_table(self._caption("Table", *words), one.table or {})
        elif one.kind == "quotation":
            paragraphs = re.split(r"\n\s*\n", one.quotation.strip())
            yield Quotation(self._caption("Quotation", *words), paragraphs)
        else:
            yield from [self._text(warning, "warning")] if warning else ()
            yield self._text(one.paragraph, "body", one.title)
        yield from (self._text(text, "body") for text in one.note_paragraphs)

    def _chosen_table(self, caption: Caption, table: dict[str, list[str]]) -> PrintedTable:
        rows = max(map(len, table.values()), default=0)
        columns = [
            Column(name, [self.short.cell(name, cell) for cell in own] + [""] * (rows - len(own)))
            for name, own in table.items()
        ]
        advice = "For all of them, save the table as CSV in the window."
        first = _first_rows(columns or [Column("", [])], _MOST_CHOSEN_ROWS, advice)
        return PrintedTable(caption, *first)

    def methods(self, section: Section) -> Iterator[Paragraph]:
        """A section's methods, with its title before the first of their paragraphs."""
        for number, text in enumerate(filter(None, section.methods.split("\n"))):
            yield self._text(text, "body", "" if number else section.title)

    def results(self, section: Section) -> Iterator[Block]:
        """A section's warnings, text, main tables and figures."""
        yield from (self._text(text, "warning") for text in section.verdicts)
        yield from (self._text(text, "body") for text in section.paragraphs)
        for title, grid in section.headlines.items():
            yield from self._table(title, grid)
        for name, chart in section.figures.items():
            if name not in section.unprinted:
                yield from self._figure(chart)

    def _figure(self, chart: Chart) -> Iterator[Figure]:
        """One of the program's figures, higher if it needs the room. An empty one is left out."""
        for height in _FIGURE_HEIGHTS_CM:
            look = FigureOptions((_FIGURE_WIDTH_CM, height))
            if not (drawn := printed(self._results, chart, "png", self._dpi, look)).warnings:
                break
        if drawn.numbers:
            caption = self._caption("Figure", "", drawn.caption, " ".join(drawn.warnings))
            yield Figure(caption, drawn.data, _FIGURE_WIDTH_CM)

    def details(self, section: Section) -> Iterator[Block]:
        """A section's further tables, and the terms that it explains."""
        for title, grid in section.details.items():
            yield from self._table(title, grid)
        yield from (self._text(meaning, "body", term) for term, meaning in section.terms)

    def _table(self, title: str, grid: Grid) -> Iterator[Block]:
        """One of the program's tables, cut to a page. One without rows is left out."""
        if not len(grid):
            return
        written = self._results.written
        columns = [
            Column(
                grid.heading(name),
                [self.short.cell(name, shown(name, value, written)) for value in values],
                grid.meanings.get(name, ""),
            )
            for name, values in grid.columns.items()
        ]
        columns, same = _without_filler(columns)
        columns, cut = _first_rows(columns, _MOST_ROWS, "The CSV export has the whole table.")
        note = self.short.message(" ".join(filter(None, (cut, same, grid.note))))
        yield PrintedTable(self._caption("Table", title, ""), columns, note)
