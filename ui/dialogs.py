"""Asks for files and folders, starting where the user last was."""

from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget


def _start() -> str:
    return str(QSettings().value("folder", str(Path.home())))


def _kept(path: str) -> str:
    if path:
        QSettings().setValue("folder", str(Path(path).parent))
    return path


def folder(parent: QWidget, title: str) -> str:
    """A folder; empty if the user cancels."""
    return _kept(QFileDialog.getExistingDirectory(parent, title, _start()))


def existing_file(parent: QWidget, title: str) -> str:
    """A file to read; empty if the user cancels."""
    return _kept(QFileDialog.getOpenFileName(parent, title, _start())[0])


def new_file(parent: QWidget, title: str, name: str, *suffixes: str) -> str:
    """A file to write, with one of the extensions; empty if the user cancels."""
    kinds = [f"{suffix.upper()} (*.{suffix})" for suffix in suffixes]
    path, kind = QFileDialog.getSaveFileName(
        parent, title, str(Path(_start(), name)), ";;".join(kinds)
    )
    if path and Path(path).suffix.lower().lstrip(".") not in suffixes:
        path += f".{suffixes[kinds.index(kind) if kind in kinds else 0]}"
        # The dialog asked only about the name without the extension.
        question, answers = (
            f"{Path(path).name} already exists. Replace it?",
            QMessageBox.StandardButton,
        )
        if Path(path).exists() and QMessageBox.question(parent, title, question) != answers.Yes:
            return ""
    return _kept(path)
