"""The main window: its pages, the menus and the status bar."""

from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QByteArray, QEvent, QSettings, QTimer
from PySide6.QtGui import (
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QIcon,
    QKeySequence,
)
from PySide6.QtWidgets import QApplication, QMainWindow, QProgressBar, QTabBar

from clusterlab.actions.command_line import arguments_for, quoted
from clusterlab.bundled import resource
from clusterlab.progress import Event
from clusterlab.version import __version__

from . import appearance
from .exporting import EXPORTS, export
from .manual import Manual
from .navigation import Navigation
from .pages.associations import AssociationsPage
from .pages.attribution import AttributionPage
from .pages.change import ChangePage
from .pages.clusters import ClustersPage
from .pages.compare import ComparePage
from .pages.corpus import CorpusPage
from .pages.events import EventsPage
from .pages.further import FurtherPage
from .pages.overview import OverviewPage
from .pages.page import Page
from .pages.report import ReportPage
from .pages.run import RunPage
from .pages.start import StartPage
from .pages.summary import SummaryPage
from .pages.tables import TablesPage
from .pages.themes import ThemesPage
from .pages.word import WordPage
from .pages.words import WordsPage
from .runner import Runner
from .session import Session
from .state import first_results
from .widgets.basics import Banner, Changing, panel, row
from .widgets.status_line import StatusLine

QUESTIONS: dict[str, tuple[type[Page], ...]] = {
    "Which texts?": (StartPage, CorpusPage, WordsPage),
    "What to run?": (RunPage,),
    "How do words cluster?": (ComparePage, OverviewPage, ClustersPage),
    "What is it about?": (SummaryPage, ThemesPage),
    "How is a word used?": (WordPage,),
    "How do texts differ?": (ChangePage,),
    "What else can I ask?": (
        AssociationsPage,
        EventsPage,
        AttributionPage,
    ),
    "What can I print?": (ReportPage, TablesPage),
}
"""The entries of the sidebar, each with the pages that are its tabs."""
_KEYS = QKeySequence.StandardKey
_ABOUT = (
    f"ClusterLab {__version__}, under the MIT licence. Its comparison of models follows "
    "Bihani and Rayz (2020). "
    "“What is this?” explains each view, and F1 opens the manual."
)


