"""Puts the words of a page in reading order, from their places on it.

The order in which they are stored is kept, unless it goes to and fro between columns of prose.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

_LEAST_ROWS = 3
"""The fewest lines that make a column."""
_LEAST_WORDS = 3
"""The fewest words in the usual line of a column of prose."""
_SLACK = 2.0
"""How far apart, in points, lines that start at one margin may start."""


class Box(NamedTuple):
    """Some words of one line, and their place in points from the top left of the page."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    order: int
    """Its place in the stored order."""

    @property
    def height(self) -> float:
        """The height of its type."""
        return self.bottom - self.top

    def is_level_with(self, other: "Box") -> bool:
        """Whether the two could be on one line."""
        shared = min(self.bottom, other.bottom) - max(self.top, other.top)
        return shared > 0.5 * min(self.height, other.height)


Row = list[Box]


def text_in_order(words: Sequence[Box]) -> str:
    """The text of a page, with an empty line wherever its lines are set apart."""
    if not words:
        return ""
    phrases = _phrases(_with_initials(words))
    rows = _rows(phrases)
    head, foot = _set_apart(rows)
    body = [phrase for row in rows[head:foot] for phrase in row]
    lines = _in_columns(body, len(rows))
    if lines is None:
        lines = _stored_lines(sorted(body, key=lambda phrase: phrase.order))
    return _text([*rows[:head], *lines, *rows[foot:]])


def _with_initials(words: Sequence[Box]) -> list[Box]:
    """The words, with each drop cap put before the first line beside it, on a line of its own."""
    usual, found = median(word.height for word in words), {word.order: word for word in words}
    for cap in words:
        letters = cap.text.lstrip("\"'“‘«„")
        if len(letters) != 1 or not letters.isupper() or cap.height < 1.7 * usual:
            continue
        beside = [
            word
            for word in words
            if word.height < cap.height / 1.5
            and word.is_level_with(cap)
            and cap.left < word.left < cap.right + 1.5 * usual
        ]
        if beside:
            first = _rows(beside)[0][0]
            found[first.order] = first._replace(text=f"\n{cap.text}\n{first.text}")
            del found[cap.order]
    return list(found.values())


def _stored_lines(boxes: Iterable[Box]) -> list[Row]:
    """Boxes in their given order, with a new line wherever the next is not level."""
    lines: list[Row] = []
    for box in boxes:
        if lines and box.is_level_with(lines[-1][-1]):
            lines[-1].append(box)
        else:
            lines.append([box])
    return lines


def _phrases(words: Sequence[Box]) -> list[Box]:
    """Runs of words that are no further apart than a space."""
    lines = _stored_lines(words)
    space = median([b.left - a.right for line in lines for a, b in pairwise(line)] or [0])
    phrases = []
    for first, *rest in lines:
        phrases.append(first)
        for word in rest:
            last = phrases[-1]
            gap = max(word.left - last.right, last.left - word.right)
            if gap > max(0.5 * word.height, min(1.8 * space, word.height)):
                phrases.append(word)
            else:
                left, right = min(last.left, word.left), max(last.right, word.right)
                phrases[-1] = last._replace(text=f"{last.text} {word.text}", left=left, right=right)
    return phrases


def _rows(boxes: Iterable[Box]) -> list[Row]:
    """Boxes in rows from the top, each from the left."""
    rows: list[Row] = []
    for box in sorted(boxes, key=lambda box: box.top + box.bottom):
        if rows and box.is_level_with(rows[-1][0]):
            rows[-1].append(box)
        else:
            rows.append([box])
    return [sorted(row, key=lambda box: box.left) for row in rows]


