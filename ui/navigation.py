"""The list of pages, the way back and forward, and the place at which a project was left."""

from contextlib import suppress
from typing import cast

import msgspec
from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStackedWidget, QTabBar, QWidget

from clusterlab.project.files import atomic_write
from clusterlab.project.folder import ProjectFolder

from .pages.page import Page, ViewState
from .session import Session
from .widgets.basics import column, panel, row, small_button


class _View(msgspec.Struct):
    """The contents of `view.json`."""

    page: str
    word: str
    places: dict[str, ViewState]


class Navigation(QWidget):
    """The sidebar, the tabs of pages that share an entry in it, and the Back and Forward history."""

    def __init__(self, session: Session, pages: dict[str, Page], above: list[QWidget]) -> None:
        super().__init__()
        self._session, self._pages = session, pages
        self._before: list[_View] = []
        self._after: list[_View] = []
        self._entries: dict[str, list[str]] = {}
        self.sidebar = QListWidget()
        self.tabs = QTabBar(expanding=False)
        self._stack = QStackedWidget()
        self.sidebar.setAccessibleName("Pages")
        self.tabs.setAccessibleName("Parts of this page")
        self.tabs.setDrawBase(False)
        group = ""
        for page in pages.values():
            self._stack.addWidget(page)
            entry = page.entry_title or page.title
            if page.group != group:
                self._add_item(group := page.group, heading=True)
            if entry not in self._entries:
                self._add_item(entry)
            self._entries.setdefault(entry, []).append(page.title)
        self.sidebar.setCurrentRow(1)
        self.tabs.hide()
        self.sidebar.currentTextChanged.connect(
            lambda text: self.go(self._entries[text.strip()][0])
        )
        self.tabs.currentChanged.connect(lambda number: self.go(self.tabs.tabText(number)))
        self.back_button = small_button("←", "Back", self.back)
        self.forward_button = small_button("→", "Forward", self.forward)
        side = panel(column(row(self.back_button, self.forward_button, None), self.sidebar))
        side.setFixedWidth(self.fontMetrics().horizontalAdvance("Further analyses") + 8)
        main = column(*above, self.tabs, self._stack, grow=self._stack)
        self.setLayout(row(side, main, grow=main))
        session.navigate.connect(self.go)
        session.navigating.connect(self._push_history)
        session.closing.connect(self.save_view)
        session.opened.connect(self._clear_history)
        session.reopened.connect(self._reopen)
        self._clear_history()

    def _add_item(self, text: str, heading: bool = False) -> None:
        self.sidebar.addItem(item := QListWidgetItem(text if heading else f"  {text}"))
        item.setSizeHint(QSize(0, self.fontMetrics().height() + 14))
        if heading:
            font = self.font()
            font.setPointSizeF(0.85 * font.pointSizeF())
            item.setFont(font)
            item.setFlags(Qt.ItemFlag.NoItemFlags)
            item.setTextAlignment(Qt.AlignmentFlag.AlignBottom)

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
        self._saved_states = view.places
        self._restore_view(view)
        if view.page not in self._pages or view.page == "Start":
            self.go(usual)

    def _enable_buttons(self) -> None:
        self.back_button.setEnabled(bool(self._before))
        self.forward_button.setEnabled(bool(self._after))

    def _show_page(self, page: Page) -> None:
        entry = page.entry_title or page.title
        with QSignalBlocker(self.sidebar), QSignalBlocker(self.tabs):
            (item,) = self.sidebar.findItems(f"  {entry}", Qt.MatchFlag.MatchExactly)
            self.sidebar.setCurrentItem(item)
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
