"""Groups are ticked and selections are named in the real window."""

import pytest
from made import jobs_in_process, rows
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMenu

import clusterlab
from clusterlab.project.folder import ProjectFolder
from ui.widgets.groups import GroupsDialog

pytestmark = pytest.mark.slow
COUNTRIES = ("RUS", "POL", "USA", "IND")


def action(field, text, submenu=""):
    field.menu.aboutToShow.emit()
    menus = [menu for menu in field.menu.findChildren(QMenu) if menu.title() == submenu]
    return next(a for a in (menus[-1] if submenu else field.menu).actions() if a.text() == text)


def opened_dialog(user, field, *where):
    user.choose(action(field, *where))
    return field.findChildren(GroupsDialog)[-1]


def test_groups_and_selections_are_made_edited_and_undone(user, tmp_path):
    lines = [f"195{n},{name},We want {'peace ' * 2**n}now." for n, name in enumerate(COUNTRIES)]
    (table := tmp_path / "speeches.csv").write_text("\n".join(["year,country,text", *lines]))
    with jobs_in_process():
        folder = ProjectFolder(clusterlab.run(table, tmp_path / "project", models="none").path)
    user.open(folder.path)
    session, field = user.session, user.page("Word").within

    dialog = opened_dialog(user, field, "Group values…")
    user.patch.setattr(QInputDialog, "getText", lambda *_, text: ("East", True))
    user.click(dialog.add_button)
    dialog.values.topLevelItem(3).setCheckState(0, Qt.CheckState.Checked)
    dialog.values.topLevelItem(3).setCheckState(0, Qt.CheckState.Unchecked)
    user.type(dialog.search, "rus, pol")
    user.click(dialog.all_button)
    assert dialog.groups.item(0).text() == "East (2 values, 2 documents)"
    user.type(dialog.name, "Country")
    user.click(dialog.save_button)
    user.settle()
    assert "already have a field “country”" in dialog.message.label.text()
    user.type(dialog.name, "bloc")
    user.click(dialog.save_button)
    user.finish()
    assert (session.outline.fields["bloc"], session.differences()) == (["East"], [])
    assert [row["bloc"] for row in rows(folder.results / "documents.csv")] == [
        "East",
        "East",
        "",
        "",
    ]

    user.type(field.field, "bloc=east; 1950s")
    user.choose(action(field, "Save this selection…"), "Early East")
    user.choose(action(field, "Early East", "Rename a selection"), "East & co")
    assert field.conditions == ("East & co",)
    assert len(clusterlab.open_project(folder.path).search("peace", "East & co")) == 1 + 2
    user.choose(action(field, "East && co", "Remove a selection"))
    assert field.conditions == ("bloc=east", "1950s")

    (blocs := tmp_path / "blocs.csv").write_text("country,bloc\nUSA,West\nCAN,West\n")
    dialog = opened_dialog(user, field, "bloc", "Edit groups")
    user.patch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(blocs), ""))
    user.click(dialog.file_button)
    user.settle()
    assert "No document has the country CAN" in dialog.message.label.text()
    user.click(dialog.save_button)
    user.settle()
    assert session.outline.fields["bloc"] == ["West"]
    session.corrections.undo()
    user.settle()
    assert folder.corrections().groups["bloc"].groups == {"RUS": "East", "POL": "East"}

    session.change(filters=["bloc=East"])
    user.runner.start()
    user.finish()
    dialog = opened_dialog(user, field, "bloc", "Edit groups")
    user.type(dialog.search, "IND")
    user.click(dialog.all_button)
    user.click(dialog.save_button)
    user.settle()
    assert session.differences() == ["your groups"]
    session.revert_changes(None)
    assert "IND" not in folder.corrections().groups["bloc"].groups
