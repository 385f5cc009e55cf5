"""Items are added, arranged, annotated and refreshed in the real window."""

import pytest
from made import Themes
from PySide6.QtCore import QModelIndex, QSettings, Qt

from clusterlab.project.folder import ProjectFolder
from ui.widgets.figure_dialog import FigureDialog
from ui.widgets.table_dialog import TableDialog


def saved(project):
    return list(ProjectFolder(project).corrections().clippings)


def titles(project):
    return [one.title for one in saved(project)]


def add_three(user, project):
    """The list of themes, a passage of the first, and a word's frequency."""
    user.open(project)
    page = user.page("Themes")
    page.themes.clip()
    page.detail.passages.view.setCurrentRow(0)
    user.click(page.detail.passages.report_button)
    word = user.page("Word")
    user.type(word.entry, Themes().themes[0][0][0])
    word.frequency.clip()
    user.settle()
    return user.page("Report")


@pytest.mark.slow
def test_items_are_renamed_annotated_reordered_and_removed(user, project):
    page = add_three(user, project)
    assert [one.kind for one in saved(project)] == ["table", "quotation", "figure"]
    for place, name in enumerate(("A", "B", "<b>C")):
        page.items.setCurrentRow(place)
        user.type(page.editor.title, name)
    page.editor.note.setPlainText("First.\nSecond.")
    user.click(page.up_button)
    assert titles(project) == ["A", "<b>C", "B"]
    assert saved(project)[1].note_paragraphs == ["First.", "Second."]
    assert page.items.currentItem().text() == "Figure 1: <b>C"
    page.items.model().moveRow(QModelIndex(), 0, QModelIndex(), 3)  # as dragging does
    user.settle()
    assert (titles(project), page.editor.title.text()) == (["<b>C", "B", "A"], "A")
    page.items.setFocus()
    user.bot.keyClick(page.items, Qt.Key.Key_Up, Qt.KeyboardModifier.ControlModifier)
    assert titles(project) == ["<b>C", "A", "B"]
    user.bot.keyClick(page.items, Qt.Key.Key_Delete)
    assert titles(project) == ["<b>C", "B"]
    user.window.undo_action.trigger()
    user.settle()
    assert (titles(project), page.items.count()) == (["<b>C", "A", "B"], 3)

    user.click(page.design_button)
    user.settle()
    dialog = page.findChild(TableDialog)
    dialog.rows.setValue(2)
    dialog.columns.item(0).setCheckState(Qt.CheckState.Unchecked)
    dialog.accept()
    user.settle()
    table = saved(project)[1].table
    assert "theme" not in table and len(table["label"]) == 2
    page.items.setCurrentRow(0)
    user.click(page.design_button)
    user.settle()
    figure = page.findChild(FigureDialog)
    figure.size_boxes[0].setValue(11)
    user.click(figure.report_button)
    user.settle()
    assert (saved(project)[0].width_cm, titles(project)) == (11, ["<b>C", "A", "B"])

    user.bot.keyClicks(page.report_title, "Whales")
    page.editor.note.setPlainText("Typed just before closing.")
    user.close()
    assert ProjectFolder(project).corrections().report_title == "Whales"
    assert saved(project)[0].note == "Typed just before closing."


@pytest.mark.slow
def test_outdated_items_are_marked_and_refreshed_in_one_step(user, project, tmp_path):
    page = add_three(user, project)
    assert not page.summary.isVisible()
    user.type(page.editor.title, "Mine")
    before = saved(project)
    user.choose(user.page("Themes").edit_menu.actions()[0], "Whaling")
    user.page("Report")
    assert "1 item is out of date" in page.summary.label.text()
    assert page.items.item(0).text() == "Table 1: Mine\nOut of date"
    user.click(page.summary.button)
    user.settle()
    table = saved(project)[0]
    assert table.title == "Mine" and "Whaling" in table.table["label"]
    assert not page.summary.isVisible()
    user.window.undo_action.trigger()
    user.settle()
    assert saved(project) == before and page.summary.isVisible()


@pytest.mark.slow
def test_selected_words_are_quoted_and_follow_a_new_citation_pattern(user, project, themes):
    user.open(project)
    word, typed = user.page("Word"), themes.themes[0][0][0]
    user.type(word.entry, typed)
    user.settle()
    word.lines.view.selectRow(0)
    user.settle()
    assert word.lines.reader.text.find(typed)
    user.click(word.lines.reader.report_button)
    user.settle()
    user.session.corrections.cite_by("Archive 77, {document}")
    page = user.page("Report")
    assert page.items.item(0).text().lower() == f"quotation 1: {typed}".lower()
    assert page.editor.caption.toPlainText().startswith("Archive 77, ")


@pytest.mark.slow
def test_a_figure_is_added_at_the_last_size_with_a_warning_if_that_is_too_small(user, project):
    user.open(project)
    word = user.page("Word")
    user.type(word.entry, "; ".join(one[0][0] for one in Themes().themes))
    for side in ("width", "height"):
        QSettings().setValue(f"figure/{side}", 2)
    word.frequency.clip()
    user.settle()
    assert saved(project)[0].width_cm == 2
    assert "At 2 × 2 cm" in user.errors.pop()


@pytest.mark.slow
def test_every_figure_and_table_of_the_results_can_be_made_again(user, project, themes):
    user.open(project)
    user.type(user.page("Word").entry, themes.themes[0][0][0])
    for name, page in user.window.pages.items():
        if name not in ("Start", "Corpus", "Run", "Associations", "Event chains", "Attribution"):
            user.page(name)
            user.figures_in_all_tabs(page)
    assert {"contrast", "themes", "cluster words", "words", "table"} <= user.remade
