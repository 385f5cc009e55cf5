"""The main window: the list of pages, the menus and the status bar."""

from functools import partial
from itertools import groupby
from pathlib import Path
from typing import cast

from PySide6.QtCore import QByteArray, QEvent, QSettings, QSize
from PySide6.QtGui import (
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QIcon,
    QKeySequence,
)
from PySide6.QtWidgets import QApplication, QListWidget, QMainWindow, QProgressBar, QStackedWidget

from clusterlab import __version__
from clusterlab.actions.command_line import arguments_for, quoted
from clusterlab.bundled import resource
from clusterlab.progress import Event

from . import theme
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
from .pages.pairs import PairsPage
from .pages.run import RunPage
from .pages.start import StartPage
from .pages.tables import EXPORTS, TablesPage, export
from .pages.word import WordPage
from .pages.words import WordsPage
from .runner import Runner
from .session import Session
from .widgets.basics import Banner, column, label, panel, row

PAGES: tuple[type[Page], ...] = (
    StartPage,
    CorpusPage,
    WordsPage,
    RunPage,
    OverviewPage,
    ComparePage,
    ClustersPage,
    WordPage,
    PairsPage,
    ChangePage,
    AssociationsPage,
    EventsPage,
    AttributionPage,
    TablesPage,
)
_KEYS = QKeySequence.StandardKey
_ABOUT = (
    f"ClusterLab {__version__}, under the MIT licence. The method is that of Bihani and Rayz (2020). "
    "“What is this?” explains each view, and the manual is in the project's docs folder."
)


