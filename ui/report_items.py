"""Adds figures, tables, quotations and paragraphs to the report, each with how it was made."""

from functools import partial

from clusterlab.analyses.description import Query, query
from clusterlab.calls import call
from clusterlab.output.pictures import Chart, FigureOptions
from clusterlab.project.clippings import MadeItem

from .helper import report_items
from .service import Saving
from .session import Session


def add_item(session: Session, title: str, making: Query[MadeItem]) -> None:
    """Have a helper make an item from the results on show, and add it to the report."""
    session.ask(Saving(), making, partial(session.corrections.clip, title))


def add_figure(
    session: Session, title: str, chart: Chart, look: FigureOptions, of_results: bool = True
) -> None:
    """Add a chart to the report."""
    session.status_message.emit("Drawing the figure for the report…")
    if of_results:
        add_item(session, title, query(report_items.figure_item, chart, look))
    else:
        drawing = call(report_items.snapshot, None, chart, look)
        added = partial(session.corrections.clip, title)
        session.viewer.ask(Saving(), drawing, added, session.failed.emit)


def add_quotation(session: Session, text: str, place: int) -> None:
    """Add words of the corpus, which start at a token position, to the report."""
    add_item(session, "", query(report_items.quotation_item, text, place))
