"""The rows of a table file, as text: CSV, TSV, XLSX, JSON and JSON Lines."""

import csv
import json
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from functools import partial
from itertools import chain, islice
from typing import Literal, NamedTuple, TypedDict

from clusterlab.corpus import columns, limits
from clusterlab.corpus.date_cells import with_years_restored
from clusterlab.corpus.documents import RepairCount
from clusterlab.corpus.sources import Source
from clusterlab.errors import ClusterLabError

Row = dict[str, str]

_SAMPLE = 200
_DELIMITERS = ",;\t|"
_STRING_COMMENT_OR_COMMA = re.compile(r'("(?:[^"\\]++|\\.)*+")|//[^\n]*|,(?=\s*[}\]])')
_SURROGATE = re.compile("[\ud800-\udfff]")
_LARGE_JSON = 32 * limits.MB


class Sheet(NamedTuple):
    """One table. Each row comes with its number, as a spreadsheet or editor shows it."""

    name: str
    rows: Iterator[tuple[int, Row]]


class _Dialect(TypedDict):
    delimiter: str
    quoting: Literal[0, 3]
    skipinitialspace: bool


def sheets(source: Source, of_words: bool = False) -> Iterator[Sheet]:
    """The tables of a file. Only a workbook has more than one.

    In a table `of_words`, a cell such as *content* is a word and does not mark the header.
    """
    find_header = _first_full_row if of_words else _header_index
    suffix = source.path.suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        yield from _workbook(source, find_header)
    elif suffix == ".parquet":
        yield Sheet("", _parquet(source))
    elif suffix in (".jsonl", ".ndjson") and not source.head().lstrip().startswith(b"["):
        yield Sheet("", _without_surrogates(_json_lines(source.lines(), source), source))
    elif suffix in (".json", ".jsonl", ".ndjson"):
        yield Sheet("", _without_surrogates(_json(source), source))
    else:
        yield Sheet("", _under_header(_delimited(source), source, find_header))


def cell_text(value: object) -> str:
    """A table cell's value as text: 1851.0 becomes 1851, and a list of strings becomes paragraphs."""
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, date):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, list):
        return "\n\n".join(map(cell_text, value))
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    limits.check_cell(len(text))
    return text.strip()


def _delimited(source: Source) -> Iterator[tuple[int, list[str]]]:
    """Yield the number and cells of each row of a CSV or TSV file, whose dialect is detected."""
    csv.field_size_limit(limits.CELL)
    lines = (line.replace("\0", "").replace("\x1a", "") + "\n" for line in source.lines())
    head = list(islice(lines, 10 * _SAMPLE))
    if head and (declared := re.fullmatch(r'"?sep=(.)"?\W*', head[0], re.S)):
        head[0], delimiters = "\n", declared[1]
    else:
        delimiters = "\t,;|" if source.path.suffix.lower() != ".csv" else _DELIMITERS
    # Tab-separated files often have no quoting, and a text may open with a quotation mark.
    dialects: list[_Dialect] = [
        {"delimiter": delimiter, "quoting": quoting, "skipinitialspace": delimiter != "\t"}
        for delimiter in delimiters
        for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONE)
        if quoting == csv.QUOTE_MINIMAL or delimiter == "\t"
    ]
    dialect = max(dialects, key=lambda dialect: _regularity(head, dialect))
    raw: list[str] = []

    def watched() -> Iterator[str]:
        for line in chain(head, lines):
            raw.append(line)
            yield line

    number = 0
    try:
        for number, cells in enumerate(csv.reader(watched(), **dialect), 1):
            runs_on = len(raw) > 1 or (cells and cells[-1].endswith("\n"))
            if runs_on and not _is_strict(raw, dialect):
                raise ClusterLabError(
                    f"A quotation mark in row {number} is never closed, so the rows from there "
                    "on cannot be told apart. Close it, or save the table from a spreadsheet."
                )
            raw.clear()
            yield number, [cell.strip() for cell in cells]
    except csv.Error as error:
        limits.check_cell(limits.CELL + ("field limit" in str(error)))
        raise ClusterLabError(f"Row {number + 1} cannot be read ({error}).") from None