class MainWindow(QMainWindow):
    """The window with all pages and menus. Closing it ends every process that it started."""

    def __init__(self) -> None:
        super().__init__()
        appearance.apply(str(QSettings().value("theme", "System")), self)
        self.session = session = Session(self)
        self.runner = Runner(session)
        entries = {
            question: [page(session, self.runner) for page in pages]
            for question, pages in QUESTIONS.items()
        }
        self.pages = {page.title: page for pages in entries.values() for page in pages}
        self.error, self.unfinished, self.manual = Banner(), Banner(), Manual(self)
        self.navigation = Navigation(session, entries, [self.error, self.unfinished])
        self.go = self.navigation.go
        self.setCentralWidget(panel(row(self.navigation), 8))
        for tabs in self.findChildren(QTabBar):
            tabs.installEventFilter(appearance.OpenTabColour(tabs))
        self.status, self.progress = StatusLine(), QProgressBar(maximum=1000)
        self.progress.setAccessibleName("Progress of the run")
        self.progress.setFixedWidth(240)
        self.statusBar().addWidget(self.status, 1)
        self.statusBar().addPermanentWidget(self.progress)
        self._add_menus()

        self.runner.finished.connect(self._show_results)
        session.failed.connect(self._show_error)
        session.status_message.connect(self.status.say)
        session.opened.connect(lambda: self.error.say(""))
        for signal in (session.settings_changed, session.results_changed, self.runner.changed):
            signal.connect(self._show_state)
        self.runner.changed.connect(self._run_changed)
        self.runner.reported.connect(self._show_progress)
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(resource("icon.svg"))))
        self.resize(1280, 720)
        if isinstance(geometry := QSettings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self._show_state()

    def _add_menus(self) -> None:
        start, bar = cast(StartPage, self.pages["Start"]), self.menuBar()
        file = bar.addMenu("&File")
        file.addAction("Open &folder or project…", QKeySequence(_KEYS.Open), start.open_folder)
        file.addAction("Open f&ile…", QKeySequence("Ctrl+Shift+O"), start.open_file)
        file.addAction("Try the &sample", start.open_sample)
        file.addSeparator()
        self._export_menu = file.addMenu("&Export")
        for format, text in EXPORTS.items():
            action = self._export_menu.addAction(
                f"{text}…", partial(export, self, self.session, format)
            )
            action.setShortcut(QKeySequence("Ctrl+E" if format == "csv" else ""))
        file.addSeparator()
        file.addAction("&Quit", QKeySequence("Ctrl+Q"), self.close)
        edit = bar.addMenu("&Edit")
        undo, redo = partial(self._undo, False), partial(self._undo, True)
        self.undo_action = edit.addAction("&Undo", QKeySequence(_KEYS.Undo), undo)
        self.redo_action = edit.addAction("&Redo", QKeySequence(_KEYS.Redo), redo)
        edit.addSeparator()
        edit.addAction("&Copy", QKeySequence(_KEYS.Copy), self._copy_from_focus)
        self.command_action = edit.addAction(
            "Copy as co&mmand", QKeySequence("Ctrl+Shift+C"), self._copy_command
        )
        edit.addAction("&Find a word", QKeySequence(_KEYS.Find), self._focus_word_search)
        run = bar.addMenu("&Analysis")
        self._run_action = run.addAction("&Run", QKeySequence("Ctrl+R"), self._run)
        self._cancel_action = run.addAction("&Cancel", QKeySequence("Ctrl+."), self.runner.cancel)
        view = bar.addMenu("&View")
        view.addAction("&Back", QKeySequence("Alt+Left"), self.navigation.back)
        view.addAction("&Forward", QKeySequence("Alt+Right"), self.navigation.forward)
        view.addSeparator()
        for number, question in enumerate(QUESTIONS, 1):
            view.addAction(
                question, QKeySequence(f"Ctrl+{number}"), partial(self.navigation.enter, question)
            )
        view.addSeparator()
        view.addAction("&Next page", QKeySequence("Ctrl+PgDown"), partial(self.navigation.turn, 1))
        view.addAction(
            "&Previous page", QKeySequence("Ctrl+PgUp"), partial(self.navigation.turn, -1)
        )
        pages = view.addMenu("&Go to page")
        for title, page in self.pages.items():
            pages.addAction(title, QKeySequence(page.shortcut), partial(self.go, title))
        view.addSeparator()
        schemes = QActionGroup(self)
        for name in appearance.SCHEMES:
            action = view.addAction(f"{name} colours", partial(self.set_colour_scheme, name))
            action.setCheckable(True)
            action.setChecked(name == QSettings().value("theme", "System"))
            schemes.addAction(action)
        about = partial(self.error.say, _ABOUT, "info", ("Close", self.error.hide))
        help_menu = bar.addMenu("&Help")
        self.manual_action = help_menu.addAction("&Manual", QKeySequence("F1"), self._open_manual)
        help_menu.addAction("&About ClusterLab", about)

    def _undo(self, redo: bool) -> None:
        self.session.theme_edits.then(lambda: self.session.corrections.undo(redo))

    def _open_manual(self) -> None:
        self.manual.explain(self.navigation.page.title)

    def set_colour_scheme(self, name: str) -> None:
        """Switch to the colour scheme "System", "Light" or "Dark", and remember it."""
        QSettings().setValue("theme", name)
        appearance.apply(name, self)

    def _run(self) -> None:
        if isinstance(self.navigation.page, FurtherPage):
            self.navigation.page.update_results()
        else:
            self.go("Run")
            self.runner.start()

    def _show_results(self, has_models: bool) -> None:
        """Leave the Run page for the results of a run that has finished."""
        if self.pages["Run"].isVisible():
            self.go(first_results(has_models))

    def _focus_word_search(self) -> None:
        self.go("Word")
        entry = cast(WordPage, self.navigation.page).entry
        entry.setFocus()
        entry.selectAll()

    def _copy_from_focus(self) -> None:
        if copy := getattr(self.focusWidget(), "copy", None):
            copy()
        else:
            self.status.say("To copy, first select some text or some cells of a table.")

    def _copy_command(self) -> None:
        session = self.session
        if not session.choices or session.corrections.save():
            analysis = self.navigation.page.analysis
            where = session.corpus, session.project, session.settings
            command = quoted(arguments_for(analysis, session.settings_of(analysis), *where))
            QApplication.clipboard().setText(command)
            self.status.say(f"Copied: {command}")

    def _show_error(self, message: str) -> None:
        self.status.say("")
        self.error.say(message, "error", ("Close", self.error.hide))

    def _show_state(self) -> None:
        session, running = self.session, self.runner.running
        self.setWindowTitle(
            (f"{Path(session.project).name} – " if session.project else "") + "ClusterLab"
        )
        self._export_menu.setEnabled(bool(session.outline and session.outline.exportable))
        self._run_action.setEnabled(bool(session.corpus) and not running)
        self._cancel_action.setEnabled(running)
        self.command_action.setEnabled(bool(session.corpus))
        self.progress.setVisible(running)
        stopped = session.outline and session.outline.revertible and not running
        self.unfinished.say(
            "The latest run did not finish. The finished results from before it are kept."
            if stopped
            else "",
            "info",
            Changing("Go back to them", session.revert),
        )

    def _run_changed(self) -> None:
        if self.runner.running:
            self.error.say("")
        self.progress.setValue(0)
        self.progress.setFormat("Starting…")
        self.status.say("" if self.runner.went_wrong else self.runner.outcome)
        if self.runner.went_wrong and not self.pages["Run"].isVisible():
            self._show_error(self.runner.outcome)

    def _show_progress(self, event: Event) -> None:
        if event.kind == "progress":
            self.progress.setFormat(f"{event.message[:20]} %p%")
            self.progress.setValue(int(1000 * event.fraction))

    def changeEvent(self, event: QEvent) -> None:
        """When the window is activated, load what other programs may have saved meanwhile."""
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.session.load_outside_changes()
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """Accept the drag of a local file or folder."""
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        """Open a dropped file or folder as a corpus or a project."""
        paths = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if len(paths) == 1:
            self.session.open_path(paths[0])
        else:
            self._show_error(
                "Drop one folder or one file. For several texts, drop the folder that holds them."
            )

    def closeEvent(self, event: QCloseEvent) -> None:
        """End all helper processes, once files are saved. A stopped run resumes when it is next run."""
        self.runner.write_due_tables()
        if self.session.saving:
            self.session.status_message.emit("ClusterLab closes as soon as your files are saved.")
            QTimer.singleShot(200, self, self.close)
            event.ignore()
            return
        QSettings().setValue("geometry", self.saveGeometry())
        self.navigation.save_view()
        self.runner.close()
        self.session.close()
        super().closeEvent(event)
