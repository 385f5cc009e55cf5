"""The dialog in which a field's values are ticked into named groups, such as countries into blocs."""

from collections import Counter

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QDialog,
    QHeaderView,
    QListWidget,
    QListWidgetItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from clusterlab.analyses.description import query
from clusterlab.corpus import columns
from clusterlab.corpus.group_files import Recoding
from clusterlab.corpus.groups import Grouping, value_key, with_groupings
from clusterlab.errors import counted

from .. import dialogs
from ..helper import naming
from ..session import Session
from .basics import Banner, Choice, button, column, label, named, row, split, text_field

_MOST_SHOWN = 1_000
_NAME = Qt.ItemDataRole.UserRole


class GroupsDialog(QDialog):
    """Makes a field of groups, or edits the one that is saved as `name`. Only Save changes anything."""

    def __init__(self, parent: QWidget, session: Session, name: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle("Groups")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._saved_name = session, name
        self._counts: dict[str, int] = {}
        self._by_source: dict[str, dict[str, str]] = {}
        """For each field that was tried, the group of each ticked value."""
        self.name = text_field("Name of the new field", "such as bloc", 200)
        self.name.setText(name)
        self.source = Choice[str]("Field to group", self._ask_for_values)
        self.groups = named(QListWidget(), "Groups")
        self.groups.currentRowChanged.connect(lambda _: self._list_values())
        self.search = text_field("Find values", "Find values, such as RUS, POL, HUN")
        self.search.textChanged.connect(lambda _: self._list_values())
        self.values = named(QTreeWidget(), "Values")
        self.values.setRootIsDecorated(False)
        self.values.setHeaderLabels(["Value", "Documents", "Group"])
        self.values.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.values.itemChanged.connect(self._ticked)
        self.message, self.summary = Banner(), label(faint=True)
        self.add_button = button("Add a group…", self._add_group)
        self.rename_button = button("Rename…", self._rename_group)
        self.drop_button = button("Remove", self._drop_group, "Its values are then in no group.")
        self.all_button = button("Tick all found", self._tick_all)
        self.file_button = button(
            "From a file…",
            self._load_file,
            "A CSV or Excel file with lines such as USA,west under a header such as country,bloc.",
        )
        self.remove_button = button("Remove this field", lambda: self._store(Recoding({}, [])))
        self.save_button = button("Save", self._save)
        self._lay_out()
        self.finished.connect(lambda _: session.viewer.drop(self))
        session.closing.connect(self.reject)
        session.ask(self, query(naming.source_fields), self._offer_sources, self._show_error)

    def _lay_out(self) -> None:
        buttons = row(self.add_button, self.rename_button, self.drop_button)
        body = split(
            (column(buttons, self.groups), 2),
            (column(row(self.search, self.all_button), self.values), 3),
        )
        cancel = button("Cancel", self.reject)
        self.setLayout(
            layout := column(
                row("Group the values of", self.source, "into the field", self.name, None),
                body,
                self.summary,
                self.message,
                row(self.file_button, self.remove_button, None, self.save_button, cancel),
                grow=body,
            )
        )
        layout.setContentsMargins(12, 12, 12, 12)
        self.remove_button.setVisible(bool(self._saved_name))
        # Return in the search box must not close the dialog, or press some other button.
        for one in self.findChildren(type(cancel)):
            one.setAutoDefault(False)
        self.resize(780, 540)
        self._list_values()

    @property
    def _members(self) -> dict[str, str]:
        """The group of each ticked value of the chosen field."""
        return self._by_source.setdefault(self.source.currentText(), {})

    @property
    def _group(self) -> str:
        """The picked group, into which ticks go. Empty if there is none."""
        return str(item.data(_NAME)) if (item := self.groups.currentItem()) else ""

    def _group_names(self) -> list[str]:
        return [self.groups.item(n).data(_NAME) for n in range(self.groups.count())]

    def _show_error(self, message: str) -> None:
        self.message.say(message, "error")

    def _offer_sources(self, names: list[str]) -> None:
        self.source.offer([(name, name) for name in names])
        if saved := self._session.choices.groups.get(self._saved_name):
            self._show_grouping(saved)
        else:
            self._ask_for_values()

    def _show_grouping(self, grouping: Grouping) -> None:
        offered = list(map(self.source.itemText, range(self.source.count())))
        self.source.select(columns.find(offered, grouping.source))
        self._by_source[self.source.currentText()] = dict(grouping.groups)
        self.groups.clear()
        self._ask_for_values()

    def _ask_for_values(self) -> None:
        def arrived(counts: dict[str, int]) -> None:
            spelt = {value_key(value): value for value in counts}
            members = {spelt.get(value_key(v), v): group for v, group in self._members.items()}
            self._by_source[self.source.value] = members
            self._counts = counts | {value: 0 for value in members if value not in counts}
            for group in members.values():
                self._add(group)
            self.groups.setCurrentRow(0)
            self._list_values()

        self._counts = {}
        self._list_values()
        asked = query(naming.value_counts, self.source.value)
        self._session.ask(self, asked, arrived, self._show_error)

    def _add(self, group: str) -> None:
        """Pick the group of this name, after adding it if it is new."""
        keys = list(map(value_key, self._group_names()))
        if value_key(group) not in keys:
            item = QListWidgetItem()
            item.setData(_NAME, group)
            self.groups.addItem(item)
        self.groups.setCurrentRow([*keys, value_key(group)].index(value_key(group)))

    def _add_group(self) -> None:
        if group := dialogs.text(self, "Add a group", "Its name, such as Eastern bloc"):
            self._add(group)
            self.search.clear()
            self.search.setFocus()

    def _rename_group(self) -> None:
        """Rename the picked group. The name of another one merges the two."""
        old = self._group
        if (new := dialogs.text(self, "Rename the group", "Its new name", old)) and new != old:
            self.groups.takeItem(self.groups.currentRow())
            self._add(new)
            for members in self._by_source.values():
                members.update({v: self._group for v, group in members.items() if group == old})
            self._list_values()

    def _drop_group(self) -> None:
        old = self._group
        self._by_source = {
            source: {value: group for value, group in members.items() if group != old}
            for source, members in self._by_source.items()
        }
        self.groups.takeItem(self.groups.currentRow())
        self._list_values()

    def _found(self) -> list[str]:
        """The values that hold any of the texts in the search box."""
        typed = self.search.text().replace("|", ",").split(",")
        wanted = [value_key(text) for text in typed if text.strip()] or [""]
        return [one for one in self._counts if any(text in value_key(one) for text in wanted)]

    def _list_values(self) -> None:
        found, members, group = self._found(), self._members, self._group
        with QSignalBlocker(self.values):
            self.values.clear()
            for value in found[:_MOST_SHOWN]:
                cells = [value, f"{self._counts[value]:,}", members.get(value, "")]
                item = QTreeWidgetItem(self.values, cells)
                if group:
                    ticked = members.get(value) == group
                    item.setCheckState(
                        0, Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
                    )
        for one in (self.rename_button, self.drop_button):
            one.setEnabled(bool(group))
        self.all_button.setEnabled(bool(group and found and self.search.text().strip()))
        self._show_sizes()

    def _ticked(self, item: QTreeWidgetItem) -> None:
        if item.checkState(0) == Qt.CheckState.Checked:
            self._members[item.text(0)] = self._group
        else:
            self._members.pop(item.text(0), None)
        with QSignalBlocker(self.values):
            item.setText(2, self._members.get(item.text(0), ""))
        self._show_sizes()

    def _tick_all(self) -> None:
        self._members.update(dict.fromkeys(self._found(), self._group))
        self._list_values()

    def _show_sizes(self) -> None:
        """Show each group's values and documents, and what is to be done or is left."""
        members, documents = self._members, Counter[str]()
        values = Counter(members.values())
        for value, number in self._counts.items():
            documents[members.get(value, "")] += number
        for place, group in enumerate(self._group_names()):
            sizes = f"{counted(values[group], 'value')}, {counted(documents[group], 'document')}"
            self.groups.item(place).setText(f"{group} ({sizes})")
        hidden = len(self._found()) - _MOST_SHOWN
        self.summary.setText(
            f"Tick the values of “{self._group}”. The field will be blank for the "
            f"{counted(documents[''], 'document')} in no group."
            + f" Search for the {hidden:,} values that are not listed."
            * (hidden > 0)
            if self._group
            else "Add a group, and then tick its values. Or take the groups from a file."
        )

    def _load_file(self) -> None:
        """Show a file's groups for checking or, if it makes several fields, save them all."""

        def arrived(recoding: Recoding) -> None:
            if len(recoding.groups) > 1:
                self._store(recoding, replacing=False)
                return
            [(name, grouping)] = recoding.groups.items()
            self.name.setText(name)
            self._show_grouping(grouping)
            self.message.say(" ".join(recoding.notes))

        if path := dialogs.existing_file(self, "Groups from a file"):
            self._session.ask(self, query(naming.groups_in, path), arrived, self._show_error)

    def _save(self) -> None:
        name = " ".join(self.name.text().split())
        others = [one for one in self._session.choices.groups if one != self._saved_name]
        if not name:
            self._show_error("Give the new field a name, such as bloc.")
            self.name.setFocus()
        elif taken := columns.find(others, name):
            self._show_error(
                f"You already have groups in “{taken}”. Edit those, or choose another name."
            )
        else:
            grouping = Grouping(self.source.currentText(), dict(self._members))
            asked = query(naming.checked_groups, name, grouping)
            self._session.ask(self, asked, self._store, self._show_error)

    def _store(self, recoding: Recoding, replacing: bool = True) -> None:
        """Save these fields and close. With `replacing`, the field that was opened makes way."""
        session, gone = self._session, self._saved_name if replacing else ""
        kept = {name: one for name, one in session.choices.groups.items() if name != gone}
        session.corrections.correct(groups=with_groupings(kept, recoding.groups))
        session.status_message.emit(
            " ".join(recoding.notes) or f"The field “{gone}” is removed. Undo brings it back."
        )
        self.accept()
