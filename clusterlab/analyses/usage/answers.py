"""Searches, profiles and contrasts as whole tables, for the command line, the API and saving."""

from argparse import Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from clusterlab.analyses.description import Answer
from clusterlab.analyses.themes.breakdown import two_fields
from clusterlab.analyses.usage import documents, rates, search
from clusterlab.analyses.usage.columns import BREAKDOWN, FORMS, RATES
from clusterlab.analyses.usage.comparison import KINDS, Overview
from clusterlab.analyses.usage.replies import Search
from clusterlab.errors import ClusterLabError, Setting
from clusterlab.project.results import Results
from clusterlab.text.lists import read_words


def hits(
    results: Results, wanted: Search, per: str | Sequence[str] | None = None, forms: bool = False
) -> Answer:
    """Every hit of a search; or their counts by one or two fields, `per`, or by the form found."""
    if per and forms:
        raise ClusterLabError("Give either per or forms.")
    parts: Iterable[pd.DataFrame]
    if per:
        first, second = two_fields(results, per)
        table = BREAKDOWN if second else RATES
        counts = table.frame(rates.rates(results, wanted, first, second))
        parts = [counts.rename(columns=rates.group_columns(table, first, second))]
    elif forms:
        parts = [pd.DataFrame(search.forms(results, wanted), columns=list(FORMS.columns))]
    else:
        parts = search.hit_tables(results, wanted)
    return Answer(parts, _no_hits_note(results, wanted))


def document_counts(
    results: Results, queries: Sequence[str] = (), within: Sequence[str] = (), exact: bool = False
) -> Answer:
    """A row for each document of a selection, with its fields, themes and the queries' hits."""
    searches = [Search(one, tuple(within), exact=exact) for one in dict.fromkeys(queries)]
    table = documents.document_table(results, searches, within)
    missed = [note for one in searches for note in _no_hits_note(results, one)]
    return Answer([table.frame], [*table.notes, *missed])


def description(results: Results, wanted: Search, by: str) -> Answer:
    """The table of the words that describe a query or are near it, by the field `by`."""
    from clusterlab.analyses.usage.profile import description_table

    table = description_table(results, wanted, by)
    return Answer([table], _no_hits_note(results, wanted), "No word is near it.")


def descriptions(results: Results, searches: Sequence[Search], by: str) -> Answer:
    """The `description` of several searches in one table, with a column for the query."""
    tables = ((one, part) for one in searches for part in description(results, one, by).parts)
    return Answer(part.assign(query=one.query) for one, part in tables)


def differences(
    results: Results,
    a: Sequence[str],
    b: Sequence[str],
    words: tuple[str, ...] | None = None,
    within: Sequence[str] = (),
    kind: str | None = None,
) -> Answer:
    """The table that contrasts two selections, for frequent words or those given, and warnings."""
    table, overview = _contrasted(results, a, b, words, within, kind)
    notes = overview.comparison.omissions, _with_remedy(overview, f"within={list(overview.remedy)}")
    return Answer([table], list(filter(None, notes)))


def _contrasted(
    results: Results,
    a: Sequence[str],
    b: Sequence[str],
    words: tuple[str, ...] | None,
    within: Sequence[str],
    kind: str | None,
) -> tuple[pd.DataFrame, Overview]:
    from clusterlab.analyses.usage.contrast import contrast, denominators, is_of_kind
    from clusterlab.analyses.usage.imbalance import imbalances
    from clusterlab.analyses.usage.sides import compared

    if kind and kind not in KINDS:
        raise ClusterLabError(f"“{kind}” is no kind of word. Choose one of: {', '.join(KINDS)}.")
    text = compared(results, tuple(a), tuple(b), within)
    table, caveat = contrast(results, text, words)
    if kind:
        table = table.loc[[is_of_kind(tag, kind) for tag in table["kind"]]].reset_index(drop=True)
    table = table.assign(**denominators(text.comparison))
    return table, Overview(text.comparison, caveat, imbalances(results, text))


def _with_remedy(overview: Overview, argument: str) -> str:
    """A comparison's warning, with the argument that would compare like with like, if one would."""
    remedy = f" To compare like with like, give {argument}." if overview.remedy else ""
    return overview.warning + remedy


def _no_hits_note(results: Results, wanted: Search) -> list[str]:
    """A note with advice if a search has no hits, and otherwise no note."""
    if len(search.found(results, wanted).starts):
        return []
    return [f"“{wanted.query}” has no hits here. {search.note_on(results, wanted)}"]


def _with_forms(answer: Answer, results: Results, wanted: Search) -> Answer:
    """The answer with a note on the forms that were found, if there is more than one."""
    if answer.notes or not (note := search.note_on(results, wanted)):
        return answer
    several = len(search.forms(results, wanted)) > 1 and not wanted.exact
    return answer._replace(notes=[note + " --exact finds only the form typed." * several])


def search_command(results: Results, options: Namespace) -> Answer:
    """The table and the notes that `clusterlab search` prints."""
    conditions = tuple(options.within), options.near, options.reach
    wanted = Search(options.query, *conditions, order=options.sort, exact=options.exact)
    return _with_forms(hits(results, wanted, options.per, options.forms), results, wanted)


def documents_command(results: Results, options: Namespace) -> Answer:
    """The table and the notes that `clusterlab documents` prints."""
    return document_counts(results, options.count, options.within, options.exact)


def describe_command(results: Results, options: Namespace) -> Answer:
    """The table and the notes that `clusterlab describe` prints."""
    wanted = Search(options.query, tuple(options.within), exact=options.exact)
    return _with_forms(description(results, wanted, options.by), results, wanted)


def contrast_command(results: Results, options: Namespace) -> Answer:
    """The table and the warnings that `clusterlab contrast` prints."""
    language = results.settings.language
    words = tuple(read_words(Path(options.words), language)) if options.words else None
    table, overview = _contrasted(
        results, options.a, options.b, words, options.within, options.kind
    )
    fields = ",".join(overview.remedy)
    warning = _with_remedy(overview, f'{Setting("within")} "{fields}"')
    notes = [overview.comparison.description, *[f"Warning: {warning}"] * bool(warning)]
    return Answer([table], notes, "No such word is frequent enough.")