def _is_strict(lines: list[str], dialect: _Dialect) -> bool:
    """Whether every quoted cell ends at a separator, as in all that a spreadsheet saves."""
    try:
        list(csv.reader((re.sub(r'" +$', '"', line) for line in lines), strict=True, **dialect))
    except csv.Error:
        return False
    return True


def _regularity(lines: list[str], dialect: _Dialect) -> tuple[float, int, bool]:
    """A sort key for CSV dialects, led by the share of rows that are as wide as the header."""
    try:
        rows = [row for row in csv.reader(lines, **dialect) if any(cell.strip() for cell in row)]
    except csv.Error:
        return -1, 0, False
    header = rows[_header_index(rows)] if rows else []
    if len(header) < 2 or not _could_be_header(header):
        return 0, 0, False
    share = sum(len(row) == len(header) for row in rows) / len(rows)
    return share, len(rows), _is_strict(lines, dialect) or len(lines) == 10 * _SAMPLE


def _could_be_header(cells: list[str]) -> bool:
    return all(len(cell) < 80 and len(cell.split()) < 7 for cell in cells) and not any(
        re.fullmatch(r"[\d.,/-]{3,}", cell.strip()) for cell in cells
    )


def _header_index(rows: list[list[str]]) -> int:
    """The index of a table's header: the row that names a text or file column, or the first full one."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    for index, row in enumerate(rows[:20]):
        known = columns.text_column(row) or columns.file_column(row)
        if known and filled[index] >= max(2, max(filled) - 1) and _could_be_header(row):
            return index
    return _first_full_row(rows)


def _first_full_row(rows: list[list[str]]) -> int:
    """The index of the first row that is about as full as most rows. Titles stand above it."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = max(Counter(filled).items(), key=lambda item: (item[1] * min(item[0], 2), item[0]))[0]
    for least in (usual, 2, 1):
        for index, row in enumerate(rows[:20]):
            if filled[index] >= least and _could_be_header(row):
                return index
            if filled[index] >= max(usual, 2) and any(n >= 2 for n in filled[:index]):
                break
    return 0


def _under_header(
    numbered: Iterable[tuple[int, list[str]]],
    source: Source,
    find_header: Callable[[list[list[str]]], int],
    separated: bool = True,
) -> Iterator[tuple[int, Row]]:
    """Find a table's header, and yield each numbered row below it as a dict by column name."""
    rows = ((number, cells) for number, cells in numbered if any(cells))
    head = list(islice(rows, _SAMPLE))
    if not head:
        return
    at = find_header([cells for _, cells in head])
    header = head[at][1]
    if not _could_be_header(header):
        raise ClusterLabError(
            f"Row {head[at][0]} holds data where the names of the columns should be. "
            "Add a first row that names them, such as: year,text"
        )
    if at:
        source.note(RepairCount("{} above the column names left out.", at, "row"))
    names: list[str] = []
    for place, cell in enumerate(header, 1):
        name = " ".join(cell.split())
        names.append(name if name and name not in names else f"{name} column {place}".strip())
    for number, cells in chain(head[at + 1 :], rows):
        # In a workbook, a cell beyond the names cannot come from a stray separator.
        if not separated:
            names += [f"column {n + 1}" for n in range(len(names), len(cells)) if any(cells[n:])]
        if any(cells[len(names) :]):
            source.note(
                f"Row {number} skipped: it has {len(cells)} cells under {len(names)} column "
                "names. Put quotation marks around text that holds the separator.",
                lost=True,
            )
        elif cells[: len(header)] != header:
            yield number, dict(zip(names, chain(cells, [""] * len(names)), strict=False))


def _parquet(source: Source) -> Iterator[tuple[int, Row]]:
    """The numbered rows of a Parquet file."""
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(source.file)
    parts = map(file.metadata.row_group, range(file.num_row_groups))
    limits.check_expansion(sum(part.total_byte_size for part in parts), source.size)
    records = (record for batch in file.iter_batches(64) for record in batch.to_pylist())
    return enumerate(map(_flattened, records), 1)


def _workbook(source: Source, find_header: Callable[[list[list[str]]], int]) -> Iterator[Sheet]:
    """Yield each visible sheet of an Excel workbook."""
    import openpyxl

    source.as_zip()
    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(source.file, read_only=True, data_only=True)
        for sheet in book.worksheets:
            if sheet.sheet_state != "visible":
                source.note(f"The hidden sheet “{sheet.title}” was left out.")
                continue
            sheet.reset_dimensions()
            cells = partial(sheet.iter_rows, values_only=True)
            values = enumerate(with_years_restored(cells, book.epoch), 1)
            rows = _under_header(_excel_rows(values, source), source, find_header, False)
            yield Sheet(sheet.title, rows)


