"""Maps, the way back, undo and the report, in the real window."""

import re
import tarfile
from itertools import combinations
from pathlib import Path

import pytest
from driving import LEFT
from made import ROOT, cli, rows
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel

from clusterlab.calls import call
from ui.helper import saving
from ui.widgets.figure import FigureView
from ui.widgets.figure_dialog import FigureDialog

SHIFT, PLAIN = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.NoModifier


def drag(user, view, points, modifier):
    user.bot.mousePress(view.viewport(), LEFT, modifier, points[0])
    for point in points[1:]:
        user.bot.mouseMove(view.viewport(), point)
    user.bot.mouseRelease(view.viewport(), LEFT, modifier, points[-1])


@pytest.mark.slow
def test_zoom_lasso_a_theme_undo_and_the_report(user, project, themes, tmp_path):
    user.open(project)
    compare = user.page("Side by side")
    for pane in compare.panes[:2]:
        pane.model.setCurrentText("word2vec skip-gram")
    user.settle()
    a, b = (pane.map for pane in compare.panes[:2])
    planted = {word for word, tag in themes.themes[2] if tag != "NOUN"}
    word = min(planted)
    assert (a.position(word) - b.position(word)).manhattanLength() < a.width() / 3
    assert not any(one.intersects(other) for one, other in combinations(a.labels.values(), 2))

    xs, ys = ([round(axis(a.position(w))) for w in planted] for axis in (QPointF.x, QPointF.y))
    left, right, top, bottom = min(xs) - 3, max(xs) + 3, min(ys) - 3, max(ys) + 3
    drag(
        user,
        a,
        [QPoint(left, top), QPoint(right, top), QPoint(right, bottom), QPoint(left, bottom)],
        SHIFT,
    )
    assert set(compare.lassoed.model.grid.columns["word"]) == planted
    assert len(set(compare.lassoed.model.grid.columns["in_B"])) == 1
    user.settle()

    at, apart, written = (
        a.position(word),
        b.position(word) - b.position(max(planted)),
        len(planted & set(a.labels)),
    )
    wheel = QWheelEvent(
        at,
        at,
        QPoint(),
        QPoint(0, 1800),  # until the words are clear of their cluster's label
        Qt.MouseButton.NoButton,
        PLAIN,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(a.viewport(), wheel)
    user.settle()
    assert (a.position(word) - at).manhattanLength() < 4
    assert (
        b.position(word) - b.position(max(planted))
    ).manhattanLength() > 4 * apart.manhattanLength()
    assert len(planted & set(a.labels)) > written
    before = b.position(word)
    drag(user, a, [QPoint(50, 50), QPoint(80, 50)], PLAIN)
    assert 27 < b.position(word).x() - before.x() < 33

    user.session.select_word(word)
    user.patch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "map.svg"), ""))
    compare.save()
    dialog = compare.findChild(FigureDialog)
    dialog.title.setText("Sea & land")
    dialog.size_boxes[0].setValue(25.4)
    dialog.save()
    user.click(compare.report_button)
    user.settle()
    svg = (tmp_path / "map.svg").read_text("utf-8")
    for text in (
        "Sea &amp; land",
        "1860s, word2vec skip-gram",
        'width="720pt"',
        f"<!-- {user.session.written(word)} -->",
    ):
        assert text in svg

    user.type(compare.theme_name, "<b>Sea")
    user.click(compare.theme_button)
    user.finish()
    assert user.session.choices.theme_seeds == dict.fromkeys(planted, "<b>Sea")
    assert "<b>Sea" in user.session.outline.themes.values()
    for action, named in ((user.window.undo_action, 0), (user.window.redo_action, 3)):
        action.trigger()
        user.finish()
        assert [row["label"] for row in rows(project / "results" / "themes.csv")].count(
            "<b>Sea"
        ) == named

    page = user.page("Word")
    page.lines.view.selectRow(0)
    user.settle()
    user.click(page.lines.reader.report_button)
    user.click(user.page("Report").html_button, tmp_path / "out")
    user.settle()
    report = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert re.findall("<h2[^>]*>(.*?)</h2>", report)[:2] == ["Findings", "Methods"]
    assert page.lines.reader.quotation(False)[0] in report and "&lt;b&gt;Sea" in report
    user.click(user.page("Run").move_button, tmp_path / "elsewhere")
    for folder in (project, tmp_path / "elsewhere"):
        assert not QImage(str(next((folder / "report").iterdir()))).isNull()


