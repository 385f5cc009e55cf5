"""Checks a theme: deals random passages to judge, and then gives its error rates."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QProgressBar, QStackedWidget

from clusterlab.analyses.description import query
from clusterlab.analyses.themes.analysis import editing, queries
from clusterlab.analyses.themes.columns import CHECKED
from clusterlab.analyses.themes.replies import Passage, Teaching

from ..helper import citations, report_items
from ..report_items import add_item
from ..session import Session
from .basics import button, column, label, named, on_key, panel, report_button, row

_ABOUT = (
    "A check deals passages at random, from inside the theme and from outside, without showing "
    "which. Your judgments measure the theme, and do not change it. You can leave and go on later."
)


class ThemeCheck(QStackedWidget):
    """The state of one theme's check in a paragraph or, while it is judged, one passage."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._theme, self._name = session, 0, ""
        self.total = 0
        """The number of judgments at which the next passages complete a check."""
        self.dealt: list[Passage] = []
        self._at = 0
        self.paragraph = label()
        self.paragraph.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.start_button = button("Check this theme", self.start)
        self.copy_button = button("Copy paragraph", self._copy)
        self.report_button = report_button(self._add_to_report)
        tools = row(self.start_button, None, self.copy_button, self.report_button)
        self._state = panel(column(self.paragraph, tools, label(_ABOUT, faint=True), None), 10)

        self.question, self.source = label(size=1.05), label(faint=True)
        self.text = named(QPlainTextEdit(readOnly=True), "Passage to judge")
        self.progress = named(QProgressBar(format="%v of %m judged"), "Progress of the check")
        self.yes_button = button("Belongs (Y)", lambda: self._judge(True))
        self.no_button = button("Does not (N)", lambda: self._judge(False))
        self.back_button = button("Back", self._go_back, "Judge the last passage again: Backspace.")
        self.leave_button = button("Leave", self.leave, "Your judgments are saved.")
        buttons = self.yes_button, self.no_button, self.back_button
        tools = row(*buttons, self.progress, self.leave_button, grow=self.progress)
        self._judging = panel(
            column(self.question, self.source, self.text, tools, grow=self.text), 10
        )
        for key, one in zip(("Y", "N", "Backspace"), buttons, strict=True):
            on_key(self._judging, key, one.click)
        self.addWidget(self._state)
        self.addWidget(self._judging)
        session.marks_changed.connect(self._put_away)
        session.citation_changed.connect(self._cite_again)
        session.closing.connect(self._put_away)
        self.clear()

    def clear(self, text: str = "") -> None:
        """Show no theme's check, and perhaps a text in its place."""
        self.leave()
        self.paragraph.setText(text)
        self._enable(False)

    def show_check(self, theme: int, teaching: Teaching) -> None:
        """Show the state of a theme's check."""
        check = teaching.check
        self._theme, self._name, self.total = theme, check["label"], teaching.next_total
        self.progress.setMaximum(teaching.next_size)
        begun = check["to_judge"] < teaching.next_size
        caption = "Go on with the check" if begun else "Check this theme"
        if check["status"] == CHECKED:
            caption = "Judge more"
        self.start_button.setText(caption)
        self.paragraph.setText(teaching.paragraph)
        self._enable(True)

    def start(self) -> None:
        """Deal the passages that the check lacks."""
        self._session.ask(self, query(queries.to_judge, self._theme, self.total), self._deal)

    def leave(self) -> None:
        """Stop judging, and have the check worked out from the judgments so far."""
        judged = bool(self.dealt)
        self._put_away()
        if judged:
            self.paragraph.setText("Working…")
            self._enable(False)
            self._session.theme_edits.then(self._session.marks_changed.emit)

    def hideEvent(self, event: QHideEvent) -> None:
        """Leave the check when another tab or page is opened."""
        if not event.spontaneous():
            self.leave()

    def _enable(self, enabled: bool) -> None:
        for one in (self.start_button, self.copy_button, self.report_button):
            one.setEnabled(enabled)

    def _put_away(self) -> None:
        self._session.viewer.drop(self)
        self.dealt = []
        self.setCurrentWidget(self._state)

    def _deal(self, passages: list[Passage]) -> None:
        if not passages:
            self._session.status_message.emit("No passage is left to judge.")
            return
        self.dealt, self._at = passages, 0
        self.question.setText(f"Does this passage belong to “{self._name}”?")
        self.setCurrentWidget(self._judging)
        self._show_passage()
        self.text.setFocus()

    def _show_passage(self) -> None:
        passage = self.dealt[self._at]
        self.source.setText(passage.citation)
        self.text.setPlainText(passage.text)
        self.progress.setValue(self.progress.maximum() - len(self.dealt) + self._at)
        self.back_button.setEnabled(self._at > 0)

    def _cite_again(self) -> None:
        """Fetch the dealt passages' citations by the present pattern."""
        dealt = self.dealt

        def arrived(cited: list[str]) -> None:
            if self.dealt is dealt:
                pairs = zip(dealt, cited, strict=True)
                dealt[:] = [one._replace(citation=text) for one, text in pairs]
                self._show_passage()

        if dealt:
            spans = [(one.place, one.end) for one in dealt]
            self._session.ask(self.source, query(citations.citations_at, spans), arrived)

    def _judge(self, belongs: bool) -> None:
        if not self.dealt:
            return
        place = self.dealt[self._at].place
        self._session.theme_edits.judge(query(editing.mark, self._name, place, belongs, True))
        self._at += 1
        if self._at < len(self.dealt):
            self._show_passage()
        else:
            self.leave()

    def _go_back(self) -> None:
        self._at -= 1
        self._show_passage()
        self.text.setFocus()

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.paragraph.text())
        self._session.status_message.emit("The paragraph is copied.")

    def _add_to_report(self) -> None:
        making = query(report_items.paragraph_item, query(queries.check_paragraph, self._theme))
        add_item(self._session, "The check of a theme", making)