def _excel_rows(
    rows: Iterable[tuple[int, Iterable[object]]], source: Source
) -> Iterator[tuple[int, list[str]]]:
    """Yield numbered Excel rows as text, and note any cell that Excel may have cut."""
    for number, values in rows:
        cells = [cell_text(value).replace("_x000D_", "") for value in values]
        if any(len(cell) == 32_767 for cell in cells):
            source.note(f"Row {number} has a cell at Excel's length limit; its text may be cut.")
        yield number, cells


def _without_surrogates(
    rows: Iterator[tuple[int, Row]], source: Source
) -> Iterator[tuple[int, Row]]:
    """Yield JSON rows with each lone surrogate (half of an emoji) replaced by �, and note that."""
    for number, row in rows:
        if any(map(_SURROGATE.search, chain(row, row.values()))):
            source.note(f"Row {number} holds half of a character, which is read as �.")
            yield number, {_SURROGATE.sub("�", k): _SURROGATE.sub("�", v) for k, v in row.items()}
        else:
            yield number, row


def _flattened(value: object, prefix: str = "") -> Row:
    """Flatten a JSON value into a row of text. Nested keys are joined with dots."""
    if not isinstance(value, dict):
        return {prefix.rstrip(".") or "text": cell_text(value)}
    pairs = (_flattened(inner, f"{prefix}{key}.").items() for key, inner in value.items())
    return dict(chain.from_iterable(pairs))


def _parse_lenient_json(text: str) -> object:
    """Parse JSON, allowing the comments and trailing commas of a file that was edited by hand."""
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":
            raise
        return json.loads(
            _STRING_COMMENT_OR_COMMA.sub(lambda match: match[1] or "", text), strict=False
        )


def _json_lines(lines: Iterable[str], source: Source) -> Iterator[tuple[int, Row]]:
    """Yield the numbered rows of JSON Lines. A line that is not JSON is noted and skipped."""
    for number, line in enumerate(lines, 1):
        if line := line.strip("\ufeff\x1a\x1e \t,"):
            try:
                yield number, _flattened(_parse_lenient_json(line))
            except (ValueError, RecursionError) as error:
                source.note(f"Line {number} skipped: it is not JSON ({error}).", lost=True)


def _json(source: Source) -> Iterator[tuple[int, Row]]:
    """The numbered rows of a JSON file. A large array is streamed."""
    head = source.head().lstrip()
    if source.size > _LARGE_JSON and head.startswith(b"["):
        import ijson

        encoded = ijson.from_iter(piece.encode() for piece in source.text() if piece)
        items = ijson.items(encoded, "item", use_float=True)
        return enumerate(map(_flattened, items), 1)
    limits.check_size(source.size, limits.PARSED_FILE)
    text = "".join(source.text())
    try:
        value = _parse_lenient_json(text)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":
            return _json_lines(text.split("\n"), source)
        raise
    return enumerate(map(_flattened, _records(value)), 1)


def _records(value: object) -> list[object]:
    """The records of a JSON value: a list, a list under a key, columns, or one document."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    parts = list(value.values())
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [dict(zip(value["columns"], row, strict=True)) for row in value["data"]]
    lists = [part for part in parts if isinstance(part, list) and part]
    if wrapped := {k: part for k, part in value.items() if part in lists and type(part[0]) is dict}:
        if not isinstance(value.get("text"), str):
            texts = {
                k: part for k, part in wrapped.items() if columns.text_column(_flattened(part[0]))
            }
            groups = (texts or wrapped).items()
            return [
                {"list": key, **one} if len(groups) > 1 else one
                for key, part in groups
                for one in part
            ]
    elif len(lists) == len(parts) > 1 and len(set(map(len, lists))) == 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*lists, strict=True)]
    elif parts and all(isinstance(part, dict) for part in parts):
        if all(key.isdigit() for key in parts[0]):
            return [{name: part.get(key) for name, part in value.items()} for key in parts[0]]
        return [{"id": key, **part} for key, part in value.items()]
    return [value]
