"""The description of search, profiles and contrasts, with the arguments of their commands."""

from argparse import ArgumentParser
from typing import TYPE_CHECKING

from clusterlab.analyses.description import Analysis, Question, Stage, add_cite, add_selection
from clusterlab.analyses.usage.comparison import KINDS
from clusterlab.analyses.usage.replies import ORDERS
from clusterlab.calls import deferred
from clusterlab.project.settings import Settings

if TYPE_CHECKING:
    from clusterlab.analyses.usage import (
        answers,
        charts,
        documents,
        highlights,
        keyword_chart,
        methods,
        profile,
        rates,
        reader,
        search,
    )
else:
    (
        answers,
        charts,
        documents,
        highlights,
        keyword_chart,
        methods,
        profile,
        rates,
        reader,
        search,
    ) = deferred(
        __package__,
        "answers",
        "charts",
        "documents",
        "highlights",
        "keyword_chart",
        "methods",
        "profile",
        "rates",
        "reader",
        "search",
    )

__all__ = [
    "USAGE",
    "answers",
    "charts",
    "documents",
    "highlights",
    "keyword_chart",
    "profile",
    "rates",
    "reader",
    "search",
]


def _query_arguments(command: ArgumentParser) -> None:
    add = command.add_argument
    add(
        "query",
        metavar="QUERY",
        help="* is any letters; | or OR separates alternatives, also within round brackets",
    )
    add("--exact", action="store_true", help="only whole words, with the accents as typed")
    add_selection(command, "--in", "within")


def _search_arguments(command: ArgumentParser) -> None:
    _query_arguments(command)
    add = command.add_argument
    add("--near", default="", metavar="QUERY", help="only with this in the sentence")
    add("--reach", type=int, default=0, metavar="N", help="and at most N words away")
    add("--sort", default="date", choices=ORDERS, help="l1 is the word to the left")
    add_cite(command)
    counts = command.add_mutually_exclusive_group()
    counts.add_argument("--forms", action="store_true", help="count the hits by the form found")
    counts.add_argument(
        "--per",
        action="append",
        metavar="FIELD",
        help="count the hits by slice, year, decade, theme or any field, or by two: year,country",
    )


def _documents_arguments(command: ArgumentParser) -> None:
    add = command.add_argument
    add(
        "--count",
        nargs="+",
        action="extend",
        default=[],
        metavar="QUERY",
        help="add a column of hits for each query",
    )
    add("--exact", action="store_true", help="only whole words, with the accents as typed")
    add_selection(command, "--in", "within")


def _describe_arguments(command: ArgumentParser) -> None:
    _query_arguments(command)
    command.add_argument(
        "--by",
        default="slice",
        metavar="FIELD",
        help="year, theme or any field, in place of the slices",
    )


def _contrast_arguments(command: ArgumentParser) -> None:
    for side in "ab":
        add_selection(command, f"--{side}", side, required=True)
    command.add_argument("--words", metavar="FILE", help="only these words, however rare")
    command.add_argument(
        "--within",
        action="append",
        default=[],
        metavar="FIELD",
        help="compare only documents with the same value of this field, or the same slice, decade "
        "or year; give several with commas",
    )
    command.add_argument("--kind", choices=KINDS, help="only words of this kind")


USAGE = Analysis(
    name="usage",
    needs=Stage.WORDS,
    settings=Settings,
    item_methods=methods.item_methods,
    questions=(
        Question(
            "search",
            "print every hit of a word or a phrase",
            _search_arguments,
            answers.search_command,
        ),
        Question(
            "documents",
            "print a row for each document, with its fields, its themes and counts of queries",
            _documents_arguments,
            answers.documents_command,
        ),
        Question(
            "describe",
            "print the words that describe a name, and those near it",
            _describe_arguments,
            answers.describe_command,
        ),
        Question(
            "contrast",
            "print how two selections differ in their words",
            _contrast_arguments,
            answers.contrast_command,
        ),
    ),
)
