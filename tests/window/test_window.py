"""The real window, with real helper and worker processes."""

import re
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from driving import LEFT, helpers
from made import rows, stored, tables_in
from PySide6.QtCore import QEvent, QMimeData, QObject, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from clusterlab.project.choices import ClusterName
from clusterlab.project.folder import ProjectFolder


def folder_of(user):
    return Path(user.session.project)


def test_from_an_empty_start_to_a_comparison_and_the_command_lines_csv(
    user, corpus, finished, themes, tmp_path
):
    assert user.page("Side by side").hint.text() == "Open a corpus first."
    run = user.begin(corpus)
    assert "6 documents and 42,000 words in 2 slices" in user.window.pages["Corpus"].totals.text()
    user.finish()
    assert list(run.grid.states.values()) == ["done"] * 10
    assert user.window.pages["Side by side"].isVisible()
    summary = user.page("Summary")
    assert summary.left.toPlainText().startswith("Do the models agree?")
    assert "Working…" not in summary.left.toPlainText()
    assert {("Side by side", None), ("Measures", None)} <= set(summary.left.targets)
    compare = user.page("Side by side")
    a, b = compare.panes[:2]
    a.model.setCurrentText("GloVe")
    b.model.setCurrentText("word2vec skip-gram")
    user.settle()
    assert (a.title, b.title) == ("1850s, GloVe", "1860s, word2vec skip-gram")
    for left, right in zip(a.contents.cards, b.contents.cards, strict=True):
        assert (left.colour, set(left.words)) == (right.colour, set(right.words))
    user.bot.mouseClick(
        a.map.viewport(), LEFT, pos=a.map.position(next(iter(a.map.positions))).toPoint()
    )
    assert user.session.word in themes.theme_of
    assert "#ffd84d" in b.clusters.toHtml()
    compare.tabs.setCurrentIndex(1)
    user.settle()
    assert compare.flow.words.model.grid.columns["fate"] == ["stayed"] * 96
    word = user.page("Word")
    assert word.lines.model.hit(0).match.lower() == user.session.word
    for one in word.profile.rows:
        nearest = {themes.theme_of[cells[0].text.lower()] for cells in one.alike.values()}
        assert nearest == {themes.theme_of[user.session.word]}
    word.lines.view.selectRow(0)
    user.settle()
    user.click(word.lines.reader.sentence_button)
    assert re.fullmatch(r"“(\w+ ){9}\w+” \(1851_texta, 1851\)", QApplication.clipboard().text())
    user.type(word.entry, "atlantis")
    user.settle()
    assert (word.lines.model.total, word.profile.rows) == (0, [])
    assert "no hits" in word.lines.note.text()
    user.click(user.page("Tables").buttons["csv"], tmp_path / "exported")
    user.settle()
    assert tables_in(tmp_path / "exported") == tables_in(finished / "results")


@pytest.mark.slow
def test_cancel_and_closing_in_mid_run_keep_the_work_and_leave_no_process(user, corpus, finished):
    run = user.begin(corpus)
    project = folder_of(user)
    user.wait(lambda: stored(project))
    user.click(run.cancel_button)
    assert not user.runner.running
    kept = stored(project)
    user.settle()
    assert len(kept) < 10
    assert "Stopped" in run.outcome.label.text()
    user.click(run.run_button)
    user.wait(lambda: len(stored(project)) > len(kept))
    working = helpers(user.others)
    user.close()
    user.wait(
        lambda: not any(p.is_running() and p.status() != psutil.STATUS_ZOMBIE for p in working)
    )
    user.start()
    recent = user.window.pages["Start"].recent
    user.bot.mouseClick(recent.viewport(), LEFT, pos=recent.visualItemRect(recent.item(0)).center())
    user.click(user.page("Run").run_button)
    user.finish()
    assert stored(project).items() >= kept.items()
    assert tables_in(project / "results") == tables_in(finished / "results")


@pytest.mark.slow
def test_a_killed_worker_and_a_change_in_mid_run(user, corpus):
    user.runner.jobs, training = 1, []
    user.runner.reported.connect(
        lambda e: e.kind == "running" and e.fraction > 0 and training.append(e)
    )
    run = user.begin(corpus, epochs="25")
    user.wait(lambda: training)
    own = psutil.Process().pid
    # On Windows each process also has a console host below it, which has nothing below itself.
    below = [p for p in helpers(user.others) if p.ppid() != own]
    worker = max(below, key=lambda process: len(process.children()))
    worker.kill()
    user.type(run.main_form.fields["k"], "4")
    user.finish()
    assert "stopped unexpectedly" in run.log.toPlainText()
    clusters = user.page("One model")
    assert clusters.state.isVisible()
    assert "Out of date" in clusters.state.label.text()
    assert "Clusters (k)" in clusters.state.label.text()
    user.click(clusters.state.button)
    user.finish()
    assert not clusters.state.isVisible()
    assert len(clusters.clusters.model.grid) == 4


