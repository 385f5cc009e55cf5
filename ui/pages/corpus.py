"""The preview of a corpus, where dates are corrected and documents left out."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPlainTextEdit, QProgressBar, QTabWidget

from clusterlab.actions.replies import Preview
from clusterlab.corpus.name_fields import NamePattern
from clusterlab.corpus.sample import SAMPLE
from clusterlab.errors import ClusterLabError, counted
from clusterlab.output.grids import Grid
from clusterlab.output.pictures import chart
from clusterlab.progress import Event
from clusterlab.project.settings import READING
from clusterlab.rows import Row

from .. import dialogs
from ..helper import sizes
from ..runner import Runner
from ..session import Session
from ..widgets.basics import (
    Banner,
    Changing,
    button,
    column,
    label,
    named,
    panel,
    row,
    split,
    with_outlined_boxes,
)
from ..widgets.figure import FigureView
from ..widgets.form import SettingsForm
from ..widgets.table import Table
from .page import Page

_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


def _skipped(preview: Preview) -> str:
    """A sentence on how many of the documents are skipped."""
    if preview.stored:
        return "To list every document that is skipped, read the corpus again."
    reasons = preview.documents.columns["skipped"]
    number = sum(map(bool, reasons))
    if not number:
        return "No document is skipped."
    return f"Skipped: {number:,} of {counted(len(reasons), 'document')}. Each is listed with its reason."


class CorpusPage(Page):
    """The page that previews the documents and slices that a run would read."""

    title = "Corpus"
    reads_corpus = True

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self.heading, self.totals, self.obstacle = label(size=1.3, wrap=False), label(), Banner()
        self.progress = named(QProgressBar(maximum=1000, textVisible=False), "Reading")
        self.progress.setFixedWidth(160)
        self.next_button = button("&Next: run", self.link_to("Run"))
        self.figure = FigureView(session, "Words and documents by slice", of_results=False)
        self.figure.chosen.connect(self._toggle_slice)
        self.slices = with_outlined_boxes(named(QListWidget(), "Slices to analyse"))
        self.slices.itemChanged.connect(lambda _: self._slices_ticked())
        self.leave_out = button(
            "Leave out", lambda: self._exclude_selected_documents(True), "The selected documents."
        )
        self.put_back = button(
            "Put back", lambda: self._exclude_selected_documents(False), "The selected documents."
        )
        self.documents = Table(session, "documents", self.leave_out, self.put_back)
        self.documents.model.editable = ("year",)
        self.documents.model.edited.connect(self._date_edited)
        self.problems = Table(session, "problems")
        self.tabs = QTabWidget()
        self.text, self.repairs, self.disputes = QPlainTextEdit(readOnly=True), label(), Banner()
        self.text.setAccessibleName("The document as it will be analysed")
        self.text.hide()
        self.documents.picked.connect(self._show_text)
        self.tabs.addTab(panel(column(split((self.documents, 3), (self.text, 2))), 6), "Documents")
        self.tabs.addTab(
            panel(column(self.repairs, self.problems, grow=self.problems), 6), "Skipped or repaired"
        )
        rare = "document_per", "encoding", "keep_duplicates", "text_column", "metadata"
        self.form = SettingsForm(session, [n for n in READING if n != "slices"], False, rare=rare)
        self.pattern_note = label(faint=True)
        self.pattern_note.hide()
        self.form.fields["name_fields"].setPlaceholderText("such as {country}_{year}")
        self.form.fields["name_fields"].textChanged.connect(self._try_pattern)
        everything = button("All", self._choose_all_slices, "Analyse every slice.")
        meaning = label(
            "A slice is a set of documents that are analysed together, such as a decade.",
            faint=True,
        )
        choosing = row("Slices to analyse", None, everything)
        side = panel(
            column(self.form, self.pattern_note, choosing, meaning, self.slices, grow=self.slices),
            width=320,
        )
        main = split((self.figure, 2), (self.tabs, 3), vertical=True)
        head = row(
            self.heading,
            self.totals,
            self.progress,
            self.figure.save_button(),
            self.next_button,
            grow=self.totals,
        )
        body = row(main, side, grow=main)
        self.setLayout(column(head, self.obstacle, self.disputes, body, grow=body))
        session.preview_changed.connect(self._show_preview)
        session.reader.reported.connect(self._show_progress)
        self._show_preview()

    def _show_progress(self, event: Event) -> None:
        if event.kind == "progress":
            self.progress.setValue(int(1000 * event.fraction))

    def _show_preview(self) -> None:
        session, preview, reading = self.session, self.session.preview, self.session.reader.busy
        name = (
            "State of the Union addresses"
            if session.corpus == SAMPLE
            else Path(session.corpus).name
        )
        self.heading.setText(name[:60] or "No corpus yet")
        self.progress.setVisible(reading)
        self.progress.setValue(0)
        self.next_button.setEnabled(bool(preview and not preview.obstacle))
        if not session.corpus:
            start = ("Go to Start", self.link_to("Start"))
            self.obstacle.say("Open a folder of texts, a table or the sample.", "info", start)
        elif reading:
            self.totals.setText("Reading…")
            self.obstacle.say("")
            if preview:
                return
        else:
            lost = session.corpus != SAMPLE and not Path(session.corpus).exists()
            text = preview.obstacle if preview else session.reading_error
            self.obstacle.say(
                text, "error", Changing("Find it…", self._locate_corpus) if lost else None
            )
            if preview and preview.stored:
                text = "These are the documents that the last run used."
                self.obstacle.say(text, "info", ("Read the corpus again", session.read))
            used = [size for size in (preview.sizes if preview else ()) if size.chosen]
            self.totals.setText(
                f"{counted(sum(size.documents for size in used), 'document')} and "
                f"{counted(sum(size.tokens for size in used), 'word')} in {counted(len(used), 'slice')}"
            )
        self.figure.draw(chart(sizes.corpus_sizes, sizes=preview.sizes) if preview else None)
        documents = (
            replace(
                preview.documents,
                note="Click a document to see its text. Double-click a year to correct it.",
            )
            if preview
            else Grid()
        )
        self.documents.show_grid(documents, "")
        self.text.hide()
        self.repairs.setText("\n".join([_skipped(preview), *preview.repairs]) if preview else "")
        self.disputes.say(
            f"The sources disagree on the dates of {counted(preview.disputed, 'document')}. To trust "
            "one source for all documents, choose it under “Dates from”."
            if preview and preview.disputed
            else "",
            "warning",
            ("Show them", self._show_disputes),
        )
        self.problems.show_grid(
            preview.problems if preview else Grid(), "Nothing was skipped or repaired."
        )
        number = len(preview.problems) if preview else 0
        unticked = (
            sum(count for _, count, _, chosen in preview.sizes if not chosen) if preview else 0
        )
        why = ", all in slices that are not ticked" if 0 < unticked == number else ""
        self.tabs.setTabText(1, f"Skipped or repaired ({number:,}{why})")
        with QSignalBlocker(self.slices):
            scrolled, current = self.slices.verticalScrollBar().value(), self.slices.currentRow()
            self.slices.clear()
            for slice, count, words, chosen in preview.sizes if preview else ():
                item = QListWidgetItem(f"{slice}  ·  {counted(count, 'document')}, {words:,} words")
                item.setCheckState(_CHECKED if chosen else _UNCHECKED)
                self.slices.addItem(item)
            self.slices.setCurrentRow(current)
            self.slices.verticalScrollBar().setValue(scrolled)

    def _show_disputes(self) -> None:
        self.tabs.setCurrentIndex(1)
        self.problems.search.setText("dates disagree")

    def _show_text(self, document: Row) -> None:
        self.text.setPlainText("Reading…")
        self.text.show()
        self.session.show_text(document["source"], self.text.setPlainText)

    def _try_pattern(self) -> None:
        """Show what the pattern that is being typed makes of the files' names."""
        preview, typed = self.session.preview, self.form.fields["name_fields"].text().strip()
        sources = preview.documents.columns["source"] if preview else []
        sample, text = sources[:: max(1, len(sources) // 2_000)], ""
        try:
            if typed and sample:
                found = list(map(NamePattern.parse(typed).fields, sample))
                fit = sum(map(bool, found))
                source, fields = next(
                    (pair for pair in zip(sample, found, strict=True) if pair[1]), (sample[0], {})
                )
                made = ", ".join(f"{name} = {value}" for name, value in fields.items())
                share = (
                    "all" if fit == len(sample) else f"{min(0.99, fit / len(sample)):.0%} of the"
                )
                name = source.rpartition("/")[2]
                text = f"Fits {share} names. {name}: {made}." if fit else f"It does not fit {name}."
        except ClusterLabError:
            text = "Put a different name in each pair of braces."
        self.pattern_note.setText(text)
        self.pattern_note.setVisible(bool(text))

    def _locate_corpus(self) -> None:
        ask = dialogs.existing_file if Path(self.session.corpus).suffix else dialogs.folder
        if path := ask(self, "Where is the corpus now?"):
            self.session.move_corpus(path)

    def _slice_names(self) -> list[str]:
        return [size.slice for size in self.session.preview.sizes] if self.session.preview else []

    def _choose_all_slices(self) -> None:
        already = not self.session.settings.slices
        self.session.change(slices=())
        self.session.status_message.emit(
            f"Every slice is {'already' if already else 'now'} chosen."
        )

    def _toggle_slice(self, name: str) -> None:
        if name in self._slice_names():
            item = self.slices.item(self._slice_names().index(name))
            item.setCheckState(_UNCHECKED if item.checkState() == _CHECKED else _CHECKED)

    def _slices_ticked(self) -> None:
        names = self._slice_names()
        ticked = [n for i, n in enumerate(names) if self.slices.item(i).checkState() == _CHECKED]
        if ticked:
            # What the last run read may be only some of the corpus's slices.
            preview = self.session.preview
            partial = bool(preview and preview.stored and self.session.settings.slices)
            self.session.change(slices=() if ticked == names and not partial else ticked)
        else:
            self._show_preview()
            self.session.status_message.emit("At least one slice must stay chosen.")

    def _exclude_selected_documents(self, exclude: bool) -> None:
        chosen = {document["source"] for document in self.documents.selected()}
        before = set(self.session.choices.excluded_documents)
        changed = chosen - before if exclude else chosen & before
        if changed:
            self.session.corrections.correct(excluded_documents=before ^ changed)
            done = "Left out" if exclude else "Put back"
            said = f"{done} {counted(len(changed), 'document')}. Undo takes that back."
        elif not chosen:
            said = "Select documents in the table first."
        elif exclude:
            said = "Nothing changed: you have left these documents out already."
        else:
            said = "Nothing changed: only a document that you left out can be put back."
        self.session.status_message.emit(said)

    def _date_edited(self, document: Row, _: str, text: str) -> None:
        dates = {k: v for k, v in self.session.choices.dates.items() if k != document["source"]}
        if text := text.strip():
            if not (text.isdecimal() and 3 <= len(text) <= 4):
                self.session.failed.emit(f"“{text}” is not a year. Type one such as 1851.")
                return
            dates[document["source"]] = int(text)
        self.session.corrections.correct(dates=dates)
        dated = f"is now dated {text}" if text else "has the date that the corpus gives it"
        self.session.status_message.emit(f"{document['document']} {dated}.")
