"""Women's and men's trials compared in the real window."""

import pytest
from made import jobs_in_process, rows
from made_trials import made_trials
from PySide6.QtWidgets import QLineEdit

import clusterlab
from clusterlab.project.folder import ProjectFolder


@pytest.mark.slow
def test_one_click_compares_like_with_like_and_all_that_is_kept_has_denominators(user, tmp_path):
    made_trials().to_csv(tmp_path / "trials.csv", index=False)
    with jobs_in_process():
        project = clusterlab.run(tmp_path / "trials.csv", tmp_path / "p", models="none")
    user.open(project.path)
    assert "1800s (59 documents, 11,800 words)" in user.page("Summary").right.toPlainText()
    page = user.page("Differences")
    page.a.field.setText("gender=female")
    user.type(page.b.field, "gender=male")
    user.settle()
    page.view.setCurrentText("Commoner in female")
    user.settle()
    assert {"gown", "husband"} <= set(page.words.model.grid.columns["word"])
    assert "differ in offence" in page.message.label.text()

    page.words.findChild(QLineEdit).setText("zebra")
    user.wait(lambda: "not listed may still differ" in page.words.note.text())
    page.words.findChild(QLineEdit).clear()

    user.click(page.message.button)
    user.settle()
    assert page.words.model.grid.columns["word"] == ["husband"] and not page.message.isVisible()
    assert page.within.text() == "Within the same offence" and "Left out: 8" in page.basis.text()
    user.wait(lambda: page.figure.image)
    page.figure.chosen.emit(page.figure.spots.targets[0])
    user.settle()
    assert "husband" in page.lines.note.text() and page.side.currentText() == "Lines of female"

    user.click(page.words.save_button, tmp_path / "keywords.csv")
    page.words.clip()
    user.settle()
    (saved,) = rows(tmp_path / "keywords.csv")
    assert (saved["total_documents_a"], saved["total_words_b"]) == ("50", "12000")
    (item,) = ProjectFolder(project.path).corrections().clippings
    assert "gender is male (60 documents, 12,000 words)" in item.caption
    assert "per million: female" in item.table and item.title == "Keywords of female, against male"
    assert item.recipe

    state = page.view_state()
    user.choose(next(one for one in page.within.menu().actions() if one.isChecked()))
    assert "gown" in page.words.model.grid.columns["word"]
    page.restore_view_state(state)
    user.settle()
    assert page.words.model.grid.columns["word"] == ["husband"]
