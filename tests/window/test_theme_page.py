"""Themes in the window and in figures, on a corpus whose passages were given their subjects."""

import random
import shutil
import tarfile

import pandas as pd
import pytest
from driving import LEFT
from made import ROOT, Themes, cli, conllu, jobs_in_process, rows, stored
from matplotlib.figure import Figure
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QMenu, QToolButton

from clusterlab.analyses.themes import charts, maps
from clusterlab.output.canvas import Canvas
from clusterlab.output.palette import LIGHT
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results
from ui.widgets.citation_dialog import CitationDialog

MADE = Themes()
GENERAL = [(word, "VERB") for word in Themes(size=4, seed=1).theme_of]
EARLY, LATE = [0] * 6 + [1, 1, 2, 2, 3, 3], [0] * 3 + [1, 2, 3] * 3
"""The subjects of a document's passages: the first has half of the 1950s, and then a quarter."""
YEARS = (1950, 1951, 1952, 1980, 1981)


def write(folder):
    folder.mkdir(parents=True)
    draw = random.Random(0)

    def sentence(subject):
        """Ten words: three of the subject and two of any, each after an article."""
        drawn = draw.sample(MADE.themes[subject], 3) + draw.sample(GENERAL, 2)
        return [token for word in drawn for token in (("the", "DET"), word)]

    for year in YEARS:
        for letter in "abcdef":
            subjects = draw.sample(EARLY if year < 1980 else LATE, 12)
            sentences = [sentence(n) for n in subjects for _ in range(15)]
            (folder / f"{year}_{letter}.conllu").write_text(conllu(sentences))
    return folder


@pytest.fixture(scope="session")
def planted(once):
    def run(folder):
        with jobs_in_process():
            options = "--models", "none", "--themes", "4"
            cli("run", write(folder / "texts"), "--out", folder / "p", *options)

    return once("subjects", run) / "p"


@pytest.fixture
def project(planted, tmp_path):
    return shutil.copytree(planted, tmp_path / "project")


def words(subject, *tags):
    return {word for word, tag in MADE.themes[subject] if not tags or tag in tags}


def subjects_of(passage):
    return {MADE.theme_of[w] for w in passage.text.lower().split() if w in MADE.theme_of}


def drawn(project, draw, *arguments, inches=(7.5, 4.8)):
    canvas = Canvas(Figure(inches), LIGHT)
    draw(canvas, Results(ProjectFolder(project)), *arguments)
    return canvas


def test_years_lie_on_a_true_axis_and_no_solid_line_crosses_a_gap(planted):
    (axes,) = drawn(planted, charts.shares, [1], "year").figure.axes
    assert [line.get_xydata().tolist() for line in axes.lines if line.get_linestyle() == "-"] == [
        [[1950, 0.5], [1951, 0.5], [1952, 0.5]],
        [[1980, 0.25], [1981, 0.25]],
    ]


def test_a_field_with_many_values_shows_the_highest_and_says_so(planted):
    canvas = drawn(planted, charts.shares, [2], "document", inches=(3.5, 3.1))
    (spots,) = canvas.spots.values()
    assert set(spots.x) == {0.25} and all(value > "1980" for _, value in spots.targets)
    assert "Of the 30 values" in " ".join(canvas.notes)


def test_the_map_keeps_subjects_apart_and_its_places_in_a_selection(project):
    def places(*within):
        (spots,) = drawn(project, maps.passage_map, within).spots.values()
        return {t: complex(x, y) for t, x, y in zip(spots.targets, spots.x, spots.y, strict=True)}

    whole, late = places(), places("1980s")
    assert (len(whole), len(late)) == (360, 144) and late.items() <= whole.items()
    for one, at in whole.items():
        assert min(whole.keys() - {one}, key=lambda other: abs(whole[other] - at))[0] == one[0]


