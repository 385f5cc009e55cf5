"""Tables: a row or a file is a document. A table without text describes other files."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from clusterlab.corpus import columns
from clusterlab.corpus.documents import Listing, Text
from clusterlab.corpus.leftovers import cleaned
from clusterlab.corpus.rows import Row, sheets
from clusterlab.corpus.sources import Source
from clusterlab.errors import ClusterLabError, listed

METADATA_NAME = re.compile(r"meta|sources|catalog|manifest|index|dates", re.I)
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 200, 4_000_000
_LONGEST_FIELD = 2_000


def read(source: Source) -> Iterator[Text | Listing]:
    """Yield the documents of each sheet that has a text column, and any other sheet as a `Listing`."""
    texts = 0
    for sheet in sheets(source):
        head = _sample(sheet.rows)
        if not head:
            continue
        sample = [row for _, row in head]
        names = list(dict.fromkeys(chain.from_iterable(sample)))
        rows = chain(head, sheet.rows)
        text = _text_column(source, names, sample)
        if text is None:
            yield listing(f"{source.name}/{sheet.name}".rstrip("/"), (row for _, row in rows))
            continue
        date = _date_column(source, [name for name in names if name != text], sample)
        prefix = f"{sheet.name} " if texts else ""
        texts += 1
        if source.reading.document_per == "file":
            yield _whole_file(source, rows, text, date, prefix.strip())
            continue
        for number, row in rows:
            if text not in row and (other := columns.find(row, text)):
                row[text] = row.pop(other)
            when = columns.date_in(row, date) if date else None
            part = f"{prefix}row {number}"
            content = cleaned([row.get(text, "")], source)
            yield Text(content, part, _fields(row, text), when, f"column {date}")


def listing(name: str, rows: Iterable[Row]) -> Listing:
    """Collect rows into a `Listing`: a metadata table that may describe other files."""
    records = list(rows)
    names = list(dict.fromkeys(chain.from_iterable(records)))
    return Listing(name, names, [[row.get(column, "") for column in names] for row in records])


def _sample(rows: Iterator[tuple[int, Row]]) -> list[tuple[int, Row]]:
    """Take a table's first rows from the iterator, for guessing what its columns hold."""
    head, size = [], 0
    for number, row in rows:
        head.append((number, row))
        size += sum(map(len, row.values()))
        if len(head) == _SAMPLE_ROWS or size > _SAMPLE_CHARACTERS:
            break
    return head


def _text_column(source: Source, names: list[str], sample: list[Row]) -> str | None:
    """The column with the documents' text, as chosen or guessed. None for a metadata table."""
    if wanted := source.reading.text_column:
        return columns.find(names, wanted)
    lengths = {name: columns.mean_words(sample, name) for name in names}
    longest = max(names, key=lengths.__getitem__)
    describes = columns.file_column(names) or METADATA_NAME.search(source.path.stem)
    if found := columns.text_column(names):
        if describes and not source.alone and lengths[found] < 3:
            return None
        if all(re.fullmatch(r"\S+\.\w{2,6}", row.get(found, "")) for row in sample):
            return None
        if lengths[longest] > max(20, 3 * lengths[found]):
            source.note(
                f"Read the column “{found}” as the text, although “{longest}” is longer. "
                "Set the text column to choose."
            )
        return found
    if not source.alone and re.search("tit|name|author", columns.normalised(longest)):
        return None
    if lengths[longest] < (3 if source.alone else 100 if describes else 12):
        return None
    source.note(f"Read the column “{longest}” as the text. Set the text column to choose another.")
    return longest


def _date_column(source: Source, names: list[str], sample: list[Row]) -> str | None:
    """The column with the documents' dates, as chosen or guessed, if there is one."""
    if wanted := source.reading.date_column:
        found = columns.find(names, wanted)
        if not found and source.alone:
            raise ClusterLabError(f"It has no column “{wanted}”. It has: {listed(names, 30)}.")
        return found
    candidates = columns.date_columns(names, sample)
    if doubt := columns.date_column_warning(candidates, sample):
        source.note(doubt)
    return candidates[0] if candidates else None


def _fields(row: Row, text: str) -> Row:
    """A row's metadata: all cells but that of the column `text`, cut to a limited length."""
    return {name: cell[:_LONGEST_FIELD] for name, cell in row.items() if name != text}


def _whole_file(
    source: Source, rows: Iterator[tuple[int, Row]], text: str, date: str | None, part: str
) -> Text:
    """Join the text of all rows into one document, with the metadata on which the rows agree."""
    first = next(rows)[1]
    fields = _fields(first, text)

    def content() -> Iterator[str]:
        yield first.get(text, "")
        for _, row in rows:
            # Only what all rows agree on describes the file.
            for name in [name for name in fields if row.get(name, "") not in ("", fields[name])]:
                del fields[name]
                if name == date:
                    source.note("Its rows have different dates; the first one dates the file.")
            yield "\n\n" + row.get(text, "")

    when = columns.date_in(first, date) if date else None
    return Text(cleaned(content(), source), part, fields, when, f"column {date}")
