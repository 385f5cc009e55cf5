"""The user's own lists: words and spellings."""

import csv
import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from clusterlab.bundled import built_in_lists, resource
from clusterlab.corpus.rows import sheets
from clusterlab.corpus.sources import opened, printable
from clusterlab.errors import ClusterLabError
from clusterlab.text.query_syntax import phrases
from clusterlab.text.tokeniser import as_word, cleaned

_HEADERS = {"word", "words", "term", "variant", "spelling", "from"}

_VARIANTS = {
    "variant",
    "spelling",
    "from",
    "original",
    "old",
    "historical",
    "word",
    "token",
    "form",
    "source",
}
_FORMS = {
    "form",
    "lemma",
    "to",
    "standard",
    "modern",
    "normalised",
    "normalized",
    "replacement",
    "new",
    "target",
    "canonical",
}
_SEEDS = {"word", "words", "term", "seed", "seeds", "seed word", "keyword", "phrase", "query"}
_THEMES = {"theme", "themes", "topic", "category", "label"}


def _split_everywhere(line: str) -> list[str]:
    """Split a line of a word list at every tab, comma, semicolon and arrow, even in quotes.

    An arrow (`->`) is kept as a cell of its own.
    """
    return [cell.strip(' "') for cell in re.split(r"[\t,;]|(->)", line) if cell is not None]


def _split_as_csv(line: str) -> list[str]:
    """Split a line as CSV, with the first tab, comma or semicolon in it as the delimiter."""
    delimiter = next((sign for sign in line if sign in "\t,;"), ",")
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [" ".join(cell.split()) for cell in cells]


def list_rows(
    path: Path,
    header: bool = False,
    split: Callable[[str], list[str]] = _split_everywhere,
    keep_empty: bool = False,
) -> Iterator[tuple[int, list[str]]]:
    """The numbered lines of a text file or table as cells, without comments or an unwanted header."""
    with opened(path, "list") as source:
        if path.suffix.lower() == ".xlsx":
            rows = [row for sheet in sheets(source, of_words=True) for _, row in sheet.rows]
            lines = ["\t".join(cells) for cells in [*rows[:1], *(r.values() for r in rows)]]
        else:
            lines = list(source.lines())
    first = not header
    for number, line in enumerate(lines, 1):
        cells = split(line)
        if any(cells) and not line.lstrip().startswith(("#", ";", "sep=")):
            if not (first and cells[0].lower() in _HEADERS):
                yield number, [cell for cell in cells if cell or keep_empty]
            first = False


def _without_header(
    rows: list[tuple[int, list[str]]], left: set[str], right: set[str]
) -> tuple[list[tuple[int, list[str]]], int]:
    """Drop the header of a list of two columns, if it has one, and tell the columns' order.

    `left` and `right` are the usual headings of each. The order is -1 if they are swapped, or else
    1.
    """
    first, second, *_ = (*(cell.lower() for _, cells in rows[:1] for cell in cells), "", "")
    if first in right and second in left - {first}:
        return rows[1:], -1
    if first in _HEADERS or (first in left and second in right):
        return rows[1:], 1
    return rows, 1


def distinct_words(typed: Iterable[str], language: str) -> list[str]:
    """Normalise words that the user typed as training does, and drop the repeats."""
    return list(dict.fromkeys(as_word(word, language) for word in typed))


def read_words(path: Path, language: str) -> list[str]:
    """Read a file's distinct words, normalised: one a line, or a table's first column."""
    rows = [cells for _, cells in list_rows(path)]
    words = rows[0] if len(rows) == 1 else [cells[0] for cells in rows]
    if not words:
        raise ClusterLabError(f"The list {path} has no words. Write one word on each line.")
    return distinct_words(words, language)


