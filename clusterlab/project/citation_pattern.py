"""A pattern such as `{speaker}, {title} ({date})`, and what it gives when fields are missing.

What stands in braces is only ever looked up as a name, and a field's value is never read as a pattern.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from clusterlab.errors import ClusterLabError

EXAMPLE = "{author}, {title} ({date})"
_LONGEST = 300
_BRACKETS = {"(": ")", "[": "]"}
_PAIRS = _BRACKETS | dict(zip("“„‘«<\"'*", "”“’»>\"'*", strict=True))
# A full stop after a short word, as in "vol. 3", ends an abbreviation and not a part.
_SEPARATOR = r"\s*(?:[,;:|]|\s[-–—/]\s|(?:(?<!\w)|(?<=\w{5}))\.(?!\w)|\.$)\s*"
_TOKEN = re.compile(rf"\{{(?P<field>[^{{}}]*)\}}|(?P<separator>{_SEPARATOR})|.")


class CitationPreview(NamedTuple):
    """What a pattern makes of one quotation, for the window."""

    citation: str
    error: str
    """What is wrong with the pattern, if it gives no citation."""
    default: str
    """The pattern by which the document is cited unless the user sets one."""
    values: dict[str, str]
    """Each field that a pattern can name, with its value here."""


@dataclass(frozen=True)
class _Field:
    name: str


@dataclass(frozen=True)
class _Enclosed:
    """Parts between brackets or quotation marks."""

    opening: str
    parts: "list[_Part]"


@dataclass
class _Part:
    """Words and fields that stand or fall together, such as `vol. {volume}`."""

    separator: str
    """The punctuation before it."""
    items: list[str | _Field | _Enclosed]


@dataclass(frozen=True)
class CitationPattern:
    """A parsed pattern."""

    names: tuple[str, ...]
    """Of its fields, as they were typed."""
    _parts: list[_Part]

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a pattern. One with a stray brace, or without a field, is an error."""
        text = " ".join(text.split())
        tokens = list(_TOKEN.finditer(text))
        names = [token["field"].strip() for token in tokens if token["field"] is not None]
        faults = {
            f"is longer than {_LONGEST} characters": len(text) > _LONGEST,
            "has a brace without its partner": any(token[0] in ("{", "}") for token in tokens),
            "has braces without a name in them": not all(names),
            "names no field": not names,
        }
        if fault := next((fault for fault, holds in faults.items() if holds), ""):
            raise ClusterLabError(
                f"The citation pattern “{text[:_LONGEST]}” {fault}. Put the name of each field in "
                f"one pair of braces, as in {EXAMPLE}."
            )
        return cls(tuple(dict.fromkeys(names)), _parts(iter(tokens), ""))

    def with_page(self) -> Self:
        """The pattern with the page after its last part, and before any closing full stop."""
        end = len(self._parts) - (not self._parts[-1].items)
        page = _Part(", ", ["p. ", _Field("page")])
        return type(self)((*self.names, "page"), [*self._parts[:end], page, *self._parts[end:]])

    def filled(self, values: Mapping[str, str]) -> str:
        """The pattern with these values. An empty one takes its label and its punctuation with it."""
        return _joined(self._parts, values)


def _parts(tokens: Iterator[re.Match[str]], closing: str) -> list[_Part]:
    """The parts up to the mark `closing`, or to the end. Those in brackets are a part of their own."""
    parts = [_Part("", [])]
    for token in tokens:
        text, items = token[0], parts[-1].items
        before, after = token.string[: token.start()], token.string[token.end() :]
        if text == closing:
            break
        if token["field"] is not None:
            items.append(_Field(token["field"].strip()))
        elif token["separator"] or (text == " " and items and _is_bracketed(items[-1])):
            parts.append(_Part(text, []))
        elif text in _PAIRS and _PAIRS[text] in after and not before[-1:].isalnum():
            enclosed = _Enclosed(text, _parts(tokens, _PAIRS[text]))
            if text in _BRACKETS and items and before.endswith(" "):
                items[-1] = str(items[-1]).rstrip()
                parts.append(_Part(" ", [enclosed]))
            else:
                items.append(enclosed)
        elif items and isinstance(items[-1], str):
            items[-1] += text
        else:
            items.append(text)
    return parts


def _is_bracketed(item: str | _Field | _Enclosed) -> bool:
    return isinstance(item, _Enclosed) and item.opening in _BRACKETS


def _joined(parts: list[_Part], values: Mapping[str, str]) -> str:
    """The parts that have something to say, with one separator between each two."""
    text, passed = "", ""
    for part in parts:
        # The last part may be only the punctuation that ends the pattern.
        if not (own := _filled(part, values)) and part.items:
            passed = passed or part.separator
            continue
        separator = part.separator
        if separator.isspace() and own[:1] not in _BRACKETS:
            separator = passed or separator
        if text.endswith((".", "?", "!")):
            separator = separator.removeprefix(".")
        text, passed = text + separator + own if text else own, ""
    return text.strip()


def _filled(part: _Part, values: Mapping[str, str]) -> str:
    """A part's text, which is empty if it has fields and none of them has a value."""
    text, label, lacking, found = "", "", False, False
    for item in part.items:
        if isinstance(item, str):
            # What is glued to a missing field goes with it, as the ending of {session}th does.
            label = re.sub(r"^\S+", "", item) if lacking and not found else item
            continue
        if isinstance(item, _Field):
            value = values[item.name]
        elif value := _joined(item.parts, values):
            value = item.opening + value + _PAIRS[item.opening]
        if value:
            is_range = isinstance(item, _Field) and item.name.lower() == "page" and "–" in value
            text += (re.sub(r"\bp(?=\.\s?$)", "pp", label) if is_range else label) + value
        label, lacking, found = "", not value, found or bool(value)
    return (text + ("" if lacking else label)).strip()
