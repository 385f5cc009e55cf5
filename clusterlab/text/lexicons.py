"""Words by category: the user's files, the General Inquirer, and the built-in categories."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from importlib.metadata import distribution
from itertools import islice
from pathlib import Path

from clusterlab.corpus.rows import cell_text, sheets
from clusterlab.corpus.sources import Source
from clusterlab.errors import ClusterLabError
from clusterlab.text.lists import category_key, list_rows, named_list
from clusterlab.text.tokeniser import as_word

Lexicon = dict[str, list[str]]

_INQUIRER_NOTES = ("Entry", "Source", "Othtags", "Defined")
_INQUIRER_NAMES = {"Positiv": "Positive", "Negativ": "Negative"}


def built_in() -> Lexicon:
    """Return the words of each built-in category.

    Positive and negative are VADER's (Hutto and Gilbert 2014). The others are model-labelled.
    """
    path = distribution("vaderSentiment").locate_file("vaderSentiment/vader_lexicon.txt")
    lines = Path(str(path)).read_text(encoding="utf-8").splitlines()
    ratings = {cells[0]: float(cells[1]) for line in lines if len(cells := line.split("\t")) > 1}
    return {
        "positive": sorted(word for word, rating in ratings.items() if rating >= 0.5),
        "negative": sorted(word for word, rating in ratings.items() if rating <= -0.5),
        **{name: named_list(name, "en")[1] for name in ("appearance", "competence")},
    }


def read_lexicon(path: Path, language: str) -> Lexicon:
    """Read a lexicon file into the words of each category.

    Words that the file lists as being in no category come under the empty name.
    """
    if path.suffix.lower() == ".xls":
        lexicon = _from_inquirer(_read_xls(path))
    else:
        head = [cells for _, cells in islice(list_rows(path, header=True), 5)]
        if head and _is_inquirer(head[0]):
            lexicon = _from_inquirer(row for _, row in _read_table(path))
        elif any({"word", "category"} <= set(map(str.lower, cells)) for cells in head):
            lexicon = _from_pairs(_by_column_name(_read_table(path)), path, language)
        else:
            lexicon = _from_pairs(list(list_rows(path)), path, language)
    if not any(lexicon):
        raise ClusterLabError(f"The lexicon {path} is empty. Write lines such as `happy,joy`.")
    return {category: sorted(set(words)) for category, words in sorted(lexicon.items())}


def _read_table(path: Path) -> list[tuple[int, dict[str, str]]]:
    """Read a table file as numbered rows of cells by column name. A lost row is an error."""
    with path.open("rb") as file:
        source = Source(path.name, file)
        rows = [row for sheet in sheets(source, of_words=True) for row in sheet.rows]
    if skipped := [problem.problem for problem in source.problems if problem.lost]:
        raise ClusterLabError(f"The lexicon {path} cannot be read whole. {skipped[0]}")
    return rows


def _by_column_name(table: list[tuple[int, dict[str, str]]]) -> list[tuple[int, list[str]]]:
    """Reduce each numbered row to its word and category cells.

    If there is one other column and it holds only 0 and 1, that becomes a third cell.
    """
    rows = [(number, {name.lower(): cell for name, cell in row.items()}) for number, row in table]
    others = [name for _, row in rows[:1] for name in row if name not in ("word", "category")]
    is_flag = len(others) == 1 and all(row.get(others[0]) in ("0", "1") for _, row in rows)
    names = ["word", "category", *others] if is_flag else ["word", "category"]
    return [(number, [row[name] for name in names if row.get(name)]) for number, row in rows]


def _from_pairs(rows: list[tuple[int, list[str]]], path: Path, language: str) -> Lexicon:
    """Build a lexicon from numbered rows of `word,category`.

    As in the NRC Emotion Lexicon, a third cell of 0 says that the word is not in the category.
    """
    lexicon: Lexicon = {}
    spelt: dict[str, str] = {}
    numeric = [
        cells
        for _, cells in rows
        if cells[1:] and all(re.fullmatch(r"-?\d*[.,]?\d+", c) for c in cells[1:])
    ]
    if 2 * len(numeric) > len(rows) and (
        len({tuple(c[1:]) for c in numeric}) > 20 or any("." in c[1] or c[2:] for c in numeric)
    ):
        raise ClusterLabError(
            f"The lexicon {path} gives its words numbers, not categories. Turn those into names, "
            "such as high and low, and write lines such as `happy,high`."
        )
    # The NRC files open with a few paragraphs about themselves.
    start = next((i for i, (_, row) in enumerate(rows[:100]) if row[2:] in (["0"], ["1"])), 0)
    for number, cells in rows[start:]:
        if len(cells) < 2:
            raise ClusterLabError(
                f"Line {number} of {path} has no category. Write lines such as `happy,joy`."
            )
        scored = len(cells) == 3 and re.fullmatch(r"[\d.]+", cells[2])
        categories = cells[1:] if not scored else [cells[1] if cells[2].strip("0.") else ""]
        for category in categories:
            name = spelt.setdefault(
                category_key(category), unicodedata.normalize("NFKC", category).rstrip(". ")
            )
            lexicon.setdefault(name, []).append(as_word(cells[0], language))
    return lexicon


def _is_inquirer(header: list[str]) -> bool:
    """Whether these column names are those of the General Inquirer's spreadsheet."""
    return header[:1] == ["Entry"] and ("Source" in header or "Positiv" in header)


def _from_inquirer(rows: Iterable[Mapping[str, str]]) -> Lexicon:
    """Build a lexicon from the General Inquirer's rows, which have a column for each category.

    A word is in every category that any of its senses is in.
    """
    lexicon: Lexicon = {"": []}
    for row in rows:
        # The augmented spreadsheet has a row of totals, with no entry.
        if entry := row["Entry"].split("#")[0].strip():
            lexicon[""].append(word := as_word(entry, "en"))
            for column, cell in row.items():
                if cell and column not in _INQUIRER_NOTES:
                    lexicon.setdefault(_INQUIRER_NAMES.get(column, column), []).append(word)
    return lexicon


def _read_xls(path: Path) -> list[dict[str, str]]:
    """Read the General Inquirer's `.xls` file as rows of cells by column name."""
    import xlrd

    try:
        sheet = xlrd.open_workbook(path).sheet_by_index(0)
    except Exception as error:
        raise ClusterLabError(f"The lexicon {path} cannot be read: {error}") from error
    # Excel has turned the words TRUE and FALSE into truth values.
    cells = [
        [cell_text(bool(c.value) if c.ctype == xlrd.XL_CELL_BOOLEAN else c.value) for c in row]
        for row in sheet.get_rows()
    ]
    if not cells or not _is_inquirer(cells[0]):
        raise ClusterLabError(
            f"{path} is not the General Inquirer's spreadsheet, whose first columns are Entry and "
            "Source. Save any other lexicon as XLSX or CSV."
        )
    return [dict(zip(cells[0], row, strict=True)) for row in cells[1:]]
