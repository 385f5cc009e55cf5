"""The job that puts all slices into one text, with the evidence of their tags and layout."""

from collections import Counter
from pathlib import Path
from typing import Generic, TypedDict, TypeVar

import numpy as np

from clusterlab.corpus.tagsets import ADJ, PROPN, TAG_CODES, UPOS
from clusterlab.progress import Progress
from clusterlab.text.arrays import Array, GrowingArray, load_array, save_arrays, save_json
from clusterlab.text.pages import Pages
from clusterlab.text.running_text import search_key
from clusterlab.text.tagging import known_tags
from clusterlab.text.tokeniser import folded
from clusterlab.text.tokens import Tokens
from clusterlab.text.training import TrainingText
from clusterlab.text.written_forms import written_forms

Location = TypeVar("Location")
"""A stored result: its entry in the store, or inside the job its folder."""


class Piece(TypedDict, Generic[Location]):
    """One slice, before any thinning."""

    tokens: Location
    text: Location
    documents: list[tuple[Location, int]]
    """Each document's batch and its number there, for the line breaks and the pages."""
    tagged: Location
    """The tokens that were tagged: the same, unless the slice was thinned."""
    tags: list[Location] | None


def make_running_text(
    folder: Path, progress: Progress, pieces: list[Piece[Path]], language: str
) -> None:
    """Job: write a `RunningText`, one slice at a time, its `Pages`, and how the corpus writes each word."""
    kinds = {"ids": np.int32, "spacing": np.uint8, "tags": np.uint8}
    kinds |= dict.fromkeys(("sentences", "starts", "sizes"), np.int64)
    arrays = {name: GrowingArray(folder, name, kind) for name, kind in kinds.items()}
    numbers: dict[tuple[str, str], int] = {}
    counts: Counter[int] = Counter()
    votes: dict[str, Array] = {}
    written: dict[str, dict[str, float]] = {}
    pages = Pages()
    for done, piece in enumerate(pieces):
        tokens, text = Tokens.load(piece["tokens"]), TrainingText.load(piece["text"])
        pairs, local = _forms_with_words(tokens, text)
        renumbered = np.array([numbers.setdefault(pair, len(numbers)) for pair in pairs], np.int32)
        seen = np.bincount(local, minlength=len(pairs))
        counts.update(dict(zip(renumbered.tolist(), seen.tolist(), strict=True)))
        tags = _tags(piece, tokens, language == "en")
        tallies = _tag_counts(text.ids, tags[text.positions], len(text.vocabulary))
        for word, tally in zip(text.vocabulary, tallies, strict=True):
            votes[word] = votes.get(word, 0) + tally
        for word, form, weight in written_forms(tokens, text, language):
            forms = written.setdefault(word, {})
            forms[form] = forms.get(form, 0) + weight

        offset = arrays["ids"].length
        _add_pages(pages, piece, tokens, offset)
        arrays["sentences"].extend(tokens.sentences[:-1] + offset)
        arrays["starts"].extend(tokens.sentences[tokens.documents[:-1]] + offset)
        arrays["sizes"].extend(text.document_words())
        arrays["ids"].extend(renumbered[local])
        arrays["spacing"].extend(_spacing(piece, tokens))
        arrays["tags"].extend(tags)
        progress((done + 1) / len(pieces))
    for name in ("sentences", "starts"):
        arrays[name].extend([arrays["ids"].length])
    for array in arrays.values():
        array.close()
    pages.save(folder)

    keys = [search_key(form, language) for form, _ in numbers]
    ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
    rows = {word: row for row, word in enumerate(votes)}
    usual = {word: max(forms, key=forms.__getitem__) for word, forms in written.items()}
    save_json(folder, "forms", [form for form, _ in numbers])
    save_json(folder, "keys", list(ranks))
    save_json(folder, "words", list(rows))
    save_json(folder, "written", {word: form for word, form in usual.items() if form != word})
    save_arrays(
        folder,
        key_of=np.array([ranks[key] for key in keys], np.int32),
        word_of=np.array([rows.get(word, -1) for _, word in numbers], np.int32),
        kinds=np.array([tally.argmax() for tally in votes.values()], np.uint8),
        form_counts=np.array([counts[number] for number in range(len(numbers))], np.int64),
    )


