"""The description of themes, with the arguments of their commands."""

from argparse import ArgumentParser
from typing import TYPE_CHECKING

from clusterlab.analyses.description import Analysis, Question, Stage, add_cite, add_selection
from clusterlab.analyses.themes.columns import TABLES
from clusterlab.analyses.themes.outcome import Themes
from clusterlab.calls import deferred
from clusterlab.project.settings import Settings

if TYPE_CHECKING:
    from clusterlab.analyses.themes import (
        answers,
        charts,
        editing,
        jobs,
        maps,
        marks,
        queries,
        report,
        tables,
    )
else:
    answers, charts, editing, jobs, marks, maps, queries, report, tables = deferred(
        __package__,
        "answers",
        "charts",
        "editing",
        "jobs",
        "marks",
        "maps",
        "queries",
        "report",
        "tables",
    )

__all__ = ["THEMES", "answers", "charts", "editing", "maps", "marks", "queries"]


def _themes_arguments(command: ArgumentParser) -> None:
    command.add_argument(
        "--by",
        action="append",
        metavar="FIELD",
        help="slice (the default), year, decade or any field, or two: year,country",
    )
    add_selection(command, "--in", "within")


def _passages_arguments(command: ArgumentParser) -> None:
    command.add_argument("theme", metavar="THEME", help="its number, its label or a word of that")
    add_selection(command, "--in", "within")
    add_cite(command)


def _check_arguments(command: ArgumentParser) -> None:
    command.add_argument("theme", metavar="THEME", help="its number, its label or a word of that")
    command.add_argument("--size", type=int, default=50, metavar="N", help="50 judgments or more")


def _marks_arguments(command: ArgumentParser) -> None:
    add = command.add_mutually_exclusive_group().add_argument
    add("--import", dest="file", metavar="FILE", help="first add the marks of this table")
    add("--compare", nargs=2, metavar="FILE", help="print how far two coders' tables agree")


THEMES = Analysis(
    name="themes",
    needs=Stage.WORDS,
    settings=Settings,
    own_settings=("themes", "theme_examples"),
    outcome=Themes,
    refresh=jobs.refresh,
    tables=TABLES,
    sources={
        "themes": tables.themes,
        "theme_words": tables.theme_words,
        "theme_trends": tables.theme_trends,
        "theme_documents": tables.theme_documents,
        "theme_passages": tables.theme_passages,
        "theme_checks": tables.theme_checks,
    },
    questions=(
        Question(
            "themes",
            "print each theme's share by slice, year or any field",
            _themes_arguments,
            answers.themes_command,
        ),
        Question(
            "passages",
            "print the passages of a theme, the most typical first",
            _passages_arguments,
            answers.passages_command,
        ),
        Question(
            "check",
            "print random passages to judge, for a theme's precision and recall",
            _check_arguments,
            answers.check_command,
        ),
        Question(
            "marks",
            "print, import or compare judgments of passages",
            _marks_arguments,
            answers.marks_command,
        ),
    ),
    sections=report.sections,
    printed=report.printed,
)
