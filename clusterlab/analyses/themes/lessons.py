"""Gathers what the user has taught, and ties it to the present passages and found themes."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from clusterlab.analyses.themes.passages import Passages
from clusterlab.analyses.themes.teaching import Lesson, is_supported
from clusterlab.errors import ClusterLabError, counted, listed
from clusterlab.project.choices import Corrections, ThemeMark
from clusterlab.project.texts import Texts, stored_running_text
from clusterlab.text.arrays import Array
from clusterlab.text.matching import matches, occurrences

MOST_THEMES = 100
_SAME_PASSAGE, _SAME_THEME = 0.45, 0.4
"""The shares of their words by which a changed passage, and a theme found anew, are recognised."""


def gather(
    texts: Texts,
    passages: Passages,
    points: Array,
    found_words: Sequence[Sequence[str]],
    corrections: Corrections,
    examples_field: str | None,
) -> list[Lesson]:
    """A lesson for each theme that the user has named. `found_words` are the found themes'."""
    lessons: dict[str, Lesson] = {}

    def lesson(name: str) -> Lesson:
        return lessons.setdefault(name.casefold(), Lesson(name))

    values = example_values(texts, examples_field) if examples_field else []
    for example, document in enumerate(passages.documents.tolist() if values else ()):
        if values[document]:
            lesson(values[document]).examples.append(example)
    for edit in corrections.theme_edits:
        own = lesson(edit.name)
        own.hidden = edit.hidden
        for words in edit.found:
            shared = [len(set(words) & set(other)) / max(1, len(words)) for other in found_words]
            if max(shared) >= _SAME_THEME:
                own.found = list(dict.fromkeys([*own.found, int(np.argmax(shared))]))
            else:
                own.seeds += words[:5]
                own.notes.append("It was not found again, so its first words serve as its seeds.")
    for seed, name in corrections.theme_seeds.items():
        lesson(name).seeds.append(seed)
    lost: dict[str, int] = {}
    for mark, passage in zip(
        corrections.theme_marks, locate(texts, passages, corrections.theme_marks), strict=True
    ):
        own = lesson(mark.theme)
        if passage is None:
            lost[own.name] = lost.get(own.name, 0) + 1
        else:
            (own.checks if mark.check else own.marks)[passage] = mark.belongs
    for own in lessons.values():
        _weigh_seeds(own, texts, passages, points)
        if own.name in lost:
            own.notes.append(
                f"{counted(lost[own.name], 'mark')} cannot be used, because the passage is no "
                "longer in the corpus. Every mark is kept, and the table of marks has its text."
            )
    return list(lessons.values())


def example_values(texts: Texts, field: str) -> list[str]:
    """Each document's value of the field that names themes. Too many or none is an error."""
    values = [" ".join(value.split()) for value in texts.values(field)]
    if not 0 < (number := len({value.casefold() for value in values} - {""})) <= MOST_THEMES:
        raise ClusterLabError(
            f"The field “{field}” has {counted(number, 'value')}, and examples of themes need 1 to "
            f"{MOST_THEMES}. Choose a column that names a theme for some of the documents."
        )
    return values


def locate(texts: Texts, passages: Passages, marks: Sequence[ThemeMark]) -> list[int | None]:
    """The index of each mark's passage, or None if the corpus has none that is like it now."""
    documents = (
        {one["document"]: number for number, one in enumerate(texts.documents)} if marks else {}
    )

    bounds = passages.bounds.tobytes()

    def text(passage: int) -> str:
        return texts.running.line(*passages.bounds[passage : passage + 2].tolist())

    def find(mark: ThemeMark) -> int | None:
        document = documents.get(mark.document, -1)
        own = range(*np.searchsorted(passages.documents, [document, document + 1]).tolist())
        if 0 < mark.passage <= len(own) and mark.text in ("", text(own[mark.passage - 1])):
            return own[mark.passage - 1]
        # A document that is named by its row gets another name when the table is sorted or grows.
        if mark.text and re.search(r" row \d+$", mark.document):
            same = _passages_by_text(texts.folder, bounds).get(hash(mark.text), [])
            if same := [one for one in same if one in own] or same:
                return same[0]
        wanted = _word_pairs(mark.text)
        shared = [len(wanted & _word_pairs(text(passage))) / max(1, len(wanted)) for passage in own]
        return own[int(np.argmax(shared))] if max(shared, default=0) >= _SAME_PASSAGE else None

    return list(map(find, marks))


@lru_cache(maxsize=1)
def _passages_by_text(text: Path, bounds: bytes) -> dict[int, list[int]]:
    """The passages of a stored running text by the hash of their text. `bounds` are int64."""
    running, found = stored_running_text(text), defaultdict(list)
    for passage, (start, end) in enumerate(pairwise(np.frombuffer(bounds, np.int64).tolist())):
        found[hash(running.line(start, end))].append(passage)
    return found


@lru_cache(maxsize=20_000)
def _word_pairs(text: str) -> frozenset[int]:
    words = re.findall(r"\w+", text.casefold())
    return frozenset(map(hash, pairwise(words)))


@lru_cache(maxsize=512)
def _hits(text: Path, seed: str, word: str | None, language: str) -> Array:
    """The token positions of a seed in the stored running text, or those of the `word` that it is."""
    running = stored_running_text(text)
    if word and word in running.rows:
        return occurrences(running, word).starts
    return matches(running, seed.replace("_", " "), language).starts


def _weigh_seeds(lesson: Lesson, texts: Texts, passages: Passages, points: Array) -> None:
    """Set a lesson's evidence from its seeds, and note those that are missing or too rare."""
    number = len(passages.sizes)
    counts: dict[str, Array] = {}
    for seed in lesson.seeds:
        # A word with several spellings is found in all of them.
        word = texts.spellings.get(seed, seed if seed in texts.spellings.values() else None)
        try:
            hits = _hits(texts.folder, seed, word, texts.language)
            counts[seed] = np.bincount(passages.at(hits), minlength=number)
        except ClusterLabError as error:
            lesson.notes.append(f"The seed “{seed}” cannot be searched for. {error.note}")
    if counts:
        lesson.evidence = _evidence(counts)
    if missing := [seed.replace("_", " ") for seed, own in counts.items() if not own.any()]:
        lesson.notes.append(f"These seeds are not in the corpus: {listed(missing)}.")
    evidence = np.zeros(number) if lesson.evidence is None else lesson.evidence
    if not (lesson.found or lesson.members or is_supported(evidence, points)):
        lesson.notes.append(_why_unsupported(lesson, int(np.count_nonzero(evidence))))


def _why_unsupported(lesson: Lesson, holding: int) -> str:
    """The note on a theme that has no examples, and whose seeds are in only `holding` passages."""
    if not lesson.seeds:
        return "It has no seeds and no examples, so it is empty. Its marks are kept."
    if not holding:
        return "The corpus hardly supports this theme. No passage has its seeds, so it is empty."
    return (
        f"The corpus hardly supports this theme. Its seeds are in {counted(holding, 'passage')}, "
        "too few or too unlike to make a subject, so it has no others."
    )


def _evidence(counts: Mapping[str, Array]) -> Array:
    """Each passage's weight as an instance of a theme. Rare seeds, and several, count for more."""
    total = sum(
        np.log1p(own) * np.log(1 + len(own) / max(1, int(np.count_nonzero(own))))
        for own in counts.values()
    )
    return np.asarray(total, np.float32) ** 2
