"""The user's items in the report, each compared with the present results."""

from clusterlab.project.clippings import ReportItem
from clusterlab.project.results import Results

_NO_RECIPE = "It has not been checked against the present results."


def report_items(results: Results) -> list[ReportItem]:
    """The report's items in order, each with whether it is out of date, and why."""
    return [
        ReportItem(one, "unchecked", _NO_RECIPE) for one in results.folder.corrections().clippings
    ]