def _gaps(rows: Sequence[Row]) -> list[bool]:
    """For each row but the last, whether the next is further below it than is usual."""
    steps = [below[0].bottom - above[0].bottom for above, below in pairwise(rows)]
    forward = sorted(step for step in steps if step > 0) or [0]
    usual = forward[(len(forward) - 1) // 2]
    return [
        step > min(1.5 * max(usual, row[0].height), 3 * row[0].height)
        for step, row in zip(steps, rows, strict=False)
    ]


def _set_apart(rows: Sequence[Row]) -> tuple[int, int]:
    """The range of rows between those that stand apart at the head and at the foot of the page."""
    breaks = [index for index, gap in enumerate(_gaps(rows), 1) if gap]
    head = min((index for index in breaks if index <= 2), default=0)
    return head, max((index for index in breaks if index >= len(rows) - 2), default=len(rows))


def _in_columns(phrases: Sequence[Box], page_rows: int) -> list[Row] | None:
    """The lines column by column, or None if there are no columns that are stored row by row."""
    rows = _rows(phrases)
    for margin in _margins(phrases):
        lines: list[Row] = []
        found = False
        for band in _bands(rows, margin):
            boxes = [box for row in band for box in row]
            left = [box for box in boxes if box.left < margin]
            right = [box for box in boxes if box.left >= margin]
            is_long = len(band) >= min(6, page_rows / 3)
            if is_long and _is_row_by_row(boxes, margin) and _are_columns(left, right, margin):
                found = True
                for side in (left, right):
                    lines += _in_columns(side, page_rows) or _rows(side)
            else:
                lines += band
        if found:
            return lines
    return None


def _margins(phrases: Sequence[Box]) -> list[float]:
    """The places, from the left, just before which several lines of a column could start."""
    starts = sorted(phrase.left for phrase in phrases)
    margins: list[float] = []
    for start in starts:
        aligned = bisect_right(starts, start + _SLACK) - bisect_left(starts, start)
        if aligned >= _LEAST_ROWS - 1 and start > max([starts[0], *margins]) + 3 * _SLACK:
            margins.append(start - _SLACK)
    return margins


def _bands(rows: Sequence[Row], margin: float) -> list[list[Row]]:
    """Runs of rows, parted by the rows that cross a margin, as a title across the page does."""
    bands: list[list[Row]] = [[]]
    for row in rows:
        if any(box.left < margin < box.right for box in row):
            bands += [[row], []]
        else:
            bands[-1].append(row)
    return [band for band in bands if band]


def _is_row_by_row(boxes: Sequence[Box], margin: float) -> bool:
    """Whether the stored order crosses a margin more often than it would column by column."""
    sides = [box.left < margin for box in sorted(boxes, key=lambda box: box.order)]
    return sum(a != b for a, b in pairwise(sides)) >= max(_LEAST_ROWS, len(_rows(boxes)) / 2)


def _are_columns(left: Sequence[Box], right: Sequence[Box], margin: float) -> bool:
    """Whether both sides of a margin are prose that runs from line to line, as a table's do not."""
    first, second = _rows(left), _rows(right)
    aligned = sum(row[0].left < margin + 3 * _SLACK for row in second)
    punctuated = any(re.search(r"[.,;?!]( |$)|\w-$", box.text) for box in (*left, *right))
    return 2 * aligned > len(second) and punctuated and _is_prose(first) and _is_prose(second)


def _is_prose(rows: Sequence[Row]) -> bool:
    """Whether most lines have several words, and many go on with a sentence from the line above."""
    lines = [" ".join(box.text for box in row).strip() for row in rows]
    if len(lines) < _LEAST_ROWS - 1:
        return False
    words = median(sum(any(map(str.isalpha, word)) for word in line.split()) for line in lines)
    run_on = sum(line[0].islower() for line in lines[1:])
    return words >= _LEAST_WORDS and 3 * run_on >= len(lines) - 1


def _text(lines: Sequence[Row]) -> str:
    """Lines as text. One that ends in a hyphen is never parted from the next."""
    parts = []
    for line, gap in zip(lines, [*_gaps(lines), False], strict=True):
        text = " ".join(box.text for box in line)
        parts.append(text + ("\n" if gap and not text.endswith("-") else ""))
    return "\n".join(parts)
