"""What is said about one further analysis."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from clusterlab.output.command_line import command_line
from clusterlab.output.grids import Grid
from clusterlab.output.pictures import Chart
from clusterlab.project.folder import Json
from clusterlab.project.options import Described
from clusterlab.project.results import Results
from clusterlab.project.settings import Settings


@dataclass(frozen=True)
class Section:
    """Verdicts come first wherever it is shown. Figures are by file name, with their captions."""

    title: str
    verdicts: list[str]
    headlines: dict[str, Grid]
    details: dict[str, Grid]
    figures: dict[str, tuple[str, Chart]]
    methods: str
    command: str


def grid_of(rows: Sequence[dict[str, Any]], columns: str, note: str = "") -> Grid:
    """Some columns of stored rows."""
    return Grid({name: [row.get(name) for row in rows] for name in columns.split()}, note)


def command_of(results: Results, record: Json, settings: Described) -> str:
    """The command that repeats an analysis."""
    reading = Settings(**record.get("reading", {}))
    return command_line(record.get("corpus", ""), str(results.folder.path), reading, settings)