def _forms_with_words(tokens: Tokens, text: TrainingText) -> tuple[list[tuple[str, str]], Array]:
    """Each pair of a form and the word that it stands for, and each token's place among them."""
    word_at = np.full(len(tokens.ids), -1, np.int32)
    word_at[text.positions] = text.ids
    usual = np.full(len(tokens.forms), -1, np.int32)
    usual[tokens.ids] = word_at
    odd, size = np.flatnonzero(word_at != usual[tokens.ids]), len(text.vocabulary) + 1
    codes = tokens.ids[odd].astype(np.int64) * size + word_at[odd] + 1
    others, which = np.unique(codes, return_inverse=True)
    local = np.array(tokens.ids)
    local[odd] = len(tokens.forms) + which

    words = ["", *text.vocabulary]
    pairs = [(form, words[row + 1]) for form, row in zip(tokens.forms, usual.tolist(), strict=True)]
    pairs += [(tokens.forms[code // size], words[code % size]) for code in others.tolist()]
    return pairs, local


def _spacing(piece: Piece[Path], tokens: Tokens) -> Array:
    """Without its batches, a slice has its spaces but not its line breaks."""
    batches = {
        batch: [load_array(batch, name) for name in ("spacing", "sentences", "documents")]
        for batch in {batch for batch, _ in piece["documents"]}
    }
    spans = []
    for batch, number in piece["documents"]:
        spacing, sentences, documents = batches[batch]
        spans.append(spacing[sentences[documents[number]] : sentences[documents[number + 1]]])
    return np.concatenate(spans) if spans else tokens.glued


def _add_pages(pages: Pages, piece: Piece[Path], tokens: Tokens, offset: int) -> None:
    """Add the pages of a slice that starts at `offset`.

    They come from its batches, since equal texts share their tokens however their pages are numbered.
    """
    paged = {
        batch: (own, load_array(batch, "sentences")[load_array(batch, "documents")].tolist())
        for batch in {batch for batch, _ in piece["documents"]}
        if (own := Pages.load(batch)).starts
    }
    starts = (tokens.sentences[tokens.documents] + offset).tolist()
    for (batch, number), start in zip(piece["documents"], starts, strict=False):
        if batch in paged:
            own, bounds = paged[batch]
            pages.add_from(own, bounds[number], bounds[number + 1], start)


def _tag_counts(ids: Array, tags: Array, size: int) -> Array:
    """How often each form or word has each tag. Untagged tokens do not count."""
    codes = ids[tags > 0].astype(np.int64) * len(UPOS) + tags[tags > 0]
    return np.bincount(codes, minlength=size * len(UPOS)).reshape(size, len(UPOS))


def _tags(piece: Piece[Path], tokens: Tokens, english: bool) -> Array:
    """A tag for every token that one can be found for."""
    tagged = Tokens.load(piece["tagged"])
    known = known_tags(tagged, piece["tags"])
    usual = _tag_counts(tagged.ids, known, len(tokens.forms)).argmax(axis=1).astype(np.uint8)
    tags: Array = usual[tokens.ids]
    if piece["tagged"] == piece["tokens"]:
        tags = np.where(known > 0, known, tags)

    unknown = (tags == 0) | (tags == TAG_CODES["X"])
    if english and (unknown.any() or piece["tags"] is not None):
        from clusterlab.text.taggers import usual_tags

        guessed = usual_tags([folded(form).lower() for form in tokens.forms])
        guess = np.array([TAG_CODES[tag] for tag in guessed], np.uint8)[tokens.ids]
        capital = np.array([form[:1].isupper() for form in tokens.forms])[tokens.ids]
        guess[(tags == 0) & capital & tokens.follows_a_word()] = PROPN
        # A corpus that tags its names and adjectives has said that this is neither.
        unknown &= (tags == 0) | ((guess != PROPN) & (guess != ADJ))
        tags[unknown] = guess[unknown]
        if piece["tags"] is not None:
            # Taggers differ on *Communist* in *Communist China*. Treebanks call it an adjective.
            tags[:-1][(tags[:-1] == PROPN) & (tags[1:] == PROPN) & (guess[:-1] == ADJ)] = ADJ
    return tags
