"""Subtitles and timed transcripts: SRT and WebVTT."""

import re
from collections.abc import Iterator
from html import unescape
from itertools import pairwise

import pysubs2

from clusterlab.corpus.documents import Text
from clusterlab.corpus.sources import Source
from clusterlab.errors import ClusterLabError

_VTT_CUE = re.compile(r"^.*-->.*(?:\n.+)*", re.M)
_INSIDE_CUE = re.compile(r"<\d[\d:.]+>|<rt>.*?</rt>")
_NO_TAG = re.compile(r"<(?!/?[a-zA-Z]| */? *[ibu] *>)|(?<=<)<")
"""A *less than* or a quotation mark, from which pysubs2 would drop all up to the next `>`."""
_SOUND = re.compile(r"^[- ]*\[[^\]\n]*\]", re.M)
_PAUSE = 2_000  # milliseconds


def read(source: Source) -> Iterator[Text]:
    """Yield what is said as one document, with a new paragraph after each pause."""
    events = _events("".join(source.text()))
    said = [unescape(event.plaintext) for event in events]
    source.left_out("sound label", (label for one in said for label in _SOUND.findall(one)))
    cues = [
        [line.split() for line in _SOUND.sub("", one).split("\n") if line.strip()] for one in said
    ]
    repeats = [0, *(_repeated(*pair) for pair in pairwise(cues))]
    words = [[word for line in cue for word in line] for cue in cues]
    # People repeat themselves too. Captions roll only if many repeat some words and then go on.
    rolling = sum(0 < number < len(cue) for number, cue in zip(repeats, words, strict=True))
    if rolling < max(len(cues) / 4, min(2, len(cues) - 1)):
        repeats = [0] * len(cues)
    parts, left_out, end = [], [], 0
    for event, cue, number in zip(events, words, repeats, strict=True):
        parts += ["\n\n" if event.start - end > _PAUSE else " ", " ".join(cue[number:])]
        left_out.append(" ".join(cue[:number]))
        end = event.end
    source.left_out("repeated caption", left_out)
    yield Text(["".join(parts).strip()])


def _events(text: str) -> list[pysubs2.SSAEvent]:
    """The cues of a file, whichever of the two formats it is in."""
    text = _NO_TAG.sub("&lt;", _INSIDE_CUE.sub("", text))
    kind = "srt" if re.search(r"\d,\d+ *-->", text) else "vtt"
    # pysubs2 takes all between two times for text, but for a last number. So VTT's cue ids and
    # comments go first, and a number follows each cue, lest one that was spoken be dropped.
    blocks = _VTT_CUE.findall(text) if kind == "vtt" else [text.rstrip()]
    numbered = "".join(f"{block}\n\n0\n" for block in blocks)
    events = pysubs2.SSAFile.from_string(numbered, format_=kind).events
    if not events:
        raise ClusterLabError(
            "It has no subtitles with times. If it holds text, save it as plain text (.txt)."
        )
    return events


def _repeated(previous: list[list[str]], cue: list[list[str]]) -> int:
    """How many words at a cue's start repeat the last lines of the cue before it."""
    words = [word for line in cue for word in line]
    for first in range(len(previous)):
        shown = [word for line in previous[first:] for word in line]
        if words[: len(shown)] == shown:
            return len(shown)
    return 0