@pytest.mark.slow
def test_every_view_of_a_dropped_project_draws_and_leads_on(user, project, tmp_path):
    (dropped := QMimeData()).setUrls([QUrl.fromLocalFile(str(project))])
    user.window.dropEvent(
        QDropEvent(
            QPointF(), Qt.DropAction.CopyAction, dropped, LEFT, Qt.KeyboardModifier.NoModifier
        )
    )
    user.settle()
    before = stored(project)
    user.session.select_word(rows(project / "results" / "clusters.csv")[0]["word"])
    drawn = {name: len(user.figures_in_all_tabs(user.page(name))) for name in user.window.pages}
    assert {name: number for name, number in drawn.items() if number} == {
        "Corpus": 1,
        "Measures": 5,
        "Summary": 1,
        "Themes": 2,
        "Side by side": 1,
        "One model": 2,
        "Word": 1,
        "Differences": 1,
    }
    user.window.go("Measures", "dunn")
    trend = user.page("Measures").trend
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Left, Qt.Key.Key_Return):
        user.bot.keyClick(trend, key)
    user.settle()
    clusters = user.window.pages["One model"]
    assert clusters.isVisible()
    assert (clusters.slice.value, clusters.model.value) == ("1860s", "fasttext-sg")
    clusters.clusters.model.setData(clusters.clusters.model.index(0, 1), "=<b>sea</b>")
    user.settle()
    assert [row["cluster_name"] for row in rows(project / "results" / "clusters.csv")].count(
        "'=<b>sea</b>"
    ) == 12
    clusters.clusters.view.selectRow(0)
    clusters.clusters.view.setFocus()
    user.bot.keyClick(clusters.clusters.view, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text().startswith("1\t'=<b>sea</b>\t6\t6\t")
    clusters.slider.setValue(3)
    user.settle()
    assert set(clusters.words.model.grid.columns["cluster"]) == {1, 2, 3}
    assert stored(project) == before
    assert all(l.textFormat() == Qt.TextFormat.PlainText for l in clusters.findChildren(QLabel))  # noqa: E741


@pytest.mark.slow
def test_corrections_are_kept_and_words_are_chosen_before_training(user, corpus):
    user.open(corpus)
    page = user.page("Corpus")
    model = page.documents.model
    model.setData(model.index(0, model.names.index("year")), "1869")
    user.settle()
    page.documents.view.selectRow(0)
    user.click(page.leave_out)
    user.settle()
    assert [size[:2] for size in user.session.preview.sizes] == [("1850s", 1), ("1860s", 4)]
    page.slices.item(0).setCheckState(Qt.CheckState.Unchecked)
    words = user.page("Choose words")
    user.click(words.next_step)
    user.finish()
    assert (len(words.table.model.grid), stored(folder_of(user))) == (96, {})
    words.table.view.selectRow(0)
    excluded = words.table.selected()[0]["word"]
    user.click(words.buttons["exclude"])
    form = user.page("Run").main_form
    user.type(form.fields["k"], "many")
    assert form.error.label.text().startswith("“Clusters (k)” takes a whole number")
    project = folder_of(user)
    user.close()
    user.start()
    user.open(project)
    assert user.session.choices.words == {excluded: "exclude"}
    assert user.session.choices.dates == {"1851_texta.conllu": 1869}
    user.window.command_action.trigger()
    assert "--slices 1860s" in QApplication.clipboard().text()


def test_only_the_window_itself_appears_at_the_start(user):
    shown = []

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if (
                event.type() == QEvent.Type.Show
                and isinstance(watched, QWidget)
                and watched.isWindow()
            ):
                shown.append(watched)
            return False

    user.close()
    QApplication.instance().installEventFilter(watcher := Watcher())
    user.start()
    QApplication.instance().removeEventFilter(watcher)
    assert shown == [user.window]


@pytest.mark.slow
def test_corrections_from_elsewhere_a_lost_name_and_the_way_back(user, project, themes):
    user.open(project)
    folder, (first, second) = ProjectFolder(project), [word for word, _ in themes.themes[0][:2]]
    few = [word for word, _ in themes.themes[1][:3]]
    lost = [ClusterName("1850s", "word2vec-sg", "the sea", few)]
    folder.update_corrections(
        lambda saved: replace(saved, words={first: "exclude"}, cluster_names=lost)
    )
    user.session.corrections.correct(words={second: "exclude"})
    assert set(folder.corrections().words) == {first, second}

    clusters = user.page("One model")
    assert "“the sea”" in clusters.lost.label.text()
    user.click(clusters.lost.button)
    user.settle()
    assert "the sea" in clusters.clusters.model.grid.columns["name"]

    user.session.change(dim=16, epochs=900)
    user.runner.start()
    user.wait(folder.has_unfinished)
    user.runner.cancel()
    user.settle()
    user.click(user.window.unfinished.button)
    user.settle()
    assert (user.session.settings.dim, user.session.outline.finished) == (32, ["1850s", "1860s"])
    assert not user.window.unfinished.isVisible()


def test_naming_a_cluster_keeps_an_edited_table_and_says_where(user, project):
    (project / "results" / "clusters.csv").write_text("my notes")
    user.open(project)
    said = []
    user.session.status_message.connect(said.append)
    names = user.page("One model").clusters.model
    names.setData(names.index(0, 1), "sea")
    user.settle()
    assert (project / "results" / "earlier 1" / "clusters.csv").read_text() == "my notes"
    assert "earlier 1: clusters.csv" in " ".join(said)
