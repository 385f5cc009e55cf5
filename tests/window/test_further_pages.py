import json
from pathlib import Path

import pytest
from driving import LEFT
from made import jobs_in_process, rows
from planted import TINY_MODEL, Gendered, marked_documents, write_tales
from PySide6.QtCore import QItemSelectionModel
from PySide6.QtWidgets import QApplication, QComboBox

import clusterlab


def run(user, page):
    page.settings_button.setChecked(True)
    user.click(page.run_button)
    user.finish()


@pytest.mark.slow
def test_associations_from_typed_groups_to_a_words_sentences(user, tmp_path):
    (made := Gendered()).write(tmp_path / "texts", 1851, 1861)
    with jobs_in_process():
        clusterlab.run(
            tmp_path / "texts",
            tmp_path / "p",
            models="word2vec-sg,word2vec-cbow",
            dim=32,
            epochs=10,
        )
    user.open(tmp_path / "p")
    page = user.page("Associations")
    run(user, page)
    top = page.tables["top"]
    assert {cell.split()[0] for cell in top.model.grid.columns["word2vec CBOW"][7:]} == set(
        made.hers
    )
    assert "no test could be made" in page.finding.label.text()  # a slice has one document
    user.type(page.followed, made.his[0])
    assert user.figures_in_all_tabs(page) == {
        "Closeness to the two groups",
        "Categories",
        "Bias by slice",
        "Top adjectives within categories",
        "Spread of bias by size of text",
    }
    assert min(page.trend_table.model.grid.columns["bias"]) > 0
    top.view.setCurrentIndex(top.model.index(0, 2))
    user.settle()
    line = page.lines.model.hit(0)
    assert user.window.height() == 720
    assert line.match == user.session.word in made.his
    assert "“he|" in page.lines.note.text() or "|he|" in page.lines.note.text()
    page.settings_button.setChecked(True)
    for box, words in zip(
        page.form.fields["groups"].findChildren(QComboBox), ("she, her", "he"), strict=True
    ):
        user.type(box.lineEdit(), words)
    assert "Groups" in page.state.label.text()
    run(user, page)
    assert (page.pair.count(), page.pair.currentText(), page.state.isVisible()) == (
        2,
        "she, her / he",
        False,
    )
    assert top.model.grid.columns["word2vec CBOW"][0].split()[0] in made.hers
    user.window.command_action.trigger()
    assert QApplication.clipboard().text().endswith("--groups 'she, her' he")


@pytest.mark.slow
def test_events_open_their_sentences_and_corrections_are_kept(user, tmp_path):
    pytest.importorskip("en_core_web_sm")
    user.open(write_tales(tmp_path / "tales"))
    page = user.page("Event chains")
    assert "spacy" in page.forecast.text()
    run(user, page)
    assert user.figures_in_all_tabs(page) == {"Odds ratios", "Timeline", "Share that leans"}
    kill = next(n for n, row in enumerate(page.forest.spots.targets) if row["type"] == "kill")
    user.bot.mouseClick(page.forest, LEFT, pos=page.forest.position(kill).toPoint())
    user.settle()
    assert page.examples.model.grid.columns["keyword"] == ["killed"] * 16
    page.examples.view.selectRow(0)
    assert "He killed a deer." in page.sentence.toPlainText()
    page.odds.view.selectAll()
    assert len(page.forest.ringed()) == len(page.forest.spots.targets) > 1
    page.odds.view.setCurrentIndex(page.odds.model.index(0, 0))
    page.odds.sort_action.trigger()
    page.odds.sort_action.trigger()
    assert page.odds.model.row_at(0)["event"] == max(page.odds.model.grid.columns["event"])
    page.tabs.setCurrentIndex(1)
    people = page.characters
    for name in ("John", "Mary"):
        cell = people.model.index(people.model.grid.columns["name"].index(name), 0)
        people.view.selectionModel().select(cell, QItemSelectionModel.SelectionFlag.Select)
    user.click(page.buttons["merge"])
    user.finish()
    assert len({"John", "Mary"} & set(people.model.grid.columns["name"])) == 1
    people.view.selectRow(0)
    user.click(page.buttons["unknown"])
    user.finish()
    project = Path(user.session.project)
    first = rows(project / "results" / "characters.csv")[0]
    assert (first["gender"], first["corrected"]) == ("unknown", "True")
    assert set(json.loads((project / "annotations.json").read_text())["characters"]) == {
        "1855_forest.txt"
    }
    user.close()
    user.start()
    user.open(project)
    page = user.window.pages["Event chains"]
    assert (page.isVisible(), page.state.isVisible()) == (True, False)
    user.click(user.page("Tables").buttons["csv"], tmp_path / "x")
    user.settle()
    assert rows(tmp_path / "x" / "event_odds.csv") == rows(project / "results" / "event_odds.csv")


@pytest.mark.slow
def test_attribution_from_a_chosen_label_to_a_shaded_document(user, tmp_path):
    pytest.importorskip("captum")
    user.session.open_path(str(marked_documents(tmp_path / "texts.csv")))
    page = user.page("Attribution")
    fields = page.form.fields
    user.type(fields["label"].lineEdit(), "side")
    assert fields["values"].findChild(QComboBox).findText("sea") > 0
    for name, text in (
        ("model", TINY_MODEL),
        ("folds", "2"),
        ("epochs", "15"),
        ("learning_rate", "0.0005"),
    ):
        user.type(fields[name], text)
    run(user, page)
    assert user.figures_in_all_tabs(page) == {
        "Accuracy by fold",
        "Overlap of rankings",
        "Training and validation",
    }
    assert page.verdict.label.text().startswith("The model tells the two apart")
    assert "Folds are grouped by author" in page.verdict.label.text()
    assert not page.state.isVisible()
    assert page.sides[1].model.grid.columns["word"][0] in ("anchor", "harpoon")
    page.sides[1].view.selectRow(0)
    page.documents.view.selectRow(0)
    user.settle()
    assert set(page.lines.model.grid.columns["label"]) == {"sea"}
    assert page.text.toPlainText().endswith(rows(tmp_path / "texts.csv")[0]["text"])
    page.kind.setCurrentIndex(1)
    user.settle()
    assert "anchor" not in page.sides[1].model.grid.columns["word"]
