"""Marks as tables: for a spreadsheet, back from one, and two coders' side by side."""

from collections.abc import Iterator
from pathlib import Path

from clusterlab.analyses.themes.columns import AgreementRow, MarkRow
from clusterlab.analyses.themes.editing import with_marks
from clusterlab.analyses.themes.lessons import locate
from clusterlab.analyses.themes.stored import has_themes, themes_of
from clusterlab.corpus.rows import sheets
from clusterlab.corpus.sources import opened
from clusterlab.errors import ClusterLabError, counted
from clusterlab.project.choices import Edit, ThemeMark
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of

_VERDICTS = dict.fromkeys(("yes", "y", "true", "1", "x", "belongs"), True)
_VERDICTS |= dict.fromkeys(("no", "n", "false", "0", "does not"), False)
_NEEDED = ("theme", "document", "belongs")
_Judgments = dict[tuple[str, bool], dict[int, bool]]
"""For a theme's name and whether they are checks: whether each passage belongs."""


def mark_row(mark: ThemeMark, note: str = "") -> MarkRow:
    """A mark as a row of the table that can be imported again."""
    return MarkRow(
        theme=mark.theme,
        document=mark.document,
        passage=mark.passage,
        belongs="yes" if mark.belongs else "no",
        use="check" if mark.check else "teach",
        text=mark.text,
        note=note,
    )


def mark_rows(results: Results) -> list[MarkRow]:
    """All saved marks, with a note on each whose passage is lost."""
    marks = results.folder.corrections().theme_marks
    if not has_themes(results):
        return [mark_row(mark) for mark in marks]
    places = locate(texts_of(results), themes_of(results).passages, marks)
    lost = "Lost: the corpus no longer has this passage."
    return [mark_row(mark, lost * (at is None)) for mark, at in zip(marks, places, strict=True)]


def _unguarded(cell: str) -> str:
    """A cell without the apostrophe that an export puts before what looks like a formula."""
    return cell.removeprefix("'") if cell[1:2] in ("=", "+", "-", "@") else cell


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    with opened(path, "file of marks") as source:
        rows = [pair for sheet in sheets(source) for pair in sheet.rows]
    for number, row in rows:
        yield (
            number,
            {name.strip().casefold(): _unguarded(cell.strip()) for name, cell in row.items()},
        )


def _read(results: Results, path: Path) -> tuple[_Judgments, int]:
    """The judgments in a file, and the number of its rows without one. A bad row is an error."""
    marks, blank = {}, 0
    for line, row in _rows(path):
        if missing := [name for name in _NEEDED if name not in row]:
            raise ClusterLabError(
                f"{path} has no column “{missing[0]}”. Marks need the columns theme, document, "
                "passage and belongs, as an export of them has."
            )
        verdict, use = row["belongs"].casefold(), row.get("use", "").casefold()
        number = row.get("passage", "").removesuffix(".0") or "0"
        if not verdict or row.get("note", "").startswith("Lost:"):
            blank += 1
            continue
        for wrong, remedy in (
            (verdict not in _VERDICTS, f"has “{row['belongs']}” under belongs. Write yes or no"),
            (not row["theme"], "names no theme. Write its name"),
            (not number.isdecimal(), f"has “{number}” under passage. Write its number"),
            (use not in ("", "teach", "check"), f"has “{use}” under use. Write teach or check"),
        ):
            if wrong:
                raise ClusterLabError(f"Line {line} of {path} {remedy}. Nothing was changed.")
        where = row["theme"], row["document"], int(number), " ".join(row.get("text", "").split())
        marks[line] = ThemeMark(*where, _VERDICTS[verdict], use == "check")
    if not marks:
        raise ClusterLabError(f"{path} has no marks. Write yes or no in the column belongs.")
    found: _Judgments = {}
    places = locate(texts_of(results), themes_of(results).passages, list(marks.values()))
    for (line, mark), at in zip(marks.items(), places, strict=True):
        if at is None:
            raise ClusterLabError(
                f"Line {line} of {path} is of a passage that “{mark.document}” does not have in this "
                "corpus. Correct the line or remove it. Nothing was changed."
            )
        if (
            found.setdefault((mark.theme, mark.check), {}).setdefault(at, mark.belongs)
            != mark.belongs
        ):
            raise ClusterLabError(
                f"Line {line} of {path} contradicts an earlier line on the same passage and theme. "
                "Keep one of the two. Nothing was changed."
            )
    return found, blank


def imported(results: Results, path: str) -> Edit:
    """Add the marks of a CSV or Excel file. They replace saved ones of the same passage and theme."""
    judgments, blank = _read(results, Path(path))
    before = after = results.folder.corrections()
    for (name, check), verdicts in judgments.items():
        after = with_marks(results, after, name, verdicts, check)
    said = f"Imported {counted(sum(map(len, judgments.values())), 'mark')}."
    passed = f" {counted(blank, 'row')} without a judgment or a passage: left out." * bool(blank)
    return Edit(before, after, said + passed)


def agreement(results: Results, first: str, second: str) -> list[AgreementRow]:
    """How far two coders' files agree, for each theme of which both have judged passages."""
    from sklearn.metrics import cohen_kappa_score

    coders: list[dict[str, dict[int, bool]]] = [{}, {}]
    names: dict[str, str] = {}
    for coder, path in zip(coders, (first, second), strict=True):
        for (name, _), verdicts in _read(results, Path(path))[0].items():
            coder.setdefault(name.casefold(), {}).update(verdicts)
            names.setdefault(name.casefold(), name)
    rows = []
    for key, name in names.items():
        one, other = (coder.get(key, {}) for coder in coders)
        if pairs := [(one[at], other[at]) for at in one if at in other]:
            varied = len({verdict for pair in pairs for verdict in pair}) > 1
            rows.append(
                AgreementRow(
                    label=name,
                    passages=len(pairs),
                    agreement=sum(a == b for a, b in pairs) / len(pairs),
                    kappa=float(cohen_kappa_score(*zip(*pairs, strict=True))) if varied else None,
                    only_first=pairs.count((True, False)),
                    only_second=pairs.count((False, True)),
                )
            )
    if not rows:
        raise ClusterLabError("The two files judge no passage for the same theme.")
    return rows
