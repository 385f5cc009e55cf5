"""Runs a tagger over the sentences of a slice, or over a sample that covers every word."""

from itertools import chain
from pathlib import Path

import numpy as np

from clusterlab.corpus.tagsets import TAG_CODES
from clusterlab.progress import Progress
from clusterlab.text.arrays import Array, load_array, offsets, ranges
from clusterlab.text.memo import Memo
from clusterlab.text.taggers import Capitals, Tagger
from clusterlab.text.tokeniser import folded
from clusterlab.text.tokens import Tokens
from clusterlab.text.training import TrainingText

SAMPLED_OCCURRENCES = 11
"""How often a sample shows each word. Odd, so that a vote between two tags has a winner."""

_LONGEST_SENTENCE = 150  # a neural tagger's memory grows with the sentence
_BATCH = 500


def capitals_of(tokens: Tokens) -> dict[str, tuple[int, int]]:
    """Count for each word how often it is capitalised in mid-sentence, and how often it is not."""
    counts = np.bincount(tokens.ids[tokens.follows_a_word()], minlength=len(tokens.forms))
    capitals: dict[str, tuple[int, int]] = {}
    for form, count in zip(tokens.forms, counts.tolist(), strict=True):
        if count and form[:1].isalpha():
            word = folded(form).lower()
            upper, lower = capitals.get(word, (0, 0))
            capitals[word] = (upper + count, lower) if form[0].isupper() else (upper, lower + count)
    return capitals


def covering_sample(text: TrainingText, min_count: int) -> Array:
    """Sentences in which each frequent word is seen `SAMPLED_OCCURRENCES` times, or every time it occurs.

    They are each word's first occurrences in one random order of the sentences, so they are a
    fair sample of that word's uses. The order is fixed: no seed changes which words are chosen.
    """
    order = np.random.default_rng(0).permutation(len(text.sentences) - 1)
    missing = np.where(text.counts >= min_count, SAMPLED_OCCURRENCES, 0)
    chosen = [order[:0]]
    for start in range(0, len(order), 20_000):
        block = order[start : start + 20_000]
        first, end = text.sentences[block], text.sentences[block + 1]
        words, sentences = text.ids[ranges(first, end)], np.repeat(block, end - first)
        wanted = missing[words] > 0
        words, sentences = words[wanted], sentences[wanted]
        by_word = np.argsort(words, kind="stable")
        seen = np.bincount(words, minlength=len(missing))
        earlier = np.arange(len(words)) - offsets(seen)[words[by_word]]
        chosen.append(sentences[by_word][earlier < missing[words[by_word]]])
        missing -= seen
    return np.unique(np.concatenate(chosen))


def tag_sentences(
    tokens: Tokens,
    sentences: Array,
    tagger: Tagger,
    capitals: Capitals,
    progress: Progress = lambda _: None,
) -> Array:
    """Tag the sentences with these numbers, and return a tag code for each of their tokens."""
    forms: Memo[int, str] = Memo(lambda number: folded(tokens.forms[number]))
    code_of: Memo[str, int] = Memo(lambda tag: TAG_CODES.get(tag, TAG_CODES["X"]))
    firsts, ends = tokens.sentences[sentences].tolist(), tokens.sentences[sentences + 1].tolist()
    stretches = [
        (start, min(end, start + _LONGEST_SENTENCE))
        for first, end in zip(firsts, ends, strict=True)
        for start in range(first, end, _LONGEST_SENTENCE)
    ]
    codes = bytearray()
    for at in range(0, len(stretches), _BATCH):
        batch = [
            list(map(forms.__getitem__, tokens.ids[a:b].tolist()))
            for a, b in stretches[at : at + _BATCH]
        ]
        tagged = tagger(batch, capitals)
        assert list(map(len, tagged)) == list(map(len, batch))
        codes.extend(map(code_of.__getitem__, chain.from_iterable(tagged)))
        progress((at + len(batch)) / len(stretches))
    return np.array(codes, np.uint8)


def known_tags(written: Tokens, parts: list[Path] | None) -> Array:
    """Each token's tag, or 0 if its sentence was not tagged. Without parts, the corpus's own."""
    tags = written.tags if parts is None else np.zeros(len(written.ids), np.uint8)
    for part in parts or ():
        sentences = load_array(part, "sentences")
        places = ranges(written.sentences[sentences], written.sentences[sentences + 1])
        tags[places] = load_array(part, "tags")
    return tags
