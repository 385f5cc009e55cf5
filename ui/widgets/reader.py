"""A document at a hit, as written, from which a quotation can be copied."""

from functools import partial
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QColor, QTextCursor
from PySide6.QtWidgets import QApplication, QMenu, QPlainTextEdit, QTextEdit, QWidget

from clusterlab.analyses.description import query
from clusterlab.analyses.themes.analysis import editing
from clusterlab.analyses.usage import analysis as usage
from clusterlab.analyses.usage.replies import Excerpt, Search, Span

from .. import appearance, dialogs
from ..helper import citations
from ..report_items import add_quotation
from ..session import Session
from .basics import (
    button,
    column,
    label,
    menu_button,
    menu_text,
    named,
    report_button,
    row,
    small_button,
    tip,
)
from .citation_dialog import citation_button


class Reader(QWidget):
    """Shows a document at a hit, with buttons that copy the sentence or paragraph at the cursor."""

    toggled = Signal(bool)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._search: Search | None = None
        self.excerpt: Excerpt | None = None
        self.about, self.citation = label(faint=True), label()
        self.cite_button = citation_button(self, session, self._tokens_at_cursor)
        session.citation_changed.connect(self._cite_again)
        self.text = named(QPlainTextEdit(readOnly=True), "Document")
        self.text.cursorPositionChanged.connect(self._highlight_sentence_and_hits)
        self.sentence_button = button(
            "Copy sentence", lambda: self._copy_quotation(False), "With its citation."
        )
        self.paragraph_button = button(
            "Copy paragraph", lambda: self._copy_quotation(True), "With its citation."
        )
        self.earlier = small_button("▲", "Earlier in the document", lambda: self._turn(False))
        self.later = small_button("▼", "Later in the document", lambda: self._turn(True))
        close = small_button("✕", "Close the document", self.close_document)
        self.report_button = report_button(self._add_sentence_to_report)
        self.report_button.setToolTip(
            tip("Quote this sentence in the report, or the words that you have selected.")
        )
        copying = self.sentence_button, self.paragraph_button, self.report_button
        self.themes = QMenu(self)
        self.themes.aboutToShow.connect(self.list_themes)
        self.example_button = menu_button("Example of", self.themes)
        self.example_button.setToolTip(tip("Teach a theme by the passage with this sentence."))
        self.tools = row(*copying, self.example_button, None, self.earlier, self.later, close)
        cited = row(self.citation, self.cite_button, grow=self.citation)
        self.setLayout(column(self.tools, cited, self.about, self.text, grow=self.text))
        self.hide()

    def open_at(self, place: int, search: Search | None) -> None:
        """Show the document at a token position of the corpus, with a search's hits marked."""
        self._search = search
        self._session.ask(self, query(usage.reader.excerpt, place, search), self._show_excerpt)

    def close_document(self) -> None:
        """Hide the reader, and cancel any document that it is fetching."""
        self._session.viewer.drop(self)
        self.excerpt = None
        self.hide()
        self.toggled.emit(False)

    def quotation(self, paragraph: bool) -> tuple[str, str]:
        """The sentence or the paragraph at the cursor, and its citation."""
        assert self.excerpt
        span = self._around(self.excerpt.paragraphs if paragraph else self.excerpt.sentences)
        text = " ".join(self._cursor_selecting(span).selectedText().split())
        return text, self.excerpt.citations[span]

    def _tokens_at_cursor(self) -> Span | None:
        """The token positions at which the sentence at the cursor starts and ends."""
        return self.excerpt.tokens[self._around(self.excerpt.sentences)] if self.excerpt else None

    def _cite_again(self) -> None:
        """Fetch the citations by the present pattern, without moving the text or the cursor."""
        if not (shown := self.excerpt):
            return

        def arrived(cited: list[str]) -> None:
            shown.citations.update(zip(shown.tokens, cited, strict=True))
            self._highlight_sentence_and_hits()

        asked = query(citations.citations_at, list(shown.tokens.values()))
        self._session.ask(self.citation, asked, arrived)

    def list_themes(self) -> None:
        """Fill the menu with the themes of which the passage can be an example."""
        self.themes.clear()
        self.themes.addAction(
            "A new theme…", lambda: self._mark(dialogs.text(self, "A new theme", "Its name"))
        )
        self.themes.addSeparator()
        for number, name in self._session.outline.themes.items() if self._session.outline else ():
            if number:
                self.themes.addAction(menu_text(name), partial(self._mark, name))

    def _mark(self, theme: str) -> None:
        if theme and self.excerpt:
            sentences = self.excerpt.sentences
            place = self.excerpt.places[sentences.index(self._around(sentences))]
            self._session.theme_edits.mark(query(editing.mark, theme, place, True))

    def _show_excerpt(self, excerpt: Excerpt) -> None:
        self.excerpt = excerpt
        fields = [f"{name}: {value}" for name, value in excerpt.fields.items()]
        self.about.setText(" · ".join([excerpt.title, *(text[:60] for text in fields[:8])]))
        self.about.setToolTip(tip("\n".join(fields)))
        self.earlier.setEnabled(excerpt.earlier is not None)
        self.later.setEnabled(excerpt.later is not None)
        self.text.setPlainText(excerpt.text)
        self.example_button.setVisible(bool(self._session.outline and self._session.outline.themes))
        self.show()
        self.toggled.emit(True)
        self.text.setTextCursor(self._cursor_selecting((excerpt.current[0], excerpt.current[0])))
        self._highlight_sentence_and_hits()
        QTimer.singleShot(0, self.text, self.text.centerCursor)

    def _cursor_selecting(self, span: Span) -> QTextCursor:
        cursor = QTextCursor(self.text.document())
        cursor.setPosition(span[0])
        cursor.setPosition(span[1], QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _around(self, spans: list[Span]) -> Span:
        """The last of `spans` that starts at or before the text cursor, or else the first."""
        at = self.text.textCursor().position()
        return next((span for span in reversed(spans) if span[0] <= at), spans[0])

    def _highlight_sentence_and_hits(self) -> None:
        if not self.excerpt:
            return
        self.citation.setText(self.excerpt.citations[self._around(self.excerpt.sentences)])
        marks = [
            (
                self._around(self.excerpt.sentences),
                appearance.tint("info"),
                appearance.current().ink,
            )
        ]
        marks += [(span, "#FFD84D", "#000000") for span in self.excerpt.hits]
        selections = []
        for span, paper, ink in marks:
            selection: Any = QTextEdit.ExtraSelection()
            selection.cursor = self._cursor_selecting(span)
            selection.format.setBackground(QColor(paper))
            selection.format.setForeground(QColor(ink))
            selections.append(selection)
        self.text.setExtraSelections(selections)

    def _turn(self, later: bool) -> None:
        """Show the next excerpt of the document if `later`, and otherwise the previous one."""
        if (
            self.excerpt
            and (place := self.excerpt.later if later else self.excerpt.earlier) is not None
        ):
            self.open_at(place, self._search)

    def _add_sentence_to_report(self) -> None:
        assert self.excerpt
        sentences = self.excerpt.sentences
        place = self.excerpt.places[sentences.index(self._around(sentences))]
        selected = " ".join(self.text.textCursor().selectedText().split())
        add_quotation(self._session, selected or self.quotation(False)[0], place)

    def _copy_quotation(self, paragraph: bool) -> None:
        text, citation = self.quotation(paragraph)
        QApplication.clipboard().setText(f"“{text}” ({citation})")
        self._session.status_message.emit(f"Copied, with its citation: {citation}.")
