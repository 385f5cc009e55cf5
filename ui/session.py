"""The state that all pages show: the corpus, the settings, the corrections and the results."""

import os
import tempfile
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QStandardPaths

from clusterlab.actions.freshness import CurrentInputs, outcome_names
from clusterlab.actions.replies import Outline, Preview
from clusterlab.analyses.description import Answer, AnyAnalysis, Query, query
from clusterlab.analyses.registry import BY_COMMAND
from clusterlab.calls import Call, Reply, call
from clusterlab.corpus.sample import DEMO_SLICES, SAMPLE
from clusterlab.errors import ClusterLabError, worded
from clusterlab.output.grids import with_sources
from clusterlab.project.choices import Choices, Corrections, Edit
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.options import BaseSettings
from clusterlab.project.record import Record
from clusterlab.project.settings import READING, Settings
from clusterlab.text import tokeniser

from .corrections import CorrectionsEditor
from .helper import background, changed_files, opened, running, saving
from .recent import remember
from .service import Failed, Service
from .state import ProjectState, first_results
from .teaching import ThemeEdits


class Session(ProjectState):
    """The state that all pages read and change, with the helper processes that work on it."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.word = self.reading_error = ""
        self.corrections = CorrectionsEditor(self, Corrections())
        self._has_run = False
        self._changed_files: dict[str, list[str]] = {}
        self.further = _further_settings(None)
        self.preview: Preview | None = None
        self.documents_corrected.connect(self.read)
        for signal in (self.themes_changed, self.groups_changed, self.selections_changed):
            signal.connect(self.results_replaced)
            signal.connect(self.reload)
        self.groups_changed.connect(self._regroup_preview)
        self.marks_changed.connect(lambda: self.reload(after_marks=True))
        self._reloads = 0
        self.viewer, self.reader, self.writer = Service(self), Service(self), Service(self)
        self.checker, self.mapper, self.contraster = Service(self), Service(self), Service(self)
        self.reporter = Service(self)
        self.theme_edits = ThemeEdits(self, self.viewer, self._apply)
        self._scratch = tempfile.TemporaryDirectory(
            prefix="clusterlab-", ignore_cleanup_errors=True
        )

    @property
    def choices(self) -> Choices:
        """The corrections to the corpus and the words, as they are now."""
        return self.corrections.choices

    @property
    def settled(self) -> bool:
        """Whether the results on show have all edits of themes, so that an answer is current."""
        return not (self.theme_edits.busy or self._reloads)

    def _apply(self, edit: Edit) -> bool:
        return self.corrections.apply(edit)

    @property
    def changed_files(self) -> set[str]:
        """The names of input files that have changed since the results were made."""
        return {name for names in self._changed_files.values() for name in names}

    @property
    def services(self) -> list[Service]:
        """All the helper processes' queues: one for each kind of work, so that none waits for another."""
        main = [self.viewer, self.reader, self.writer]
        return [*main, self.checker, self.mapper, self.contraster, self.reporter]

    def release_files(self) -> None:
        """Start the helpers afresh. On Windows, a file that one has mapped cannot be deleted."""
        for service in (self.viewer, self.mapper, self.contraster, self.reporter):
            service.restart()
        if not self.writer.busy:
            self.writer.restart()

    def close(self) -> None:
        """End the helper processes."""
        for service in self.services:
            service.close()
        self._scratch.cleanup()

    def open_path(self, path: str) -> None:
        """Open a project, or else take the folder or file as a corpus."""
        folder = ProjectFolder(path)
        try:
            if folder.exists():
                record = folder.latest()
                settings = record.settings if folder.has_unfinished() else folder.typed_settings()
                self._open(record.corpus, folder, settings, record)
                remember(self.project)
                self.reopened.emit(
                    first_results(bool(settings.models or settings.vectors))
                    if record.results
                    else next(iter(record.analyses), "Corpus")
                )
            elif os.path.exists(path):
                self.open_corpus(os.path.abspath(path))
            else:
                raise ClusterLabError(f"{path} does not exist. It may have been moved.")
        except ClusterLabError as error:
            self.failed.emit(worded(error.parts, self.viewer.controls))

    def open_corpus(self, corpus: str) -> None:
        """Start a new project for a corpus. Nothing is written until there is something to keep."""
        settings = Settings(slices=DEMO_SLICES) if corpus == SAMPLE else Settings()
        documents = QStandardPaths.writableLocation(
            QStandardPaths.StandardLocation.DocumentsLocation
        )
        name = "Sample" if corpus == SAMPLE else Path(corpus).stem or "Project"
        self._open(corpus, _unused_folder(Path(documents, "ClusterLab"), name), settings, None)
        self.navigate.emit("Corpus", None)

    def _open(
        self, corpus: str, folder: ProjectFolder, settings: Settings, record: Record | None
    ) -> None:
        saved = folder.corrections()
        self.closing.emit()
        self.corrections = CorrectionsEditor(self, saved)
        self._has_run = bool(record and record.results)
        self._changed_files = {}
        self.further = _further_settings(record)
        self.corpus, self.project, self.settings = corpus, str(folder.path), settings
        self.preview = self.outline = None
        self.word = self.reading_error = ""
        for service in (self.reader, self.mapper, self.contraster, self.reporter):
            service.stop()
        self.opened.emit()
        self.settings_changed.emit()
        self.preview_changed.emit()
        self.results_changed.emit()
        self.reload()

    def read_if_unread(self, afresh: bool) -> None:
        """Load the corpus's preview if there is none: from the last run, or from the files if `afresh` or changed."""
        unread = not self.preview or (afresh and self.preview.stored)
        if not (self.corpus and unread) or self.reading_error or self.reader.busy:
            return

        def arrived(preview: Preview) -> None:
            if not self.preview:
                self.preview = preview
                self.preview_changed.emit()

        if afresh or not self._has_run or self.differences():
            self.read()
        else:
            self.ask(self.read, query(opened.corpus_as_read), arrived)

    def _regroup_preview(self) -> None:
        """Bring new groups into the preview, without reading the corpus if it was not read before."""
        if self.preview and not self.preview.stored:
            self.read()
        elif self.preview:
            self.preview = None
            self.read_if_unread(afresh=False)

    def move_corpus(self, corpus: str) -> None:
        """Point the project at its corpus's new path, and read that."""
        self.corpus = corpus
        self.read()
        self.check_files()

    def move_project(self, path: str) -> None:
        """Keep the project in another folder: a new one, or one inside a folder that is in use."""
        folder = ProjectFolder(path)
        if folder.path == Path(self.project):
            return
        if folder.path.is_dir() and any(folder.path.iterdir()):
            if folder.exists():
                self.failed.emit(f"{path} is another project. Open it, or choose a new folder.")
                return
            folder = _unused_folder(folder.path, Path(self.project).name)
        earlier = ProjectFolder(self.project)
        self.project, self.outline = str(folder.path), None
        if earlier.exists():
            self.corrections.copy_from(earlier)
        self.status_message.emit(f"The project is now kept in {self.project}.")
        self.settings_changed.emit()
        self.results_changed.emit()

    def change(self, **changes: object) -> None:
        """Change settings. A bad value raises, and changes nothing."""
        if changes.get("slice_by", self.settings.slice_by) != self.settings.slice_by:
            changes["slices"] = ()
        before, self.settings = self.settings, self.settings.changed(**changes)
        if self.settings != before:
            if any(getattr(before, name) != getattr(self.settings, name) for name in READING):
                self.read()
            self.settings_changed.emit()

    def change_further(self, analysis: AnyAnalysis, **changes: object) -> None:
        """Change the settings of a further analysis. A bad value raises, and changes nothing."""
        before = self.further[analysis.name]
        self.further[analysis.name] = before.changed(**changes)
        if self.further[analysis.name] != before:
            self.settings_changed.emit()

    def settings_of(self, analysis: AnyAnalysis | None) -> BaseSettings:
        """The present settings of an analysis, or else of the main job."""
        return self.further.get(analysis.name, self.settings) if analysis else self.settings

    def revert_changes(self, analysis: AnyAnalysis | None) -> None:
        """Return to the settings and corrections that the results were made with."""
        assert self.outline
        settings, used = self.settings, self.outline.analyses
        fields: dict[str, Any] = {}
        for name in outcome_names(analysis):
            if inputs := used.get(name):
                fields |= inputs.corrections
                fields["groups"] = {**fields.get("groups", self.choices.groups), **inputs.groups}
                if isinstance(inputs.settings, Settings):
                    self.settings = inputs.settings
                else:
                    self.further[name] = inputs.settings
                    self.settings = self.settings.with_reading(inputs.reading or self.settings)
        self.corrections.restore(**fields)
        self.status_message.emit("Settings and corrections are again those of these results.")
        if self.preview and settings.reading() != self.settings.reading():
            self.read()

    def load_outside_changes(self) -> None:
        """Load corrections that other processes have saved, and check the input files for changes."""
        if self.project:
            self.corrections.load_outside_changes()
            self.check_files()

    def check_files(self) -> None:
        """Find out, in the background, which files have changed since the results were made."""
        project = self.project

        def arrived(changed: dict[str, list[str]]) -> None:
            if project == self.project and changed != self._changed_files:
                self._changed_files = changed
                self.settings_changed.emit()

        if self.outline:
            check = call(changed_files.changed_files_of, project, self.corpus)
            self.checker.ask(self, check, arrived, self.failed.emit)

    def revert(self) -> None:
        """Go back from an unfinished run to the last finished results, and their settings."""
        project = self.project

        def reverted(sentence: str) -> None:
            if project == self.project:
                self.open_path(project)
            self.status_message.emit(sentence)

        self.writer.ask(object(), call(running.revert, project), reverted, self.failed.emit)

    def read(self) -> None:
        """Read the corpus in the background for a new preview. Unchanged files are not read twice."""
        if self.reader.busy:
            self.reader.stop()

        def arrived(preview: Preview | None, error: str = "") -> None:
            self.preview, self.reading_error = preview, error
            self.preview_changed.emit()
            self.check_files()

        look = call(
            background.preview, self.corpus, self.settings, self.choices, self._scratch.name
        )
        self.reader.ask(self, look, arrived, lambda text: arrived(None, text))
        self.preview_changed.emit()

    def show_text(self, identity: str, show: Callable[[str], object]) -> None:
        """Pass `show` a document's text as it will be analysed, or the error, once it is read."""
        reading = call(
            background.text_as_read, self.corpus, self.settings, self._scratch.name, identity
        )
        self.checker.ask(self.show_text, reading, show, show)

    def reload(self, after_marks: bool = False) -> None:
        """Fetch the outline of the project's results in the background, and signal any change."""
        project = self.project

        def arrived(outline: Outline | None) -> None:
            self._reloads -= 1
            if project == self.project:
                before, self.outline = self.outline, outline
                if not (before and outline and before.analyses == outline.analyses):
                    self._changed_files = {}
                    self.check_files()
                    self.results_replaced.emit()
                elif after_marks:
                    self.refitted.emit()
                    return
                self.results_changed.emit()

        def failed(message: str) -> None:
            self._reloads -= 1
            self.failed.emit(message)

        # Never dropped: each answer tells us what the helper now shows.
        self._reloads += 1
        self.viewer.ask(object(), call(opened.outline, project), arrived, failed)

    def ask(
        self,
        topic: object,
        asked: Query[Reply],
        done: Callable[[Reply], object],
        failed: Failed | None = None,
        by: Service | None = None,
    ) -> None:
        """Run a query on the open project in the helper `by`, and pass the reply to `done`.

        It replaces any request on the same `topic`. A reply about a closed project is dropped.
        """
        project = self.project

        def arrived(reply: Reply) -> None:
            if project == self.project:
                done(with_sources(reply, asked))

        answer = Call(opened.answer_afresh if by else opened.answer, (project, asked), {})
        (by or self.viewer).ask(topic, answer, arrived, failed or self.failed.emit)

    def write(self, saving: Call[str]) -> None:
        """Make a call that writes files in the background, and show its sentence in the status bar."""
        self.status_message.emit("Saving…")
        self.writer.ask(object(), saving, self.status_message.emit, self.failed.emit)

    def save_answer(self, asked: Query[Answer], path: str) -> None:
        """Write the whole table that answers a query to a CSV file, in the background."""
        self.write(call(saving.save_answer, self.project, asked, path))

    @property
    def saving(self) -> bool:
        """Whether closing now would lose something that the user has asked to keep."""
        return self.writer.busy or self.viewer.saving or self.reporter.saving

    def as_word(self, typed: str) -> str:
        """Normalise typed text to the form in which the tables hold a word."""
        return tokeniser.as_word(typed, self.settings.language)

    def query_for(self, word: str) -> str:
        """The query that finds a word of the tables, with all that was merged into it."""
        variants = [variant for variant, form in self.choices.spellings.items() if form == word]
        return "|".join(map(self.written, [word, *variants]))

    def select_word(self, word: str) -> None:
        """Make a word the selected one, which every view highlights."""
        if word != self.word:
            self.word = word
            self.word_changed.emit()

    def differences(self, analysis: AnyAnalysis | None = None) -> list[str]:
        """What has changed since an analysis, or else the main job, was run. Empty if it is current."""
        corrections = Corrections(characters=self.corrections.characters).with_choices(self.choices)
        present = CurrentInputs(self.settings, self.further, corrections, self._changed_files)
        return present.changes(analysis, self.outline.analyses if self.outline else {})


def _unused_folder(parent: Path, name: str) -> ProjectFolder:
    """The first of “name”, “name 2”, “name 3”… that does not exist in `parent`."""
    paths = (parent / (f"{name} {n}" if n > 1 else name) for n in count(1))
    return ProjectFolder(next(path for path in paths if not path.exists()))


def _further_settings(record: Record | None) -> dict[str, BaseSettings]:
    """The settings that each further analysis was last run with, or else its defaults."""
    made = {}
    for analysis in BY_COMMAND.values():
        outcome = analysis.outcome_in(record) if record else None
        made[analysis.name] = (
            outcome.made_from(record).settings if record and outcome else analysis.settings()
        )
    return made
