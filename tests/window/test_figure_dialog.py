import pytest
from made import rows
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QMessageBox

from clusterlab.project.folder import ProjectFolder
from ui.widgets.figure_dialog import FigureDialog, last_options

pytestmark = pytest.mark.slow


def opened_on(user, figure):
    figure.save()
    user.settle()
    return next(filter(FigureDialog.isVisible, figure.findChildren(FigureDialog)))


def test_a_figure_is_previewed_saved_with_its_numbers_and_added_to_the_report(
    user, project, tmp_path
):
    user.open(project)
    user.window.go("Measures", "dunn")
    figure = user.page("Measures").trend
    dialog = opened_on(user, figure)
    assert not dialog.preview.image.allGray() and not dialog.warning.isVisible()
    user.click(dialog.copy_button)
    assert "from 6 documents" in QApplication.clipboard().text()

    dialog.size_boxes[0].setValue(2 * dialog.size_boxes[0].value())
    assert dialog.size_boxes[1].value() == pytest.approx(2 * 12.2, abs=0.1)
    dialog.size_boxes[0].setValue(4)
    dialog.size_boxes[1].setValue(4)
    user.wait(lambda: "At 4 × 4 cm" in dialog.warning.label.text())
    dialog.size_boxes[0].setValue(11)
    dialog.size_boxes[1].setValue(8)
    dialog.black_and_white.setChecked(True)
    user.type(dialog.legend_names["GloVe"], "<b>Counts")
    user.type(dialog.y_labels["Dunn index"], "Separation")
    user.wait(lambda: dialog.preview.image.allGray() and not dialog.warning.isVisible())

    (mine := tmp_path / "a_svg_numbers.csv").write_text("my own")
    user.patch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.No)
    user.click(dialog.save_button, tmp_path / "a.svg")
    user.settle()
    assert mine.read_text() == "my own" and dialog.isVisible()
    user.click(dialog.save_button, tmp_path / "b.svg")
    user.settle()
    svg = (tmp_path / "b.svg").read_text("utf-8")
    assert "&lt;b&gt;Counts" in svg and "Separation" in svg and "GloVe" not in svg
    drawn, stored = (
        {(row["slice"], row["model"]): float(row["dunn"]) for row in rows(path)}
        for path in (tmp_path / "b_svg_numbers.csv", project / "results" / "metrics.csv")
    )
    assert drawn and drawn == pytest.approx({cell: stored[cell] for cell in drawn})

    assert (last_options().centimetres, last_options().black_and_white) == ((11, 8), True)
    user.click(opened_on(user, figure).report_button)
    user.settle()
    (picture,) = map(QImage, map(str, ProjectFolder(project).clippings.glob("*.png")))
    assert picture.allGray() and picture.width() / picture.height() == pytest.approx(11 / 8, 0.01)