@pytest.mark.slow
def test_a_citation_pattern_is_tried_saved_and_undone(user, project):
    user.open(project)
    tabs = user.page("Themes").detail
    passages, name = tabs.passages, tabs.passages.passages[0].document
    tabs.open_at(passages.passages[0].place)
    user.settle()
    assert tabs.reader.citation.text() == f"{name}, {name[:4]}"

    user.click(tabs.reader.cite_button)
    dialog = tabs.reader.findChild(CitationDialog)
    save = dialog.buttons.button(QDialogButtonBox.StandardButton.Save)
    user.settle()
    assert dialog.pattern.text() == "{document}, {date}, p. {page}"
    user.bot.keyClicks(dialog.pattern, "{judge}")
    user.settle()
    assert "“judge”" in dialog.example.text() and not save.isEnabled()
    dialog.pattern.setText("<b>Report</b> {document}")
    user.settle()
    cited = f"<b>Report</b> {name}"
    assert cited in dialog.example.text() and dialog.example.textFormat() == Qt.TextFormat.PlainText
    user.click(save)
    user.settle()
    assert ProjectFolder(project).corrections().citation == "<b>Report</b> {document}"
    for copy in (passages.copy_button, tabs.reader.sentence_button):
        user.click(copy)
        assert QApplication.clipboard().text().endswith(f"” ({cited})")

    user.window.undo_action.trigger()
    user.settle()
    assert passages.view.item(0).text().startswith(f"{name}, {name[:4]}\n")
    assert ProjectFolder(project).corrections().citation == ""


@pytest.mark.slow
def test_counts_by_two_fields_and_by_document(user, planted, project, tmp_path):
    def hits_in(years):
        return sum(one.read_text().count(word) for one in (planted.parent / "texts").glob(years))

    user.open(project)
    page, word = user.page("Word"), min(words(0, "ADJ"))
    user.type(page.entry, word)
    page.tabs.setCurrentIndex(1)
    user.settle()
    page.by.first.setCurrentText("By decade")
    page.by.second.setCurrentText("and by theme")
    user.settle()
    spots = page.frequency.spots
    early = [(y, one) for y, one in zip(spots.y, spots.targets, strict=True) if "1950s" in one[1]]
    page.frequency.chosen.emit(min(early)[1])  # the highest point
    user.settle()
    assert page.lines.model.total == hits_in("195*")
    user.click(page.table_button)
    user.settle()
    counts = page.counts.model.grid.columns
    assert (len(counts["hits"]), sum(counts["words"])) == (8, 30 * 12 * 150)
    page.counts.view.selectRow(counts["hits"].index(hits_in("198*")))
    user.settle()
    assert page.lines.model.total == hits_in("198*")

    tables = user.page("Tables")
    tables.name.setCurrentIndex(0)
    user.settle()
    user.type(tables.count, word)
    user.settle()
    user.click(tables.table.save_button, tmp_path / "documents.csv")
    user.settle()
    saved = {row["document"]: int(row[f"hits_{word}"]) for row in rows(tmp_path / "documents.csv")}
    assert (len(saved), saved["1980_a"]) == (30, hits_in("1980_a*"))


