"""One file as CoNLL-U with a tagger's parts of speech, for `clusterlab tag`."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from clusterlab.corpus.documents import Listing, Problem, Text
from clusterlab.corpus.formats import READERS, conllu, read_source
from clusterlab.corpus.line_ends import has_undecided_break, resolve_breaks
from clusterlab.corpus.sources import Source
from clusterlab.corpus.tagsets import UPOS
from clusterlab.errors import ClusterLabError
from clusterlab.pipeline.batches import word_counts_in
from clusterlab.pipeline.inputs import reading_of
from clusterlab.pipeline.tags import choose_tagger
from clusterlab.progress import Event, Listener
from clusterlab.project.settings import Settings
from clusterlab.text import taggers
from clusterlab.text.arrays import Array
from clusterlab.text.tagging import capitals_of, tag_sentences
from clusterlab.text.tokens import Tokens
from clusterlab.text.writer import TokenWriter


def tagged_lines(path: Path, settings: Settings, notify: Listener) -> Iterator[str]:
    """Tag a file, and yield it as lines of CoNLL-U. A CoNLL-U file keeps its comments, tokens and other columns."""
    if not path.is_file():
        raise ClusterLabError(f"“{path}” is not a file. Give the path of one file to tag.")
    problems: list[Problem] = []
    tagged: list[bool] = []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, path.open("rb") as file:
        source = Source(path.name, file, reading_of(settings), True, problems)
        writer = TokenWriter(Path(folder), settings.language)

        def take(_: Source, item: Text | Listing) -> None:
            if isinstance(item, Text):
                tagged.append(writer.add(item.content).tagged)

        read_source(source, take)
        writer.close()
        tokens = Tokens.load(Path(folder))
        whole = resolve_breaks(
            list(filter(has_undecided_break, tokens.forms)), word_counts_in([Path(folder)])
        )
        tokens = replace(tokens, forms=[whole.get(form, form) for form in tokens.forms])
        broken = [problem.problem for problem in problems if problem.lost]
        if broken or not len(tokens.ids):
            raise ClusterLabError(f"{path}: {broken[0] if broken else 'No text was found in it.'}")
        for problem in problems:
            notify(Event("warning", f"{problem.file}: {problem.problem}"))
        tags = iter(_tags(tokens, settings, all(tagged), notify).tolist())
        if READERS.get(path.suffix.lower()) == "conllu":
            yield from _retagged(source, tags)
        else:
            yield from _new_lines(tokens, tags)


def _tags(tokens: Tokens, settings: Settings, tagged: bool, notify: Listener) -> Array:
    own = tagged and settings.tagger == "corpus"
    choice, note = choose_tagger(settings, None, own)
    notify(Event("note", note))
    if own:
        return tokens.tags
    return tag_sentences(
        tokens,
        np.arange(len(tokens.sentences) - 1),
        taggers.load(choice),
        capitals_of(tokens),
        lambda fraction: notify(Event("progress", "Tagging", fraction)),
    )


def _retagged(source: Source, tags: Iterator[int]) -> Iterator[str]:
    for block in conllu.blocks(source.lines()):
        for row in block.words:
            row[3:6] = UPOS[next(tags)], "_", "_"
        yield from (*block.comments, *("\t".join(row) for row in block.rows), "")


def _new_lines(tokens: Tokens, tags: Iterator[int]) -> Iterator[str]:
    firsts = set(tokens.documents.tolist())
    for number in range(len(tokens.sentences) - 1):
        start, end = tokens.sentences[number : number + 2].tolist()
        if number in firsts:
            yield "# newdoc"
        yield from (f"# sent_id = {number + 1}", f"# text = {tokens.text(start, end)}")
        glued = [*tokens.glued[start + 1 : end].tolist(), 0]
        for place, form in enumerate(tokens.sentence(number)):
            misc = "SpaceAfter=No" if glued[place] else "_"
            yield "\t".join([str(place + 1), form, "_", UPOS[next(tags)], *"_____", misc])
        yield ""
