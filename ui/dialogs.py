"""Asks for files and folders, starting where the user last was."""

from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox, QWidget


def _last_folder() -> str:
    return str(QSettings().value("folder", str(Path.home())))


def _remember_folder(path: str) -> str:
    """Remember a chosen path's folder for the next dialog, and return the path."""
    if path:
        QSettings().setValue("folder", str(Path(path).parent))
    return path


def folder(parent: QWidget, title: str) -> str:
    """Ask the user for a folder, and return its path; empty if they cancel."""
    return _remember_folder(QFileDialog.getExistingDirectory(parent, title, _last_folder()))


def export_folder(parent: QWidget, title: str) -> str:
    """Ask for a folder to write into, in which the next dialog then starts; empty if cancelled."""
    if path := folder(parent, title):
        QSettings().setValue("folder", path)
    return path


def existing_file(parent: QWidget, title: str) -> str:
    """Ask the user for a file to read, and return its path; empty if they cancel."""
    return _remember_folder(QFileDialog.getOpenFileName(parent, title, _last_folder())[0])


def text(parent: QWidget, title: str, prompt: str, given: str = "") -> str:
    """Ask the user for a line of text, and return it with single spaces; empty if they cancel."""
    typed, accepted = QInputDialog.getText(parent, title, prompt.ljust(80), text=given)
    return " ".join(typed.split()) if accepted else ""


def new_file(parent: QWidget, title: str, name: str, *suffixes: str) -> str:
    """Ask for a file to write, and return its path with one of `suffixes`; empty if cancelled."""
    kinds = [f"{suffix.upper()} (*.{suffix})" for suffix in suffixes]
    path, kind = QFileDialog.getSaveFileName(
        parent, title, str(Path(_last_folder(), name)), ";;".join(kinds)
    )
    if path and Path(path).suffix.lower().lstrip(".") not in suffixes:
        path += f".{suffixes[kinds.index(kind) if kind in kinds else 0]}"
        # The dialog asked only about the name without the extension.
        question = f"{Path(path).name} already exists. Replace it?"
        answers = QMessageBox.StandardButton
        if Path(path).exists() and QMessageBox.question(parent, title, question) != answers.Yes:
            return ""
    return _remember_folder(path)
