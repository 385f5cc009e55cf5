"""What a web page's CSS says about an element, as far as plain selectors say it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import tinycss2
from lxml import etree

_PROPERTIES = ("display", "visibility", "vertical-align", "float")
_PLAIN_SELECTOR = re.compile(r"\w*[.#][\w-]+")


class Styles:
    """The rules for `.class`, `tag.class` and `#id` that hide, raise or float text."""

    def __init__(self, sheets: Iterable[str]) -> None:
        self._rules: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._shown: set[str] = set()
        for sheet in sheets:
            for rule in tinycss2.parse_stylesheet(sheet):
                if rule.type == "qualified-rule":
                    self._add(rule, always=True)
                elif rule.type == "at-rule" and rule.lower_at_keyword == "media" and rule.content:
                    for inner in tinycss2.parse_rule_list(rule.content):
                        if inner.type == "qualified-rule":
                            self._add(inner, always=False)

    def _add(self, rule: Any, always: bool) -> None:
        """Keep a plain rule. Of any other, keep which classes and ids it may show again."""
        values = _declared(rule.content)
        for selector in map(
            str.strip, tinycss2.serialize(rule.prelude).split(",") if values else ()
        ):
            if always and _PLAIN_SELECTOR.fullmatch(selector):
                self._rules[selector].update(values)
            elif values.get("display", "none") != "none":
                self._shown.update(re.findall(r"[.#][\w-]+(?=\S*$)", selector))

    def of(self, element: etree._Element) -> dict[str, str]:
        """An element's own values, by property. What some rule may show is not taken as hidden."""
        names = [f".{name}" for name in element.get("class", "").split()]
        names.append(f"#{element.get('id')}")
        values: dict[str, str] = {}
        for name in names:
            values |= self._rules.get(name, {}) | self._rules.get(element.tag + name, {})
        if self._shown.intersection(names):
            values.pop("display", None)
        style = element.get("style", "").lower()
        return values | _declared(style) if any(one in style for one in _PROPERTIES) else values


def _declared(block: Any) -> dict[str, str]:
    """The values that a block of declarations gives to the properties that matter for text."""
    return {
        one.lower_name: tinycss2.serialize(one.value).strip().lower()
        for one in tinycss2.parse_declaration_list(block)
        if one.type == "declaration" and one.lower_name in _PROPERTIES
    }