@pytest.mark.slow
def test_back_revert_the_manual_and_reopening(user, project, themes):
    first, second = (word for word, _ in themes.themes[0][:2])
    user.open(project)
    assert (
        user.page("Corpus").totals.text().startswith("6 documents") and user.session.preview.stored
    )
    page = user.page("Word")
    for word in (first, second):
        user.type(page.entry, word)
    user.click(user.window.navigation.back_button)
    assert page.entry.text() == first
    user.click(user.window.navigation.forward_button)
    assert page.entry.text() == second

    user.session.change(k=5)
    user.session.corrections.correct(words={first: "exclude"})
    compare = user.page("Side by side")
    user.click(compare.state.other_button)
    assert (user.session.settings.k, user.session.choices.words, compare.state.isVisible()) == (
        8,
        {},
        False,
    )
    user.window.undo_action.trigger()
    assert user.session.choices.words == {first: "exclude"}

    user.window.manual_action.trigger()
    assert user.window.manual.heading == "Side by side"
    compare.panes[1].model.setCurrentText("GloVe")
    compare.count.setCurrentIndex(1)
    user.close()
    user.start()
    user.open(project)
    compare = user.window.pages["Side by side"]
    assert (compare.isVisible(), compare.count.value, user.session.word) == (True, 3, second)
    assert compare.panes[1].title == "1860s, GloVe"


@pytest.mark.slow
def test_the_forms_of_a_search_can_be_narrowed(user, tmp_path):
    (texts := tmp_path / "texts").mkdir()
    (texts / "1951_a.txt").write_text("China met Indo-China. So did China.")
    cli("run", texts, "--out", tmp_path / "project", "--models", "none", "--jobs", "1")
    user.open(tmp_path / "project")
    page = user.page("Word")
    lines = page.lines

    def matches():
        user.settle()
        return [lines.model.hit(row).match for row in range(lines.model.rowCount())]

    user.type(page.entry, "china")
    assert matches() == ["China", "Indo-China", "China"]
    lines.form.setCurrentText("Indo-China (1)")
    assert matches() == ["Indo-China"]
    page.exact.click()
    assert matches() == ["China", "China"]
    user.type(page.entry, "chinna")
    assert not matches() and "Nearest to “chinna”: china" in lines.forms.text()


def test_closing_waits_for_a_file_that_is_being_saved(user, tmp_path):
    user.session.write(call(saving.save_bytes, b"kept", str(tmp_path / "table.csv")))
    user.close()
    assert (tmp_path / "table.csv").read_bytes() == b"kept"


@pytest.mark.slow
def test_closing_waits_for_a_figure_that_is_being_saved(user, project, tmp_path):
    user.open(project)
    figure = next(filter(FigureView.isVisible, user.page("Summary").findChildren(FigureView)))
    user.patch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "a.svg"), ""))
    figure.save()
    figure.findChild(FigureDialog).save()
    user.close()
    assert "</svg>" in (tmp_path / "a.svg").read_text("utf-8")


def test_an_undo_that_cannot_be_saved_can_be_tried_again(user, corpus):
    user.open(corpus)
    user.session.corrections.correct(words={"sea": "exclude"})
    user.page("One model")
    whole = (saved := Path(user.session.project, "annotations.json")).read_bytes()
    saved.write_text("{")
    user.window.undo_action.trigger()
    assert user.errors.pop()
    saved.write_bytes(whole)
    user.window.undo_action.trigger()
    assert user.session.choices.words == {}


@pytest.mark.slow
def test_the_word_page_reopens_on_its_second_tab(user, project, themes):
    user.open(project)
    user.session.select_word(themes.themes[0][0][0])
    user.page("Word").tabs.setCurrentIndex(1)
    user.close()
    user.start()
    user.open(project)
    assert user.window.pages["Word"].frequency.image


def test_a_project_of_the_released_format_shows_every_result(user, tmp_path):
    with tarfile.open(ROOT / "tests" / "compatibility" / "format-1.tar.xz") as packed:
        packed.extractall(tmp_path, filter="data")
    user.open(tmp_path / "project")
    user.session.select_word("john")
    pages = [name for name in user.window.pages if name not in ("Summary", "Themes")]
    drawn = {name for name in pages if user.figures_in_all_tabs(user.page(name))}
    assert drawn >= {
        "Measures",
        "Side by side",
        "One model",
        "Word",
        "Associations",
        "Event chains",
        "Attribution",
    }
    assert (
        user.page("Side by side").panes[0].map.positions and user.page("Word").profile.rows[0].alike
    )
    assert not [
        label.text()
        for label in user.window.findChildren(QLabel)
        if re.search(r"--[a-z]", label.text())
    ]
    tables = user.page("Tables")
    tables.name.select("word_change")
    tables.invalidate()
    user.settle()
    assert "control_distance" in tables.table.model.grid.columns
    user.click(user.page("Themes").remark.button)
    assert user.window.pages["Run"].isVisible()  # it has no stored text to find themes in
