"""The first page: where a corpus or a project is opened."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListWidget

from clusterlab.corpus.sample import SAMPLE

from .. import dialogs
from ..recent import recent_projects
from ..runner import Runner
from ..session import Session
from ..widgets.basics import button, column, label, named, panel, row
from .page import Page


class StartPage(Page):
    """The page that opens a folder, a file, the sample or a recent project."""

    title, shortcut = "Start", "Ctrl+0"

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self._paths: list[str] = []
        self.folder_button = button("Open &folder…", self.open_folder)
        self.file_button = button("Open f&ile…", self.open_file)
        self.sample_button = button("Try the &sample", self.open_sample)
        ways = (
            (
                self.folder_button,
                "Texts dated by a table, their names or their folders. Or a project.",
            ),
            (self.file_button, "A table with a text and a date in each row, or a zip of texts."),
            (self.sample_button, "The State of the Union addresses, from 1790 to today."),
        )
        buttons = row()
        for way, text in ways:
            way.setMinimumHeight(48)
            note = label(text, faint=True)
            note.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
            buttons.addLayout(column(way, note, grow=note), 1)
        self.recent = named(QListWidget(), "Recent projects")
        self.recent.setMaximumHeight(170)
        for signal in (self.recent.activated, self.recent.clicked):
            signal.connect(lambda index: session.open_path(self._paths[index.row()]))
        self._recent_title = label("Recent projects", size=1.1)
        body = column(
            None,
            label("ClusterLab", size=2.4),
            label(
                "Which names and adjectives do your texts tie together, and how does that change "
                "over time? ClusterLab clusters them under five models of word meaning, and shows "
                "where the models agree. Begin by opening your corpus: the texts that you study."
            ),
            buttons,
            label("You can also drop a folder or a file on this window.", faint=True),
            self._recent_title,
            self.recent,
            None,
        )
        body.setSpacing(14)
        self.setLayout(row(None, panel(body, width=700), None))

    def open_folder(self) -> None:
        """Ask for a folder, and open it as a corpus or a project."""
        if path := dialogs.folder(self, "Open a folder of texts, or a project"):
            self.session.open_path(path)

    def open_file(self) -> None:
        """Ask for a table, an archive or one text, and open it as a corpus."""
        if path := dialogs.existing_file(self, "Open a table, an archive or a text"):
            self.session.open_path(path)

    def open_sample(self) -> None:
        """Start a project on the sample corpus."""
        self.session.open_corpus(SAMPLE)

    def showEvent(self, event: QShowEvent) -> None:
        """List the recent projects."""
        self._paths = recent_projects()
        self.recent.clear()
        self.recent.addItems([f"{Path(path).name}   ({Path(path).parent})" for path in self._paths])
        for widget in (self._recent_title, self.recent):
            widget.setVisible(bool(self._paths))