@pytest.mark.slow
def test_reading_and_charting_a_theme(user, planted, project, tmp_path):
    user.open(project)
    assert "fell from 50.0% in 1950–1952 to 25.0%" in user.page("Summary").left.toPlainText()
    page = user.page("Themes")
    tabs = page.detail
    assert page.themes.model.grid.columns["share"] == pytest.approx([0.4, 0.2, 0.2, 0.2])
    assert "fell from 50.0%" in page.about.text()
    passage, view = tabs.passages.passages[0], tabs.passages.view
    assert subjects_of(passage) == {0}
    user.bot.mouseClick(view.viewport(), LEFT, pos=view.visualItemRect(view.item(0)).center())
    user.settle()
    assert tabs.reader.excerpt.title == passage.document
    assert passage.text.startswith(tabs.reader.quotation(False)[0])
    user.click(tabs.passages.copy_button)
    assert QApplication.clipboard().text() == f"“{passage.text}” ({passage.citation})"
    user.click(tabs.passages.more_button)
    user.settle()
    assert view.count() == 40

    assert {word for word, _ in tabs.words.targets[:18]} == words(0)
    tabs.tabs.setCurrentWidget(tabs.slices_tab)
    user.settle()
    assert set(tabs.by_slice.targets) == {
        (word, (name,)) for word in words(0, "PROPN", "ADJ") for name in ("1950s", "1980s")
    }
    word = min(words(0, "ADJ"))
    tabs.by_slice.followed.emit((word, ("1980s",)))
    user.settle()
    texts = [path.read_text() for path in (planted.parent / "texts").glob("198*")]
    assert tabs.lines.isVisible() and tabs.lines.model.total == "".join(texts).count(word)

    table = page.themes.view
    second = table.visualRect(page.themes.model.index(1, 1)).center()
    user.bot.mouseClick(table.viewport(), LEFT, Qt.KeyboardModifier.ControlModifier, second)
    user.settle()
    assert set(tabs.chart.spots.targets) == {(n, s) for n in (1, 2) for s in ("1950s", "1980s")}
    user.click(tabs.table_button)
    user.settle()
    user.click(tabs.shares.save_button, tmp_path / "shares.csv")
    user.settle()
    saved = [float(row["share"]) for row in rows(tmp_path / "shares.csv")]
    assert saved == pytest.approx([1 / 2, 1 / 4, 1 / 6, 1 / 4])

    user.type(page.within.field, "atlantis")
    user.settle()
    assert "No document is in “atlantis”" in page.remark.label.text() and not tabs.isVisible()
    user.type(page.within.field, "1980s")
    user.settle()
    assert page.themes.model.grid.columns["share"] == [0.25] * 4
    user.click(page.within.field.findChild(QToolButton))  # its ✕, with no Enter after it
    user.settle()
    assert page.themes.model.grid.columns["share"] != [0.25] * 4
    assert user.figures_in_all_tabs(page) == {"Passages by theme"}

    compare = user.page("Side by side")
    a, b = (pane.themes for pane in compare.panes[:2])
    assert (a.rows[0].row["share"], set(a.rows[0].names)) == (0.5, words(0, "PROPN"))
    user.click(compare.report_button)
    user.bot.mouseClick(b.map, LEFT, pos=b.map.position(0).toPoint())
    user.settle()
    assert page.isVisible() and tabs.reader.excerpt.fields["slice"] == "1980s"
    assert len(list((project / "report").iterdir())) == 1

    search = user.page("Word")
    search.within.menu.aboutToShow.emit()
    (menu,) = (one for one in search.within.findChildren(QMenu) if one.title() == "theme")
    for number, hits in ((0, "".join(texts).count(word)), (1, 0)):
        search.within.show_conditions(["1980s"])
        menu.actions()[number].trigger()
        user.type(search.entry, word)
        user.settle()
        assert search.lines.model.total == hits


@pytest.mark.slow
def test_seeds_need_no_run_and_another_number_reads_nothing(user, project):
    def labels():
        user.finish()
        listed = page.themes.model.grid.columns["label"]
        saved = rows(project / "results" / "themes.csv")
        assert listed == [row["label"] for row in saved if row["slice"] == "all"]
        return listed

    user.open(project)
    page = user.page("Themes")
    found, seeds = labels(), sorted(words(2, "NOUN"))
    user.click(page.new_button)
    page.seeds.name.setText("<b>Sea")
    user.type(page.seeds.words, ", ".join(seeds[:2]))
    assert not user.runner.running
    assert len(set(labels()) & set(found)) == 3 and page.heading.text() == "<b>Sea"
    assert subjects_of(page.detail.passages.passages[0]) == {2}
    user.type(page.seeds.words, seeds[1])
    user.settle()
    assert user.session.choices.theme_seeds == {seeds[1]: "<b>Sea"}
    user.choose(page.edit_menu.forget)
    assert labels() == found
    user.window.undo_action.trigger()
    assert "<b>Sea" in labels()

    before = stored(project, "tokens")
    user.window.redo_action.trigger()
    page.number.setValue(2)
    user.click(page.find_button)
    assert len(set(labels()) - {"No theme"}) == 2 and not page.state.isVisible()
    assert stored(project, "tokens") == before


def listed(page):
    return page.themes.model.grid.columns["label"]


def pick(user, page, *lines):
    view = page.themes.view
    for line, key in zip(lines, ["NoModifier", "ControlModifier"], strict=False):
        at = view.visualRect(page.themes.model.index(line, 1)).center()
        user.bot.mouseClick(view.viewport(), LEFT, Qt.KeyboardModifier[key], at)
    user.settle()


def press(user, widget, keys):
    user.window.activateWindow()
    widget.setFocus()
    user.wait(widget.hasFocus)
    user.bot.keyClicks(widget, keys)


def saved_marks(project):
    return [(one.text, one.belongs) for one in ProjectFolder(project).corrections().theme_marks]


