"""The models' clusters with what their measures say, and the steady pairs, in the real window."""

import pytest
from made import rows
from PySide6.QtCore import Qt, QUrl

from clusterlab.actions import saving
from clusterlab.analyses.clusters.replies import METRIC_TABLES


def test_three_tables_leave_the_rest_of_an_earlier_export_in_place(finished, tmp_path):
    saving.export(str(finished), str(tmp_path), "csv")
    before = sorted(tmp_path.iterdir())
    for only in (METRIC_TABLES, ()):
        assert "Kept from" not in saving.export(str(finished), str(tmp_path), "csv", only)
        assert sorted(tmp_path.iterdir()) == before


@pytest.mark.slow
def test_from_two_slices_to_five_models_their_tables_and_the_claims(user, project, tmp_path):
    user.open(project)
    page = user.page("Side by side")
    slices = ["1850s, word2vec skip-gram", "1860s, word2vec skip-gram"]
    assert [pane.title for pane in page.panes if pane.isVisible()] == slices
    assert "Jaccard with A: 1.00" in page.panes[1].agreement.text()
    best = max(float(row["mean"]) for row in rows(project / "results" / "dunn_summary.csv"))
    assert f"{best:.3f}" in page.readings.sentences["Dunn index"].text()

    user.click(page.models_button)
    user.settle()
    cells = {pane.cell for pane in page.panes if pane.isVisible() and pane.contents}
    assert len(cells) == 5 and {name for name, _ in cells} == {"1850s"}
    user.click(page.report_button)
    user.settle()
    assert len(list((project / "report").iterdir())) == 1
    page.slice.setCurrentText("1860s")
    assert {pane.slice.value for pane in page.panes} == {"1860s"}
    user.click(page.slices_button)
    assert [pane.title for pane in page.panes if pane.isVisible()] == slices

    user.click(page.readings.export_button, tmp_path / "three")
    user.settle()
    for name in ("dunn_summary.csv", "balance_summary.csv", "jaccard_matrix.csv"):
        assert rows(tmp_path / "three" / name) == rows(project / "results" / name)
    assert not (tmp_path / "three" / "clusters.csv").exists()

    sentence = page.readings.sentences["Jaccard"]
    sentence.setFocus(Qt.FocusReason.TabFocusReason)
    sentence.focusNextPrevChild(True)
    user.bot.keyClick(sentence, Qt.Key.Key_Return)
    user.settle()
    measures = user.window.pages["Measures"]
    assert "agree well" in measures.measures["Jaccard"].sentence.text() and measures.isVisible()
    for row in rows(project / "results" / "findings.csv"):
        assert row["claim"] in measures.findings.toPlainText()
    link = measures.findings.targets.index(("Measures", "max_share"))
    measures.findings.anchorClicked.emit(QUrl(f"#{link}"))
    assert measures.trend.isVisible() and measures.measure.value == "max_share"


@pytest.mark.slow
def test_panes_that_were_chosen_before_any_model_give_way_to_clusters(user, project):
    user.open(project)
    page = user.page("Side by side")
    themes = {f"Model of pane {letter}": "Themes" for letter in "AB"}
    for had_models, expected in (("yes", True), ("no", False)):
        page.restore_view_state(page.view_state() | themes | {"had models": had_models})
        assert page.panes[0].shows_themes == expected


@pytest.mark.slow
def test_the_word_page_lists_all_pairs_and_then_a_words_partners(user, project, themes):
    user.open(project)
    page = user.page("Word")
    pairs, first = page.pairs, rows(project / "results" / "robust_pairs.csv")[0]
    assert pairs.table.isVisible()
    pairs.table.view.selectRow(0)
    user.settle()
    hit = page.lines.model.hit(0)
    assert hit.match.lower() == first["proper_noun"]
    assert page.lines.near.text().lower() == first["adjective"]

    user.type(page.entry, first["proper_noun"])
    user.settle()
    assert page.profile.isVisible() and not pairs.table.isVisible()
    partners = [partner for _, partner, _ in pairs.partners.targets]
    assert partners[0] == first["adjective"]
    assert themes.theme_of[partners[0]] == themes.theme_of[first["proper_noun"]]
    user.click(pairs.all_button)
    user.settle()
    assert pairs.table.isVisible() and len(pairs.table.model.grid)