class MainWindow(QMainWindow):
    """Closing it ends every process that it started."""

    def __init__(self) -> None:
        super().__init__()
        theme.apply(str(QSettings().value("theme", "System")))
        self.session = session = Session(self)
        self.runner = Runner(session)
        self.pages = {page.title: page(session, self.runner) for page in PAGES}
        self.sidebar, self._stack, self.error = QListWidget(), QStackedWidget(), Banner()
        self.sidebar.setAccessibleName("Pages")
        self.sidebar.setFixedWidth(self.fontMetrics().horizontalAdvance("Choose words") + 28)
        for place, (name, page) in enumerate(self.pages.items()):
            self.sidebar.addItem(f" {name}")
            self.sidebar.item(place).setSizeHint(QSize(0, self.fontMetrics().height() + 18))
            self._stack.addWidget(page)
        self.sidebar.currentRowChanged.connect(self._stack.setCurrentIndex)
        self.sidebar.currentRowChanged.connect(lambda _: self._read_for_page())
        self.sidebar.setCurrentRow(0)
        self.unfinished = Banner()
        main = column(self.error, self.unfinished, self._stack, grow=self._stack)
        self.setCentralWidget(panel(row(self.sidebar, main, grow=main), 8))
        self.status, self.progress = label(wrap=False), QProgressBar(maximum=1000)
        self.status.setMinimumWidth(1)
        self.progress.setAccessibleName("Progress of the run")
        self.progress.setFixedWidth(240)
        self.statusBar().addWidget(self.status, 1)
        self.statusBar().addPermanentWidget(self.progress)
        self._add_menus()

        session.navigate.connect(self.go)
        session.failed.connect(self._fail)
        session.said.connect(self.status.setText)
        session.opened.connect(lambda: self.error.say(""))
        for signal in (session.settings_changed, session.results_changed, self.runner.changed):
            signal.connect(self._show_state)
        self.runner.changed.connect(self._run_changed)
        self.runner.reported.connect(self._progressed)
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(resource("icon.svg"))))
        self.resize(1280, 720)
        if isinstance(geometry := QSettings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self._show_state()

    def go(self, name: str, target: object = None) -> None:
        """Show a page, by its title or the name of its analysis, and perhaps something on it."""
        pages = list(self.pages.values())
        page = next(page for page in pages if name in (page.title, page.analysis.name))
        self.sidebar.setCurrentRow(pages.index(page))
        self._read_for_page()
        if target:
            page.go_to(target)

    @property
    def _page(self) -> Page:
        return cast(Page, self._stack.currentWidget())

    def _read_for_page(self) -> None:
        if self._page.reads_corpus:
            self.session.read_if_unread()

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
        edit.addAction("&Copy", QKeySequence(_KEYS.Copy), self._copy)
        self.command_action = edit.addAction(
            "Copy as co&mmand", QKeySequence("Ctrl+Shift+C"), self._copy_command
        )
        edit.addAction("&Find a word", QKeySequence(_KEYS.Find), self._find)
        run = bar.addMenu("&Analysis")
        self._run_action = run.addAction("&Run", QKeySequence("Ctrl+R"), self._run)
        self._cancel_action = run.addAction("&Cancel", QKeySequence("Ctrl+."), self.runner.cancel)
        view = bar.addMenu("&View")
        for _, pages in groupby(PAGES, lambda page: page.group):
            for page in pages:
                view.addAction(
                    page.title, QKeySequence(page.shortcut), partial(self.go, page.title)
                )
            view.addSeparator()
        themes = QActionGroup(self)
        for name in theme.THEMES:
            action = view.addAction(f"{name} colours", partial(self.set_theme, name))
            action.setCheckable(True)
            action.setChecked(name == QSettings().value("theme", "System"))
            themes.addAction(action)
        about = partial(self.error.say, _ABOUT, "info", ("Close", self.error.hide))
        bar.addMenu("&Help").addAction("&About ClusterLab", QKeySequence(_KEYS.HelpContents), about)

    def set_theme(self, name: str) -> None:
        """Change the colours, and remember them."""
        QSettings().setValue("theme", name)
        theme.apply(name)

    def _run(self) -> None:
        if isinstance(self._page, FurtherPage):
            self._page.update_results()
        else:
            self.go("Run")
            self.runner.start()

    def _find(self) -> None:
        self.go("Word")
        entry = cast(WordPage, self._page).entry
        entry.setFocus()
        entry.selectAll()

    def _copy(self) -> None:
        if copy := getattr(self.focusWidget(), "copy", None):
            copy()

    def _copy_command(self) -> None:
        session = self.session
        if not session.choices or session.save():
            analysis = self._page.analysis
            where = session.corpus, session.project, session.settings
            command = quoted(arguments_for(analysis, session.settings_of(analysis), *where))
            QApplication.clipboard().setText(command)
            self.status.setText(f"Copied: {command}")

    def _fail(self, message: str) -> None:
        self.status.clear()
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
            ("Go back to them", session.revert),
        )

    def _run_changed(self) -> None:
        if self.runner.running:
            self.error.say("")
        self.progress.setValue(0)
        self.progress.setFormat("Starting…")
        self.status.setText("" if self.runner.went_wrong else self.runner.outcome)
        if self.runner.went_wrong and not self.pages["Run"].isVisible():
            self._fail(self.runner.outcome)

    def _progressed(self, event: Event) -> None:
        if event.kind == "progress":
            self.progress.setFormat(f"{event.message[:20]} %p%")
            self.progress.setValue(int(1000 * event.fraction))

    def changeEvent(self, event: QEvent) -> None:
        """A user who comes back from another program may have saved something there."""
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.session.catch_up()
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """Take a dropped file or folder."""
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        """Open what was dropped."""
        paths = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if len(paths) == 1:
            self.session.open_path(paths[0])
        else:
            self._fail(
                "Drop one folder or one file. For several texts, drop the folder that holds them."
            )

    def closeEvent(self, event: QCloseEvent) -> None:
        """Stop everything. A run that was going resumes when the project is next run."""
        QSettings().setValue("geometry", self.saveGeometry())
        self.runner.close()
        self.session.close()
        super().closeEvent(event)
