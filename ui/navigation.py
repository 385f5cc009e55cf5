"""The list of pages, the way back and forward, and the place at which a project was left."""

from contextlib import suppress
from typing import cast

import msgspec
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from clusterlab.project.files import atomic_write
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.migrations import migrate_view

from .pages.page import Page, ViewState
from .session import Session
from .widgets.basics import column, panel, row, small_button
from .widgets.sidebar import Sidebar


class _View(msgspec.Struct):
    """The contents of `view.json`."""

    page: str
    word: str
    places: dict[str, ViewState]


class Navigation(QWidget):
    """The sidebar, the tabs of pages that share an entry in it, and the Back and Forward history."""

    def __init__(
        self, session: Session, entries: dict[str, list[Page]], above: list[QWidget]
    ) -> None:
        super().__init__()
        self._session = session
        self._pages = {page.title: page for pages in entries.values() for page in pages}
        self._entries = {entry: [page.title for page in pages] for entry, pages in entries.items()}
        self._before: list[_View] = []
        self._after: list[_View] = []
        self.sidebar = Sidebar(self._entries)
        self.tabs = QTabBar(expanding=False)
        self._stack = QStackedWidget()
        self.tabs.setAccessibleName("Pages of this question")
        font = self.tabs.font()
        font.setBold(True)
        self.tabs.setFont(font)
        for page in self._pages.values():
            self._stack.addWidget(page)
        self.sidebar.currentTextChanged.connect(self.enter)
        self.tabs.currentChanged.connect(lambda number: self.go(self.tabs.tabText(number)))
        self.back_button = small_button("←", "Back", self.back)
        self.forward_button = small_button("→", "Forward", self.forward)
        side = column(row(self.back_button, self.forward_button, None), self.sidebar)
        main = column(self.tabs, *above, self._stack, grow=self._stack)
        self.setLayout(row(panel(side, width=self.sidebar.width()), main, grow=main))
        session.navigate.connect(self.go)
        session.navigating.connect(self._push_history)
        session.closing.connect(self.save_view)
        session.opened.connect(self._clear_history)
        session.reopened.connect(self._reopen)
        self._clear_history()
        self._show_page(self.page)

    @property
    def page(self) -> Page:
        """The page on screen."""
        return cast(Page, self._stack.currentWidget())

    def go(self, name: str, target: object = None) -> None:
        """Show a page, by its title or the name of its analysis, and perhaps something on it."""
        page = self._pages.get(name) or next(
            p for p in self._pages.values() if p.analysis and p.analysis.name == name
        )
        if page is not self.page or target:
            self._push_history()
        self._show_page(page)
        if target:
            page.go_to(target)

    def enter(self, entry: str) -> None:
        """Show the page of a sidebar entry that was used last, or else its first."""
        self.go(self._last_used.get(entry, self._entries[entry][0]))

    def turn(self, step: int) -> None:
        """Show the next page of all or, with a step of -1, the previous one."""
        titles = list(self._pages)
        self.go(titles[(titles.index(self.page.title) + step) % len(titles)])

    def back(self) -> None:
        """Return to the previous view in the history, as a browser's Back does."""
        self._travel(self._before, self._after)

    def forward(self) -> None:
        """Go to the next view in the history, as a browser's Forward does."""
        self._travel(self._after, self._before)

    def save_view(self) -> None:
        """Save what each page shows in the project's `view.json`. A failure loses no work, and is ignored."""
        folder = ProjectFolder(self._session.project)
        if self._session.project and folder.exists():
            view = self._current_view()
            view.places = self._saved_states | {
                t: state
                for t, p in self._pages.items()
                if (state := p.view_state()) and t in self._seen
            }
            with suppress(OSError), atomic_write(folder.view, "wb") as file:
                file.write(msgspec.json.encode(view))

    def _current_view(self) -> _View:
        return _View(self.page.title, self._session.word, {self.page.title: self.page.view_state()})

    def _push_history(self) -> None:
        self._before.append(self._current_view())
        self._after.clear()
        self._enable_buttons()

    def _travel(self, source: list[_View], target: list[_View]) -> None:
        """Show the last view of `source`, and push the present view onto `target`."""
        if source:
            target.append(self._current_view())
            self._restore_view(source.pop())

    def _restore_view(self, view: _View) -> None:
        self._session.select_word(view.word)
        for title, state in view.places.items():
            if title in self._pages:
                self._pages[title].restore_view_state(state)
        self._show_page(self._pages.get(view.page, self.page))

    def _clear_history(self) -> None:
        self._before, self._after = [], []
        self._seen: set[str] = set()
        self._last_used: dict[str, str] = {}
        self._saved_states: dict[str, ViewState] = {}
        self._enable_buttons()

    def _reopen(self, usual: str) -> None:
        """Restore the view saved with the project, or else show the page titled `usual`."""
        try:
            view = msgspec.json.decode(
                ProjectFolder(self._session.project).view.read_bytes(), type=_View
            )
        except (OSError, msgspec.DecodeError):
            view = _View("", "", {})
        view.page, view.places = migrate_view(view.page, view.places)
        self._saved_states = view.places
        self._restore_view(view)
        if view.page not in self._pages or view.page == "Start":
            self.go(usual)

    def _enable_buttons(self) -> None:
        self.back_button.setEnabled(bool(self._before))
        self.forward_button.setEnabled(bool(self._after))

    def _show_page(self, page: Page) -> None:
        entry = next(entry for entry, titles in self._entries.items() if page.title in titles)
        self._last_used[entry] = page.title
        with QSignalBlocker(self.sidebar), QSignalBlocker(self.tabs):
            self.sidebar.setCurrentRow(list(self._entries).index(entry))
            if list(map(self.tabs.tabText, range(self.tabs.count()))) != self._entries[entry]:
                while self.tabs.count():
                    self.tabs.removeTab(0)
                for title in self._entries[entry]:
                    self.tabs.addTab(title)
            self.tabs.setCurrentIndex(self._entries[entry].index(page.title))
        self.tabs.setVisible(self.tabs.count() > 1)
        self._stack.setCurrentWidget(page)
        self._seen.add(page.title)
        self._enable_buttons()
        if page.reads_corpus:
            self._session.read_if_unread(page.reads_afresh)