def read_spellings(path: Path, language: str) -> dict[str, str]:
    """Read a file of spellings into a map from each variant to its replacement.

    Lines are `variant,form`, or `lemma -> form, form` as in AntConc's lemma lists.
    """
    spellings: dict[str, str] = {}
    rows, step = _without_header(list(list_rows(path, header=True)), _VARIANTS, _FORMS)
    for number, given in rows:
        cells = (given[0].split() if len(given) == 1 else given)[::step]
        words = [as_word(cell, language) for cell in cells]
        if len(cells) > 2 and cells[1] == "->":
            spellings |= dict.fromkeys(words[2:], words[0])
        elif len(cells) == 2:
            spellings[words[0]] = words[1]
        else:
            raise ClusterLabError(
                f"Line {number} of {path} is not a spelling and its replacement. "
                "Write `shew,show` or `show -> shew, shewn`."
            )
    return {variant: form for variant, form in spellings.items() if variant != form}


def as_seed(typed: str, language: str) -> str:
    """A seed as it is saved: plain words as the tables have them, and any other query as typed.

    A query that cannot be searched for is an error.
    """
    query = " ".join(typed.split())
    phrases(query)
    is_plain = query.replace(" ", "").replace("_", "").isalpha() and " OR " not in query
    return as_word(query, language) if is_plain else query if " OR " in query else query.lower()


def read_seeds(path: Path, language: str) -> dict[str, str]:
    """Read a file of seeds into a map from each word or query to its theme.

    Lines are `seed,theme`. Under a header that names these two, they may be in any columns. A title
    above them, and further columns, are passed over.
    """
    rows = list(list_rows(path, True, _split_as_csv, keep_empty=True))
    first, at = 0, (0, 1)
    for place, (_, cells) in enumerate(rows[:5]):
        names = [cell.lower() for cell in cells]
        seed = next((n for n, name in enumerate(names) if name in _SEEDS), None)
        theme = next((n for n, name in enumerate(names) if name in _THEMES), None)
        if theme is not None and seed is not None:
            first, at = place + 1, (seed, theme)
            break
        if not place and (names[0] in _HEADERS or (len(rows) > 1 and _is_title(cells))):
            first = 1
    widths = {len(list(filter(None, cells))) for _, cells in rows[first:]}
    seeds: dict[str, str] = {}
    spelt: dict[str, str] = {}
    for number, cells in rows[first:]:
        typed, name = ((*cells, *[""] * max(at))[n] for n in at)
        # Without a header, a longer line may be several seeds with their theme at its end.
        ragged = not first and len(widths) > 1 and len(list(filter(None, cells))) > 2
        if ragged or not (name and any(map(str.isalpha, typed))) or re.search("[,;]", typed):
            raise ClusterLabError(
                f"Line {number} of {path} is not a word and its theme. Write `nuclear,Arms race`."
            )
        try:
            word, name = as_seed(typed, language), spelt.setdefault(name.casefold(), name)
        except ClusterLabError as error:
            raise ClusterLabError(f"Line {number} of {path}: ", *error.parts) from error
        if seeds.setdefault(word, name) != name:
            raise ClusterLabError(
                f"Line {number} of {path} gives “{typed}” a second theme. It is already in "
                f"“{seeds[word]}”; keep one of the two lines."
            )
    if not seeds:
        raise ClusterLabError(f"{path} has no seeds. Write lines such as `nuclear,Arms race`.")
    return seeds


def _is_title(cells: list[str]) -> bool:
    """Whether a first line is a single cell of several words, or one that speaks of seeds."""
    return not any(cells[1:]) and (" " in cells[0] or cells[0].lower() in _SEEDS | _THEMES)


def named_list(given: str, language: str) -> tuple[str, list[str]]:
    """The name and the words of a built-in list, a file, or words with commas between them."""
    if (name := given.lower()) in built_in_lists():
        return name, read_words(resource(f"groups/{name}.txt"), "en")
    if os.path.isfile(given) or re.search(r"[/\\]|\.(txt|csv|tsv|xlsx)$", given, re.I):
        return printable(Path(given).stem), read_words(Path(given).expanduser(), language)
    words = distinct_words(filter(str.strip, given.split(",")), language)
    if not words:
        raise ClusterLabError(f"“{given}” has no words. Write words with commas between them.")
    name = ", ".join(words)
    return f"{name} (the word)" if name in built_in_lists() else name, words


def category_key(name: str) -> str:
    """A category's name without differences of case, Unicode form or a closing stop."""
    return " ".join(unicodedata.normalize("NFKC", cleaned(name)).casefold().split()).rstrip(". ")
