"""The Corpus of Historical American English: text and `wlp` files of every release, and CCOHA."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby

from clusterlab.corpus.documents import Sentence, Text
from clusterlab.corpus.limits import SENTENCE_TOKENS
from clusterlab.corpus.sources import Source
from clusterlab.corpus.tagsets import universal
from clusterlab.errors import ClusterLabError

ID = "textID"
"""The metadata field that holds a text's number, named as in COHA's table of sources."""

_GENRES = "fic|mag|news|nf|acad|tvm"
_ONE_TEXT = re.compile(rf"(?:wlp_|text_)?({_GENRES})_([12]\d{{3}})_(\d+)", re.I)
_ONE_DECADE = re.compile(rf"(?:text|wlp)_({_GENRES})_([12]\d\d0)s?", re.I)
_HEADER = re.compile(r"(?:@@|##)(\d+)")
_STARTS_WITH_HEADER = re.compile(rb"\s*(?:txt\s+)?(?:\d+\t){0,2}(?:@@|##)\d+\s")
_REDACTED = re.compile(rb"(?:@\s+){10}")
_MARKUP = re.compile(r"</?[A-Za-z]\w{0,8}/?>|q!")
_ENTITY = re.compile(r"&#?\w+;")
_CLOSERS = ('"', "'", ")", "”")

Token = tuple[str, str]
"""A word and its CLAWS tag, which is empty in a text file."""


def is_coha(source: Source) -> bool:
    """Whether a `.txt` file is one of COHA's, by its first lines and its name."""
    head = source.head()
    if _STARTS_WITH_HEADER.match(head):
        return True
    named = _ONE_TEXT.fullmatch(source.path.stem) or _ONE_DECADE.fullmatch(source.path.stem)
    return bool(named and (_is_tagged(head) or _REDACTED.search(head)))


def refuse_database(source: Source) -> None:
    """Raise if a file is from COHA's database download, which has numbers in place of words."""
    lines = [line for line in source.head().splitlines()[:-1] if line.strip()][:200]
    numbers = sum(bool(re.fullmatch(rb"\d+\t\d+\t\d+\s*", line)) for line in lines)
    lexicon = "lexicon" in source.path.stem.lower() and b"wordid" in b"".join(lines[:3]).lower()
    if lexicon or numbers > max(1, 0.8 * len(lines)):
        raise ClusterLabError(
            "It is in COHA's database format, which has numbers for words. Download the format "
            "“word/lemma/PoS” (wlp) or “text” instead."
        )


def _is_tagged(head: bytes) -> bool:
    """Whether most of a file's first lines have columns of word, lemma and tag."""
    lines = [line for line in head.splitlines()[:200] if line.strip()]
    return 2 * sum(line.count(b"\t") >= 2 for line in lines) >= len(lines) > 0


def read(source: Source) -> Iterator[Text]:
    """Yield each text of a COHA file, without its redactions and markup."""
    tagged = _is_tagged(source.head())
    tokens = (
        _tagged_tokens(source.lines("cp1252"))
        if tagged
        else _untagged_tokens(source.text("cp1252"))
    )
    single = _ONE_TEXT.fullmatch(source.path.stem)
    decade = _ONE_DECADE.fullmatch(source.path.stem)
    name = single or decade
    fields = {"genre": name[1].lower()} if name else {}
    date = single[2] if single else f"{decade[2]}s" if decade else None
    number = ""

    def text_id(token: Token) -> str:
        nonlocal number
        if token[0][:2] in ("@@", "##") and (header := _HEADER.fullmatch(token[0])):
            if single and header[1] != single[3]:
                source.note(f"Its header has the id {header[1]}; the one in its name is used.")
            number = header[1]
        return single[3] if single else number

    for found, group in groupby(_without_stray_line(tokens), text_id):
        described = {**fields, ID: found} if found else fields
        yield Text(_sentences(group, tagged), "" if single else found, described, date, "file name")


def _without_stray_line(tokens: Iterator[Token]) -> Iterator[Token]:
    """The tokens without the stray *txt* with which some COHA files start."""
    first = next(tokens, None)
    return chain([first] if first and first[0] != "txt" else [], tokens)


def _untagged_tokens(pieces: Iterable[str]) -> Iterator[Token]:
    """Yield the words of an untagged COHA text with empty tags, and `<p>` for each line end."""
    rest = ""
    for piece in chain(pieces, ["\n"]):
        text = rest + re.sub(r"(?m)^txt$", "", piece.replace("\0", ""))
        words = text.replace("\n", " <p> ").split()
        rest = words.pop() if text and not text[-1].isspace() else ""
        for word in words:
            yield word, ""


def _tagged_tokens(lines: Iterable[str]) -> Iterator[Token]:
    """Yield the word and tag of each line of a tagged COHA file, past up to two columns of ids."""
    ids = None
    text_number = ""
    for line in lines:
        cells = line.replace("\0", "").split("\t")
        if len(cells) == 1 or not any(cells):
            if _HEADER.fullmatch(cells[0].strip()) or _MARKUP.fullmatch(cells[0].strip()):
                yield cells[0].strip(), ""
            continue
        if cells[:2] in ([ID, "wordID"], [ID, "ID"]):
            continue
        width = len(line.rstrip("\t \0").split("\t"))
        leading = sum(map(str.isdigit, cells[:2])) if cells[0].isdigit() else 0
        if ids is None and cells[leading][:1].isalpha() and width >= leading + 3:
            ids = leading
        at = min(leading, max(0, width - 3)) if ids is None else ids
        if ids is None and _HEADER.fullmatch(cells[min(leading, len(cells) - 1)]):
            at = leading
        word, _, tag = [*cells[at:], "", "", ""][:3]
        if at == 2 and cells[0] != text_number and not _HEADER.fullmatch(word):
            # With two id columns the first is the text's, and a header row may be missing.
            yield f"@@{cells[0]}", ""
        text_number = cells[0]
        yield word.strip(), tag.strip()


def _sentences(tokens: Iterable[Token], tagged: bool) -> Iterator[Sentence]:
    """Group tokens into sentences, which end at a stop, a paragraph mark or a redacted stretch."""
    forms: list[str] = []
    tags: list[str] = []
    ended = False
    for word, tag in chain(tokens, [("@", "")]):
        gap = not word[:1].isalpha() and (
            not word.strip("@") or _MARKUP.fullmatch(word) or _HEADER.fullmatch(word)
        )
        if not word or word == "q!":
            continue
        if forms and (gap or len(forms) == SENTENCE_TOKENS or (ended and word not in _CLOSERS)):
            yield Sentence(forms, tags if tagged else None)
            forms, tags, ended = [], [], False
        if not gap:
            forms.append(html.unescape(word) if "&" in word and _ENTITY.search(word) else word)
            tags.append(universal(tag))
            ended = ended or word in (".", "!", "?")
