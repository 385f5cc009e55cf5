"""Plain text in which each word carries its tag: `word_TAG` or `word/tag`."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from clusterlab.corpus.documents import Sentence, Text
from clusterlab.corpus.limits import SENTENCE_TOKENS
from clusterlab.corpus.sources import Source
from clusterlab.corpus.tagsets import looks_like_tag, universal


def separator(source: Source) -> str:
    """The sign between words and tags in a file (`_` or `/`), or "" if its words are not tagged."""
    start = source.head()[:4000].decode("latin-1")
    for sign in (sign for sign in "_/" if start.count(sign) > 2):
        tokens = [one for one in start.split() if one[0].isalpha()]
        tags = sum(sign in one and looks_like_tag(one.rpartition(sign)[2]) for one in tokens)
        if tags > max(2, 0.7 * len(tokens)):
            return sign
    return ""


def read(source: Source) -> Iterator[Text]:
    """Yield a file of `word_TAG` or `word/tag` tokens as one document."""
    yield Text(sentences_of(source.lines(), separator(source)))


def sentences_of(lines: Iterable[str], sign: str) -> Iterator[Sentence]:
    """Yield the sentences in lines of words joined to tags by `sign`. A stop or blank line ends one."""
    forms: list[str] = []
    tags: list[str] = []
    for line in chain(lines, [""]):
        for token in re.sub(r"</?\w+>|\^", " ", line).split() or [""]:
            form, _, tag = token.rpartition(sign) if sign in token[1:] else (token, "", "")
            if form:
                forms.append(form)
                tags.append(universal(tag))
            if forms and (form in ("", ".", "!", "?") or len(forms) == SENTENCE_TOKENS):
                yield Sentence(forms, tags)
                forms, tags = [], []
