"""The methods of searches, descriptions and comparisons, as far as the user's items rest on them.

An item's call is known by its arguments: `searches` with `per` for rates and with `by` for a
profile, and `a` and `b` for a comparison.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from clusterlab.analyses.themes.selection import named_themes, selection_in_words
from clusterlab.analyses.themes.stored import themes_of
from clusterlab.analyses.usage.relations import FARTHEST
from clusterlab.analyses.usage.replies import Search
from clusterlab.analyses.usage.sides import compared
from clusterlab.calls import Call
from clusterlab.corpus.columns import normalised
from clusterlab.corpus.groups import Grouping, value_key
from clusterlab.errors import listed
from clusterlab.output.section import Section
from clusterlab.project.results import Results
from clusterlab.statistics.significance import ALPHA

_Arguments = Sequence[Mapping[str, Any]]
_MOST_LISTED = 250
_NAMING_FIELDS = ("a", "b", "within", "per", "by", "second", "searches")
"""The arguments that can hold a field's name or a selection."""


def item_methods(results: Results, calls: Sequence[Call[Any]]) -> list[Section]:
    """A section with only methods for each thing that these calls use, in the order of the work."""
    arguments: _Arguments = [call.kwargs for call in calls]
    paragraphs = {
        "Groups": _groups(results, arguments),
        "Searches": _searches(results, arguments),
        "Descriptions": _descriptions(results, arguments),
        "Comparisons": _comparisons(results, arguments),
    }
    return [
        Section(title, methods=text, prominence=8)
        for title, sentences in paragraphs.items()
        if (text := " ".join(sentences))
    ]


def _conditions(value: object) -> Iterator[str]:
    """The names of fields and the conditions that an argument holds."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Search):
        yield from value.within
    elif isinstance(value, list | tuple):
        for one in value:
            yield from _conditions(one)


def _groups(results: Results, arguments: _Arguments) -> Iterator[str]:
    """The definition of each saved selection and field of groups that the items or the run use."""
    settings = results.settings
    used = [
        text for own in arguments for name in _NAMING_FIELDS for text in _conditions(own.get(name))
    ]
    named = {value_key(part) for text in used for part in (text, *re.split(r"[,|]", text))}
    for name, conditions in results.folder.corrections().selections.items():
        if value_key(name) in named:
            used += conditions
            yield f"“{name}” stands for {selection_in_words(results, conditions)}."
    used += [*settings.filters, settings.slice_by.partition("column:")[2]]
    fields = {normalised(re.split(r"!?=", text)[0]) for text in used}
    for name, grouping in results.groups.items():
        if normalised(name) in fields:
            yield f"We grouped the documents by {grouping.source} to make the field “{name}”:"
            yield f"{_members(grouping)}. Any other document is in no group."


def _members(grouping: Grouping) -> str:
    members: dict[str, list[str]] = {}
    for value, group in grouping.groups.items():
        members.setdefault(group, []).append(value)
    return "; ".join(f"{group} ({listed(own, _MOST_LISTED)})" for group, own in members.items())


def _in_words(results: Results, search: Search) -> str:
    """A query as it was typed, with the conditions that its hits had to meet."""
    reach = f"within {search.reach} words of" if search.reach else "in a sentence with"
    conditions = [
        "as whole words with these accents" if search.exact else "",
        f"only as “{search.form}”" if search.form else "",
        f"{reach} “{search.near}”" if search.near else "",
        f"with the word “{search.related[1]}”" if search.related else "",
        f"in {selection_in_words(results, search.within)}" if search.within else "",
    ]
    limits = ", ".join(filter(None, conditions))
    return f"“{search.query}”" + f" ({limits})" * bool(limits)


def _searches(results: Results, arguments: _Arguments) -> Iterator[str]:
    searches: list[Search] = [one for own in arguments for one in own.get("searches", ())]
    searches += [Search(one) for own in arguments for one in own.get("queries", ())]
    if not searches:
        return
    queries = dict.fromkeys(_in_words(results, one) for one in searches)
    yield f"We searched for {listed(queries, _MOST_LISTED)}."
    signs = {"*": "* stands for any letters", "|": "| separates alternatives"}
    if used := [text for sign, text in signs.items() if any(sign in s.query for s in searches)]:
        yield f"In a query, {' and '.join(used)}."
    if all(one.exact for one in searches):
        yield "Case was ignored."
    else:
        yield "Case and accents were ignored, and a word was also found inside a hyphenated one."
    if any("searches" in own and "per" in own for own in arguments):
        yield (
            "Rates are hits per million words of the text that was searched. Their 95% intervals "
            "are exact Poisson intervals, widened for the dispersion between documents (after Korn "
            "and Graubard 1998)."
        )


def _descriptions(results: Results, arguments: _Arguments) -> Iterator[str]:
    if not any("searches" in own and "by" in own for own in arguments):
        return
    yield (
        "An adjective was taken to describe a name if it stood before it, or followed it after a "
        "verb such as “is”. These relations were found by rules on the part-of-speech tags, and not "
        "by a parser."
    )
    if results.settings.language == "en":
        yield "Adjectives of what belongs to a name, such as its policy, were counted apart."
    yield (
        f"Words near a hit are those in its sentence, at most {FARTHEST} tokens away, and were "
        "ranked by logDice (Rychlý 2008)."
    )


def _comparisons(results: Results, arguments: _Arguments) -> Iterator[str]:
    if not (own := [one for one in arguments if "a" in one and "b" in one]):
        return
    asked = dict.fromkeys(tuple(tuple(one.get(n, ())) for n in ("a", "b", "within")) for one in own)
    comparisons = [compared(results, *one).comparison for one in asked]
    for one in comparisons:
        a, b = (
            f"{selection_in_words(results, side.conditions)} ({side.size})"
            for side in (one.a, one.b)
        )
        within = f", within each value of {one.fields}" if one.within else ""
        yield f"We compared {a} with {b}{within}. {one.omissions}".strip()
    sides = [side.conditions for one in comparisons for side in (one.a, one.b)]
    if numbers := sorted({n for side in sides for n in named_themes(results, side) or ()}):
        labels = themes_of(results).labels
        names = "; ".join(f"{number}, “{labels[number]}”" for number in numbers)
        yield f"The passages were those of the theme{'s' * (len(numbers) > 1)} {names}."
    stratified = any(one.within for one in comparisons)
    if stratified:
        yield (
            "Within a field, its values had Mantel–Haenszel weights, so that both sides had the same "
            "mix of them."
        )
    lists = {one.get("which", "keywords") for one in own}
    if lists - {"usage"}:
        yield (
            "A keyword's strength is the ratio of its rates on the two sides. Their difference was "
            f"tested{', within any such field,' * stratified} by Welch's test with a sandwich "
            "variance and by a score test, and the larger p-value was taken."
        )
    if "usage" in lists:
        yield (
            "A change of usage is the cosine distance between a word's mean contexts on the two "
            "sides, made of count vectors for the ten words on either hand (after Khodak et al. "
            "2018, and Rodriguez, Spirling and Stewart 2023), less what chance gives to words of "
            "its frequency. It was tested by the ANOVA-type test of Brunner, Dette and Munk (1997)."
        )
    yield (
        "Documents were the units of the tests, and near copies counted as one. Where there were "
        f"enough documents for a test, words were kept at a false discovery rate of {ALPHA:.0%} "
        "(Benjamini and Hochberg 1995)."
    )
