"""The list of pages, the way back and forward, and the place at which a project was left."""

from contextlib import suppress
from typing import cast

import msgspec
from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStackedWidget, QTabBar, QWidget

from clusterlab.project.files import replacing
from clusterlab.project.folder import ProjectFolder

from .pages.page import Page, Place
from .session import Session
from .widgets.basics import column, panel, row, small_button


class _View(msgspec.Struct):
    """The contents of `view.json`."""

    page: str
    word: str
    places: dict[str, Place]


class Navigation(QWidget):
    """Pages that answer one question share an entry of the list, and have tabs above them."""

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
        session.moving.connect(self._note_place)
        session.closing.connect(self.remember)
        session.opened.connect(self._forget)
        session.reopened.connect(self._reopen)
        self._forget()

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
            self._note_place()
        self._show(page)
        if target:
            page.go_to(target)

    def back(self) -> None:
        """Return to the last place."""
        self._step(self._before, self._after)

    def forward(self) -> None:
        """Undo a step back."""
        self._step(self._after, self._before)

    def remember(self) -> None:
        """Keep the place with the project. To lose it is no loss of work, so a failure is passed over."""
        folder = ProjectFolder(self._session.project)
        if self._session.project and folder.exists():
            view = self._view()
            view.places = self._kept | {
                t: place for t, p in self._pages.items() if (place := p.place()) and t in self._seen
            }
            with suppress(OSError), replacing(folder.view, "wb") as file:
                file.write(msgspec.json.encode(view))

    def _view(self) -> _View:
        return _View(self.page.title, self._session.word, {self.page.title: self.page.place()})

    def _note_place(self) -> None:
        self._before.append(self._view())
        self._after.clear()
        self._enable()

    def _step(self, source: list[_View], target: list[_View]) -> None:
        if source:
            target.append(self._view())
            self._return_to(source.pop())

    def _return_to(self, view: _View) -> None:
        self._session.select_word(view.word)
        for title, place in view.places.items():
            if title in self._pages:
                self._pages[title].return_to(place)
        self._show(self._pages.get(view.page, self.page))

    def _forget(self) -> None:
        self._before, self._after = [], []
        self._seen: set[str] = set()
        self._kept: dict[str, Place] = {}
        self._enable()

    def _reopen(self, usual: str) -> None:
        try:
            view = msgspec.json.decode(
                ProjectFolder(self._session.project).view.read_bytes(), type=_View
            )
        except (OSError, msgspec.DecodeError):
            view = _View("", "", {})
        self._kept = view.places
        self._return_to(view)
        if view.page not in self._pages or view.page == "Start":
            self.go(usual)

    def _enable(self) -> None:
        self.back_button.setEnabled(bool(self._before))
        self.forward_button.setEnabled(bool(self._after))

    def _show(self, page: Page) -> None:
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
        self._enable()
        if page.reads_corpus:
            self._session.read_if_unread(page.reads_afresh)