@pytest.mark.slow
def test_missing_seeds_are_named_and_suggested_ones_are_added(user, project):
    user.open(project)
    page, seed = user.page("Themes"), min(words(2, "NOUN"))
    user.click(page.new_button)
    page.seeds.name.setText("Sea")
    user.type(page.seeds.words, f"{seed}, atlantis")
    user.settle()
    assert "not in the corpus: atlantis" in page.note.label.text()
    first, second = (word.lower() for word in page.seeds.suggested[:2])
    assert {first, second} <= words(2) - {seed}
    for link in "01":
        page.seeds.suggestions.linkActivated.emit(link)
    user.settle()
    assert user.session.choices.theme_seeds == dict.fromkeys(
        [seed, "atlantis", first, second], "Sea"
    )

    user.click(page.new_button)
    page.seeds.name.setText("sea")
    user.type(page.seeds.words, "other")
    assert "There is a theme “sea”" in user.errors.pop()


@pytest.mark.slow
def test_quick_marks_keep_the_list_still_and_outlast_the_window(user, project):
    user.open(project)
    page = user.page("Themes")
    press(user, page.detail.passages.view, "n")
    user.settle()
    assert saved_marks(project) == [] and not page.detail.passages.no_button.isVisible()
    user.click(page.seeds_button)
    user.settle()
    passages = page.detail.passages
    shown = list(passages.passages)
    given = [(one.text, key == "y") for one, key in zip(shown, "nynnyyn", strict=False)]
    press(user, passages.view, "nynn")
    user.window.undo_action.trigger()
    user.settle()
    assert saved_marks(project) == given[:3] and passages.passages == shown
    assert passages.marks == {shown[0].number: False, shown[1].number: True, shown[2].number: False}
    assert page.themes.model.grid.columns["share"][0] < 0.4
    user.click(passages.more_button)
    user.settle()
    assert passages.passages[:20] == shown and len(set(passages.passages)) > 20

    passages.view.setCurrentRow(3)
    press(user, passages.view, "nyyn")
    user.close()
    assert saved_marks(project) == given
    (row,) = rows(project / "results" / "theme_checks.csv")
    assert (row["examples"], row["counterexamples"]) == ("3", "4")


@pytest.mark.slow
def test_a_passage_in_the_reader_becomes_an_example(user, project):
    user.open(project)
    page = user.page("Word")
    user.type(page.entry, min(words(3, "NOUN")))
    user.settle()
    reader = page.lines.reader
    reader.open_at(0, None)
    user.settle()
    cursor = reader.text.textCursor()
    cursor.setPosition(reader.excerpt.sentences[40][0])
    reader.text.setTextCursor(cursor)
    sentence = reader.quotation(False)[0]
    reader.list_themes()
    user.choose(reader.themes.actions()[0], "R&D")
    (mark,) = ProjectFolder(project).corrections().theme_marks
    assert (mark.theme, mark.passage) == ("R&D", 3) and sentence in mark.text
    assert reader.isVisible() and "R&D" in listed(user.page("Themes"))


@pytest.mark.slow
def test_every_edit_shows_and_can_be_undone(user, project):
    user.open(project)
    page = user.page("Themes")
    menu, states = page.edit_menu, [listed(page)]

    def edit(action, *answers):
        user.choose(action, *answers)
        states.append(listed(page))
        return dict(zip(states[-1], page.themes.model.grid.columns["share"], strict=True))

    pick(user, page, 1)
    assert edit(menu.rename, "Sea")["Sea"] == pytest.approx(0.2)
    pick(user, page, 1, 2)
    assert edit(menu.merge)["Sea"] == pytest.approx(0.4) and page.heading.text() == "Sea"
    assert edit(menu.hide_themes)["No theme"] == pytest.approx(0.4)
    assert edit(menu.hidden.actions()[0])["Sea"] == pytest.approx(0.4)
    assert sorted(edit(menu.split).values()) == pytest.approx([0.2, 0.2, 0.2, 0.4])
    for state in reversed(states[:-1]):
        user.choose(user.window.undo_action)
        assert listed(page) == state
    for state in states[1:]:
        user.choose(user.window.redo_action)
        assert listed(page) == state


