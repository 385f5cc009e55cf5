"""Exports a project from the window."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from clusterlab.calls import call

from . import dialogs
from .helper import saving
from .session import Session

EXPORTS = {
    "csv": "CSV files",
    "xlsx": "Excel workbook",
    "docx": "Word report",
    "html": "HTML report",
    "vectors": "Vectors",
    "png": "PNG figures",
    "svg": "SVG figures",
    "pdf": "PDF figures",
}


def export(parent: QWidget, session: Session, format: str, only: Sequence[str] = ()) -> None:
    """Ask for a folder, and export into it as `clusterlab export` does, perhaps `only` some tables."""
    if folder := dialogs.export_folder(parent, f"Export {EXPORTS[format]} to"):
        session.write(call(saving.export, session.project, folder, format, only))
