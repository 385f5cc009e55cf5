"""The user's own work in the open project. It is saved as it is made, and can be undone."""

import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from msgspec import structs

from clusterlab.errors import ClusterLabError, listed
from clusterlab.project.choices import CharacterCorrections, Choices, Corrections, Edit
from clusterlab.project.clippings import Clipping, MadeItem
from clusterlab.project.files import atomic_write, cannot_write
from clusterlab.project.folder import ProjectFolder

from .recent import remember
from .state import ProjectState
from .undo import UndoHistory


class CorrectionsEditor:
    """Edits and saves one project's corrections, seed words and report clippings, with undo."""

    def __init__(self, session: ProjectState, saved: Corrections) -> None:
        self._session = session
        self.choices = self._saved_choices = saved.choices
        self.characters: Mapping[str, CharacterCorrections] = saved.characters
        self._saved = saved
        self.history = UndoHistory()

    @property
    def _folder(self) -> ProjectFolder:
        return ProjectFolder(self._session.project)

    def save(self) -> bool:
        """Create the project if it is new and store the corrections in it. Return whether that worked."""
        return self._update_saved(lambda saved: saved)

    def correct(self, **changes: Any) -> None:
        """Replace fields of the user's `Choices`, save them, and signal the change."""
        before, self.choices = self.choices, replace(self.choices, **changes)
        self.save()
        self._signal_changes(before)

    def restore(self, **fields: Any) -> None:
        """Replace fields of the saved corrections with the values that a run used."""
        before = self.choices
        self._update_saved(lambda saved: replace(saved, **fields))
        self._signal_changes(before)

    def seed(self, words: Iterable[str], theme: str) -> None:
        """Add words to the seeds of a theme, which may be a new one."""
        kept = dict(self.choices.theme_seeds)
        theme = next((name for name in kept.values() if name.casefold() == theme.casefold()), theme)
        self.correct(theme_seeds=kept | dict.fromkeys(words, theme))

    def apply(self, edit: Edit) -> bool:
        """Save an edit of themes, and return whether that worked. The caller signals the change."""
        return self._update_saved(lambda saved: saved.with_all_edits(edit.before, edit.after))

    def merge(self, words: list[str]) -> None:
        """Count these words as the first of them, from the next run on."""
        spellings, written = self.choices.spellings, self._session.written
        first, *rest = (spellings.get(word, word) for word in words)
        moved = {word: first if form in rest else form for word, form in spellings.items()}
        merged = moved | {word: first for word in rest if word != first}
        names = listed(map(written, words[1:]))
        if merged == spellings:
            self._session.status_message.emit("Nothing changed: these words are merged already.")
            return
        self.correct(spellings=merged)
        self._session.status_message.emit(
            f"{names} will count as {written(first)} once you update the results. Undo takes that back."
        )

    def correct_characters(self, document: str, changes: CharacterCorrections | None) -> None:
        """Add merges or genders to the corrections of a document's characters; None clears them."""

        def change(saved: Corrections) -> Corrections:
            corrections = dict(saved.characters)
            own = corrections.pop(document, {})
            if changes:
                corrections[document] = own.copy()
                for kind in ("merges", "genders"):
                    if kind in changes:
                        corrections[document][kind] = own.get(kind, {}) | changes[kind]
            return replace(saved, characters=corrections)

        self._update_saved(change)
        self._session.settings_changed.emit()

    def clip(self, title: str, item: MadeItem) -> None:
        """Add an item to the end of the report."""
        added = structs.replace(item.clipping, title=title)
        if self._save_pictures([item]) and self.edit_report(lambda items: [*items, added]):
            self._session.status_message.emit("Added to the report. It is on the Report page.")
            if item.warning:
                self._session.failed.emit(
                    f"The figure is in the report, but is not yet fit to print. {item.warning}"
                )

    def refresh_items(self, made: Sequence[tuple[Clipping, MadeItem]]) -> bool:
        """Replace items by their new forms, in one step that can be undone."""

        def change(items: list[Clipping]) -> list[Clipping]:
            for old, new in made:
                # The user may have typed since the item was sent to be made.
                places = [n for n, one in enumerate(items) if old.made_like(one)]
                for place in ([n for n in places if items[n] == old] or places)[:1]:
                    items[place] = items[place].refreshed(new.clipping)
            return items

        saved = self._save_pictures([new for _, new in made])
        return saved and self.edit_report(change)

    def edit_report(self, change: Callable[[list[Clipping]], list[Clipping]]) -> bool:
        """Save a change to the list of the report's items. Return whether that worked."""
        done = self._update_saved(lambda old: replace(old, clippings=change(list(old.clippings))))
        self._session.report_changed.emit()
        return done

    def name_report(self, title: str) -> None:
        """Save the report's title."""
        self._update_saved(lambda saved: replace(saved, report_title=title))

    def _save_pictures(self, items: Sequence[MadeItem]) -> bool:
        """Write the items' pictures into the project. Earlier ones stay, since Undo needs them."""
        folder = self._folder
        if not self.save():
            return False
        try:
            for clipping, picture, _ in items:
                if picture:
                    folder.clippings.mkdir(exist_ok=True)
                    with atomic_write(folder.clippings / clipping.picture, "wb") as file:
                        file.write(picture)
        except OSError as error:
            self._session.failed.emit(cannot_write(error, folder.path).note)
            return False
        return True

    @property
    def citation(self) -> str:
        """The pattern by which quotations are cited. Empty for the default."""
        return self._saved.citation

    def cite_by(self, pattern: str) -> None:
        """Save the pattern by which quotations are cited."""
        before = self._saved
        self._update_saved(lambda saved: replace(saved, citation=" ".join(pattern.split())))
        self._signal_citation(before)

    def _signal_citation(self, before: Corrections) -> None:
        if before.citation != self.citation:
            self._session.citation_changed.emit()
            self._session.names_changed.emit()

    def undo(self, redo: bool = False) -> None:
        """Undo the last correction or, with `redo`, redo the last one that was undone."""
        if not (step := self.history.pop(redo)):
            self._session.status_message.emit(f"There is nothing to {'redo' if redo else 'undo'}.")
            return
        before, taught = self.choices, self._saved
        if not self._update_saved(lambda saved: saved.with_all_edits(*step), undoable=False):
            self.history.pop(not redo)
            return
        self._signal_changes(before)
        self._signal_teaching(taught)
        self._signal_citation(taught)
        self._session.names_changed.emit()
        self._session.status_message.emit("Redone." if redo else "Undone.")

    def copy_from(self, earlier: ProjectFolder) -> None:
        """Copy all that was saved in the project's earlier folder, with the report's pictures."""
        saved = self._update_saved(lambda _: earlier.corrections(), undoable=False)
        if saved and earlier.clippings.is_dir():
            try:
                shutil.copytree(earlier.clippings, self._folder.clippings, dirs_exist_ok=True)
            except OSError as error:
                self._session.failed.emit(cannot_write(error, self._folder.path).note)

    def load_outside_changes(self) -> None:
        """Load corrections that other processes have saved, keeping unsaved edits made here."""
        try:
            saved = self._folder.corrections()
        except ClusterLabError as error:
            self._session.failed.emit(error.note)
            return
        if (saved.choices, saved.characters) != (self._saved_choices, self.characters):
            seeds, earlier = self.choices.theme_seeds, self.choices
            self.choices = saved.with_edits(self._saved_choices, self.choices)
            self._saved_choices, self.characters = saved.choices, saved.characters
            self._session.settings_changed.emit()
            if seeds != self.choices.theme_seeds:
                self._session.themes_changed.emit()
            self._signal_naming(earlier)
        before, self._saved = self._saved, saved
        self._signal_teaching(before)
        self._signal_citation(before)

    def _signal_teaching(self, before: Corrections) -> None:
        """Signal new marks and edits of themes, unless new seeds have been signalled with them."""
        if before.theme_seeds != self._saved.theme_seeds:
            return
        if list(before.theme_edits) != list(self._saved.theme_edits):
            self._session.themes_changed.emit()
        elif list(before.theme_marks) != list(self._saved.theme_marks):
            self._session.marks_changed.emit()

    def _signal_changes(self, before: Choices) -> None:
        """Emit the signals for whatever differs between `before` and the present choices."""
        now, session = self.choices, self._session
        if (before.dates, before.excluded_documents) != (now.dates, now.excluded_documents):
            session.documents_corrected.emit()
        session.settings_changed.emit()
        if before.theme_seeds != now.theme_seeds:
            session.themes_changed.emit()
        self._signal_naming(before)

    def _signal_naming(self, before: Choices) -> None:
        """Signal a change of the groups or of the saved selections."""
        if before.groups != self.choices.groups:
            self._session.groups_changed.emit()
        elif before.selections != self.choices.selections:
            self._session.selections_changed.emit()

    def _update_saved(
        self, change: Callable[[Corrections], Corrections], undoable: bool = True
    ) -> bool:
        """Apply `change` and unsaved edits to the corrections on disk. Return whether that worked.

        They are read afresh, since another process may have saved corrections too.
        """
        folder, session = self._folder, self._session

        def edit(stored: Corrections) -> Corrections:
            changed = change(stored)
            changed = changed.with_choices(changed.with_edits(self._saved_choices, self.choices))
            if undoable:
                self.history.add(stored, changed)
            return changed

        try:
            if not folder.exists():
                with folder.writing(session.corpus, session.settings):
                    pass
            saved = folder.update_corrections(edit)
        except ClusterLabError as error:
            session.failed.emit(error.note)
            return False
        self.choices = self._saved_choices = saved.choices
        self.characters, self._saved = saved.characters, saved
        remember(session.project)
        return True