@pytest.mark.slow
def test_a_check_is_left_resumed_and_reported(user, project):
    def judge(number):
        for _ in range(number):
            subject = MADE.theme_of.get
            own = 0 in map(subject, check.text.toPlainText().lower().split())
            press(user, check.text, "y" if own else "n")

    user.open(project)
    page = user.page("Themes")
    check = page.detail.check
    page.detail.tabs.setCurrentWidget(check)
    user.click(check.start_button)
    user.settle()
    size = len(check.dealt)
    assert check.progress.text() == f"0 of {size} judged"
    judge(20)
    assert "40.0% (estimate)" in user.page("Summary").left.toPlainText()
    user.page("Themes")
    assert check.start_button.text() == "Go on with the check"
    user.click(check.start_button)
    user.settle()
    assert check.progress.text() == f"20 of {size} judged"
    judge(len(check.dealt))
    user.settle()
    assert "precision is 1.00" in check.paragraph.text()
    assert page.themes.model.grid.columns["status"] == ["checked"] + ["estimate"] * 3
    assert page.themes.model.grid.columns["share"] == pytest.approx([0.4, 0.2, 0.2, 0.2])
    user.click(check.report_button)
    user.settle()
    assert ProjectFolder(project).corrections().clippings[0].paragraph == check.paragraph.text()
    user.click(check.start_button)
    user.settle()
    assert check.dealt and check.progress.text() == f"{size} of {size + len(check.dealt)} judged"


@pytest.mark.slow
def test_two_coders_judge_in_files(user, project, tmp_path):
    user.open(project)
    page = user.page("Themes")
    menu = page.files_menu
    user.choose(menu.export_check, tmp_path / "blank.csv")
    blank = pd.read_csv(tmp_path / "blank.csv")
    assert blank["belongs"].isna().all()
    for name, yes in (("a", 20), ("b", 25)):
        verdicts = ["yes"] * yes + ["no"] * (len(blank) - yes)
        blank.assign(belongs=verdicts).to_csv(tmp_path / f"{name}.csv", index=False)
    user.choose(menu.compare, tmp_path / "a.csv", tmp_path / "b.csv")
    assert menu.agreement.model.grid.columns["only_second"] == [5]
    user.choose(menu.import_marks, tmp_path / "a.csv")
    assert page.themes.model.grid.columns["status"][0] == "checked"
    user.choose(menu.export, tmp_path / "all.csv")
    assert rows(tmp_path / "all.csv") == rows(tmp_path / "a.csv")


@pytest.mark.slow
def test_a_field_gives_examples_without_reading_again(user, tmp_path):
    texts, project = write(tmp_path / "texts"), tmp_path / "p"
    (tmp_path / "table.csv").write_text("file,topic\n1950_a.conllu,Mine\n")
    with jobs_in_process():
        cli(
            "run", texts, "--out", project, "--models", "none", "--metadata", tmp_path / "table.csv"
        )
    user.open(project)
    page, before = user.page("Themes"), stored(project, "tokens")
    for text, taught in (("topic", True), ("From none", False)):
        page.files_menu.list_fields()
        user.choose(next(one for one in page.files_menu.fields.actions() if one.text() == text))
        user.finish()
        assert ("Mine" in listed(page)) == taught and not page.state.isVisible()
    assert stored(project, "tokens") == before

    user.session.change(theme_examples="absent")
    user.click(page.state.button)
    user.finish()
    assert "absent" in user.window.error.label.text() and page.themes.isVisible()
    user.click(page.state.other_button)
    assert user.session.settings.theme_examples is None


@pytest.mark.slow
def test_an_old_project_leads_to_its_stored_tables_and_offers_the_run(user, tmp_path):
    with tarfile.open(ROOT / "tests" / "compatibility" / "format-1-themes.tar.xz") as packed:
        packed.extractall(tmp_path, filter="data")
    user.open(tmp_path / "project")
    page = user.page("Themes")
    assert "earlier release" in page.remark.label.text() and not page.themes.isVisible()
    user.click(page.remark.other_button)
    user.settle()
    assert {"men", "women"} <= set(user.window.pages["Tables"].table.model.grid.columns["label"])
    user.click(user.page("Themes").remark.button)
    user.finish()
    assert user.runner.outcome == "Finished."
    assert "earlier release" not in page.remark.label.text()
