"""The parses that a CoNLL-U file already has."""

from collections.abc import Iterable, Sequence

from clusterlab.errors import ClusterLabError, Setting
from clusterlab.text.parsers.labels import harmonised, penn_tag
from clusterlab.text.parsers.parse import ROOT, Parse, Span, Word

Row = Sequence[str]

_PARSER = Setting("parser")
_REMEDY = ("Mend it, or use ", _PARSER, " stanza or ", _PARSER, " spacy to parse the text afresh.")


def parse_of(sentences: Iterable[Sequence[Row]]) -> Parse:
    """Build one document's parse from its sentences' CoNLL-U rows, rebuilding the text from forms."""
    parts: list[str] = []
    labelled, length = [], 0
    for number, rows in enumerate(sentences, 1):
        if words := _words([row for row in rows if row[0].isdigit()], number):
            text, spans = _text_and_spans(rows, length)
            labelled.append((spans, harmonised(words)))
            parts.append(text)
            length += len(text)
    return Parse.of("".join(parts).rstrip(), labelled)


def _words(rows: Sequence[Row], number: int) -> list[Word]:
    """Turn the CoNLL-U rows of sentence `number` into words. A faulty parse is an error."""
    places = {"0": ROOT} | {row[0]: place for place, row in enumerate(rows)}
    where = f"Sentence {number} of the CoNLL-U (“{' '.join(row[1] for row in rows[:6])} …”)"
    words = []
    for key, form, lemma, universal, own, features, head, relation, *_ in rows:
        if head not in places or relation == "_":
            raise ClusterLabError(
                f"{where} has no head and relation for “{form}” in columns 7 and 8. ", *_REMEDY
            )
        tag = penn_tag(form, universal, own, features)
        parent = ROOT if head == key else places[head]
        words.append(Word((form if lemma == "_" else lemma).lower(), tag, parent, relation))
    verbs = [row for row, word in zip(rows, words, strict=True) if word.tag.startswith("V")]
    if verbs and all(row[2] == "_" for row in rows):
        raise ClusterLabError(f"{where} has no lemma for “{verbs[0][1]}” in column 3. ", *_REMEDY)
    if not _is_tree([word.head for word in words]):
        raise ClusterLabError(f"{where} has heads that lead round in a circle. ", *_REMEDY)
    return words


def _is_tree(heads: Sequence[int]) -> bool:
    """Whether following the heads from every token leads to the root, with no cycle."""
    rooted = {ROOT}
    for start in range(len(heads)):
        path, token = set(), start
        while token not in rooted:
            if token in path:
                return False
            path.add(token)
            token = heads[token]
        rooted |= path
    return True


def _text_and_spans(rows: Sequence[Row], offset: int) -> tuple[str, list[Span]]:
    """Rebuild a CoNLL-U sentence's text, and return it with its words' spans from `offset` on."""
    text, spans, covered = "", [], 0
    for place, row in enumerate(rows):
        first, _, last = row[0].partition("-")
        if not first.isdigit() or int(first) <= covered:
            continue
        start = offset + len(text)
        forms = [row[1]]
        if last:
            covered = int(last)
            inside = (part for part in rows[place + 1 :] if part[0].isdigit())
            forms = [part[1] for part in inside if int(part[0]) <= covered]
        for form in forms:
            if "".join(forms) == row[1]:
                spans.append((start, start + len(form)))
                start += len(form)
            else:
                spans.append((start, start + len(row[1])))
        text += row[1] + _space_after(row[9])
    return text, spans


def _space_after(miscellany: str) -> str:
    """Return the white space after a token, as its CoNLL-U MISC column gives it."""
    notes = dict(note.partition("=")[::2] for note in miscellany.split("|"))
    if breaks := notes.get("SpacesAfter", "").count("\\n"):
        return "\n" * breaks
    return "" if notes.get("SpaceAfter") == "No" else " "
