"""The pages before a run: their counts, their plans, and what they say of each action."""

import re

import pytest

from clusterlab.project.settings import Settings
from ui.widgets.run_grid import RunGrid


def ticked(run):
    return [key for key, choice in run.plans.items() if choice.isChecked()]


def test_plans_and_published_settings(user):
    run = user.page("Run")
    assert ticked(run) == ["recommended"] and len(run.plans) == 3
    assert run.main_form.fields["k"].isVisible()
    run.plans["thorough"].click()
    assert user.session.settings == Settings(preset="thorough", engine="gensim")
    run.advanced_form.fields["preset"].setCurrentText("as in Mohan (2020)")
    assert user.session.settings == Settings(preset="mohan")
    assert ticked(run) == [] and "Mohan (2020)" in run.published.label.text()
    run.plans["none"].click()
    assert (user.session.settings, ticked(run)) == (Settings(models="none"), ["none"])
    assert not run.published.isVisible()


def test_codes_are_shown_as_words_and_can_still_be_typed(user):
    fields = user.page("Corpus").form.fields
    assert fields["language"].currentText() == "English"
    for name, typed, value, shown in (
        ("language", "german", "de", "German"),
        ("language", "pt", "pt", "pt"),
        ("slice_by", "15 years", "15y", "15y"),
        ("slice_by", "column:party", "column:party", "the field party"),
        ("slice_by", "decade and the field a:b", "decade+column:a:b", "decade and the field a:b"),
    ):
        user.type(fields[name].lineEdit(), typed)
        assert (getattr(user.session.settings, name), fields[name].currentText()) == (value, shown)


def test_the_grid_explains_the_warnings_that_it_shows(qtbot):
    qtbot.addWidget(grid := RunGrid())
    grid.reset_to(["1850s", "1860s"], ["glove"])
    grid.show_cell("1850s", "glove", "done", "few_words")
    assert "unsound" not in grid.legend.toPlainText()
    grid.show_cell("1860s", "glove", "done", "collapsed;few_words")
    assert [grid.item(n, 0).text() for n in (0, 1)] == ["done ⚠ 1", "unsound ⚠ 1, 2"]
    assert re.search("1. Few words.*2. Collapsed.*unsound", grid.legend.toPlainText(), re.DOTALL)


@pytest.mark.slow
def test_every_skipped_document_is_counted_and_every_action_is_answered(user, corpus):
    user.open(corpus)
    page, status = user.page("Corpus"), user.window.status
    user.click(page.leave_out)
    assert status.text() == "Select documents in the table first."
    page.documents.view.selectRow(0)
    user.click(page.put_back)
    assert status.text().startswith("Nothing changed")
    user.click(page.leave_out)
    assert status.text().startswith("Left out 1 document.")
    user.session.change(slices=["1860s"])
    user.settle()
    # One of the three documents of the 1850s is left out, and the other two are not chosen.
    assert sum(map(bool, page.documents.model.grid.columns["skipped"])) == 3
    assert page.tabs.tabText(1) == "Skipped or repaired (3)"
    assert page.repairs.text().startswith("Skipped: 3 of 6 documents.")

    words = user.page("Choose words")
    user.click(words.next_step)
    user.finish()
    said = []
    for name in ("reset", "exclude", "exclude", "merge"):
        words.table.view.selectRow(0)
        user.click(words.buttons[name])
        said.append(status.text())
    assert [text.startswith("Nothing changed") for text in said[:3]] == [True, False, True]
    assert "will not be clustered" in said[1] and said[3].startswith("Select two words")
