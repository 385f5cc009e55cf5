"""The user's items in the report know how they were made, and when the results have left them."""

import ast
import json
import shutil
from dataclasses import replace

import pytest
import subjects
from made import ROOT, jobs_in_process
from msgspec import structs

import clusterlab
from clusterlab.actions import recipes
from clusterlab.actions import report_items as items
from clusterlab.actions.item_subjects import following_cluster
from clusterlab.analyses.description import query
from clusterlab.analyses.themes import editing, queries
from clusterlab.analyses.themes.stored import themes_of
from clusterlab.analyses.usage import charts as usage_charts
from clusterlab.analyses.usage.replies import Search
from clusterlab.errors import ClusterLabError
from clusterlab.output.grids import Grid, GridSource
from clusterlab.output.pictures import FigureOptions, chart
from clusterlab.output.selections import in_words
from clusterlab.output.table_choice import TableChoice, printed_table, row_names, usual_columns
from clusterlab.project.clippings import Clipping
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of
from clusterlab.text.as_written import AsWritten

pytestmark = pytest.mark.usefixtures("in_process")
SMALL = FigureOptions((11, 7))
SHARES = ["theme", "label", "bloc", "share"]


@pytest.fixture(scope="session")
def planted(once):
    def run(folder):
        folder.mkdir()
        subjects.write(folder / "texts", documents=24)
        with jobs_in_process():
            clusterlab.run(folder / "texts", folder / "p", models="none", themes=4)

    return once("items", run)


@pytest.fixture
def folder(planted, tmp_path):
    return ProjectFolder(shutil.copytree(planted / "p", tmp_path / "p"))


def state(folder, item):
    return items.check_all(Results(folder), [item])[0]


def with_picture(folder, made):
    folder.clippings.mkdir(exist_ok=True)
    (folder.clippings / made.clipping.picture).write_bytes(made.picture)
    return made.clipping


def share_table(folder, *themes, within=(), **choice):
    source = GridSource(query(queries.share_grid, themes, "bloc", within))
    return items.table_item(Results(folder), source, TableChoice(SHARES, SHARES, **choice)).clipping


def teach(folder, function, *arguments):
    edit = function(Results(folder), *arguments)
    folder.update_corrections(lambda saved: saved.with_all_edits(edit.before, edit.after))


def drop(folder, planted, document):
    folder.update_corrections(lambda saved: replace(saved, excluded_documents=[document]))
    clusterlab.run(planted / "texts", folder.path, models="none", themes=4)


def test_a_tables_caption_has_its_denominators(folder):
    # Twelve documents of the east, each of twelve passages of 150 words.
    source = GridSource(query(queries.detail, 2, ("bloc=east",)), ("documents",))
    choice = TableChoice(["document"], ["document"])
    caption = items.table_item(Results(folder), source, choice).clipping.caption
    assert "21,600 words in 12 documents" in caption
    assert themes_of(Results(folder)).labels[2] in caption


@pytest.mark.slow
def test_only_the_items_that_a_dropped_document_touches_are_marked(folder, planted):
    results, word = Results(folder), subjects.MADE.themes[0][0][0]
    first = texts_of(results).documents[0]
    own, other = ("east", "west") if first["fields"]["bloc"] == "east" else ("west", "east")

    def curve(bloc):
        drawn = chart(usage_charts.frequency, [Search(word, (f"bloc={bloc}",))], "year")
        return with_picture(folder, items.figure_item(results, drawn, SMALL))

    def quoted(number):
        start = int(texts_of(results).running.starts[number]) + 30
        text = texts_of(results).running.line(start, start + 12)
        return items.quotation_item(results, text, start).clipping

    mine = structs.replace(curve(own), title="Mine", note="One.\nTwo.")
    saved = [mine, curve(other), quoted(0), quoted(1)]
    folder.update_corrections(lambda stored: replace(stored, clippings=saved))
    assert {one.state for one in items.report_items(Results(folder))} == {"current"}
    drop(folder, planted, first["source"])
    now = items.report_items(Results(folder))
    assert [one.state for one in now] == ["outdated", "current", "orphaned", "current"]
    assert first["document"] in now[2].reason
    fresh = mine.refreshed(with_picture(folder, items.refreshed(Results(folder), [mine])[0]))
    assert (fresh.title, fresh.note_paragraphs, fresh.width_cm) == ("Mine", ["One.", "Two."], 11)
    assert fresh.picture != mine.picture and state(folder, fresh).state == "current"
    (folder.clippings / fresh.picture).unlink()
    assert "picture is missing" in state(folder, fresh).reason


def test_a_quotation_is_cited_by_the_present_pattern_unless_the_user_cited_it(folder):
    texts = texts_of(results := Results(folder))
    item = items.quotation_item(results, texts.running.line(5, 15), 5).clipping
    folder.update_corrections(lambda saved: replace(saved, citation="{bloc} in {year}"))
    first = texts.documents[0]
    assert state(folder, item).clipping.caption == f"{first['fields']['bloc']} in {first['year']}"
    own = state(folder, item.with_caption("Box 7"))
    assert (own.clipping.caption, own.state) == ("Box 7", "current")


def test_an_item_follows_its_theme_to_a_new_name_and_says_so(folder):
    old = themes_of(Results(folder)).labels[2]
    by_label = share_table(folder, within=(f"theme={old}",))
    chosen = share_table(folder, rows=[{"label": old, "bloc": "east"}])
    made, untouched = [share_table(folder, 2), by_label, chosen], share_table(folder, 3)
    teach(folder, editing.rename, 2, "Whaling")
    assert state(folder, untouched).state == "current"
    for item in made:
        found = state(folder, item)
        assert found.state == "outdated" and f"“{old}” is now “Whaling”" in found.reason
        assert "Whaling" in items.refreshed(Results(folder), [item])[0].clipping.table["label"]


def test_an_item_follows_its_theme_to_a_new_number(folder):
    labels, item = themes_of(Results(folder)).labels, share_table(folder, 2)
    # As if an earlier run had numbered the same theme 3.
    stored = json.loads(json.dumps(item.recipe))
    stored["arguments"]["themes"], stored["themes"][0]["number"] = [3], 3
    fresh = items.refreshed(Results(folder), [structs.replace(item, recipe=stored)])[0].clipping
    assert set(fresh.table["label"]) == {labels[2]}


def test_a_saved_selection_that_names_another_theme_now_is_not_followed(folder):
    folder.update_corrections(lambda saved: replace(saved, selections={"Mine": ["theme=1"]}))
    item = share_table(folder, within=("Mine",))
    assert state(folder, item).state == "current"
    folder.update_corrections(lambda saved: replace(saved, selections={"Mine": ["theme=2"]}))
    assert state(folder, item).state == "orphaned"


def test_an_item_whose_theme_is_gone_is_not_refreshed_into_another(folder):
    results = Results(folder)
    label = themes_of(results).labels[1]
    curve = chart(
        usage_charts.frequency, [Search(subjects.MADE.filler[0][0], ("theme=1",))], "year"
    )
    made = [
        items.figure_item(results, curve, SMALL).clipping,
        items.paragraph_item(results, query(queries.check_paragraph, 1)).clipping,
        share_table(folder, within=("theme=1",)),
    ]
    assert [one.kind for one in made] == ["figure", "paragraph", "table"]
    teach(folder, editing.hide, label)
    for item in made:
        assert state(folder, item).state == "orphaned" and label in state(folder, item).reason
        with pytest.raises(ClusterLabError, match="no longer among the themes"):
            items.refreshed(Results(folder), [item])


def test_an_item_follows_its_clusters_words_and_not_its_number():
    recipe = recipes.Recipe("cluster tables", {}, having={"cluster": 1}, members=list("abcd"))
    moved = Grid({"word": list("abcdxy"), "cluster": [2, 2, 2, 1, 1, 1]})
    assert following_cluster(recipe, moved).having == {"cluster": 2}
    with pytest.raises(ClusterLabError, match="no longer together"):
        following_cluster(recipe, Grid({"word": list("abcd"), "cluster": [1, 1, 2, 3]}))


def test_the_users_caption_outlives_a_refresh_and_is_marked_if_its_numbers_may_be_old():
    old = Clipping("In 40 speeches.", table={}, standard_caption="In 40 documents.")
    fresh = Clipping("In 39 documents.", table={}, standard_caption="In 39 documents.")
    kept = old.refreshed(fresh)
    assert (kept.caption, kept.caption_outdated) == ("In 40 speeches.", True)
    assert not kept.with_caption("In 39 speeches.").caption_outdated
    assert old.with_caption(old.standard_caption).refreshed(fresh) == fresh


@pytest.mark.parametrize(
    "recipe",
    [
        None,
        "a later form",
        {"function": "os.getcwd", "arguments": {}},
        {"function": "theme check", "arguments": {"theme": "seven"}},
        {"function": "theme check", "arguments": {"theme": 1, "later": True}},
        {"function": "theme check", "arguments": {}},
        {"function": "theme check", "arguments": {"theme": 1}, "later": True},
        {"function": "theme shares", "arguments": {}, "look": {"centimetres": [1e6, 1e6]}},
    ],
)
def test_an_item_without_a_known_recipe_stays_whole_and_is_unchecked(folder, recipe):
    stored = {"caption": "Old", "picture": "", "table": {"a": ["1"]}, "quotation": ""}
    stored |= {"recipe": recipe} if recipe else {}
    (folder.path / "annotations.json").write_text(json.dumps({"clippings": [stored]}))
    folder.update_corrections(lambda saved: replace(saved, report_title="Saved again"))
    (item,) = items.report_items(Results(folder))
    assert (item.state, item.out_of_date) == ("unchecked", False)
    assert item.clipping == Clipping("Old", table={"a": ["1"]}, recipe=recipe)
    with pytest.raises(ClusterLabError, match="cannot be refreshed"):
        items.refreshed(Results(folder), [item.clipping])


def test_an_item_of_an_analysis_or_a_slice_that_is_gone_is_marked(folder):
    for name, arguments in ("fold scores", {}), ("measures by k", {"slice": "1990s"}):
        item = Clipping(
            "", "a.png", recipe={"function": name, "arguments": arguments, "digest": "1"}
        )
        assert state(folder, item).state == "orphaned"


def test_a_long_wide_table_is_cut_for_paper_and_says_how():
    numbers = {f"n{column}": list(range(200)) for column in range(15)}
    grid = Grid({"word": [f"w{n}" for n in range(200)], "empty": [None] * 200, **numbers})
    offered = list(grid.columns)
    columns = usual_columns(grid, offered, "n14")
    assert columns == ["word", "n0", "n1", "n2", "n3", "n4", "n5", "n6", "n14"]
    choice = TableChoice(columns, offered, "w1", "n14", descending=True)
    cells, extent, _ = printed_table(grid, choice, AsWritten())
    assert cells["word"] == [f"w{n}" for n in range(199, 179, -1)]
    assert extent == "The first 20 of 111 rows that contain “w1”. In descending order of n14."


def test_a_tiny_q_is_printed_as_journals_print_it():
    grid = Grid({"frequency_q": [5e-13, 0.02, None], "rate": [0.0005] * 3})
    choice = TableChoice(list(grid.columns), list(grid.columns))
    q_values, rates = printed_table(grid, choice, AsWritten()).cells.values()
    assert (q_values, rates[0]) == (["<0.001", "0.020", ""], "0.0005")


def test_a_caption_has_words_for_the_signs_of_a_selection():
    said = in_words(["1950s|1980s", "bloc!=East,West"], {})
    assert said == "1950s or 1980s where bloc is not East or West"
    said = in_words(["fine=1,000", "theme=8|16"], {"theme=8|16": ["debt, trade", "Arms"]})
    assert said == "the text where fine is 1,000, and the theme is “debt, trade” or “Arms”"


def test_selected_rows_are_found_by_name_wherever_they_have_moved():
    before = Grid({"rank": [1, 2, 3], "word": ["war", "peace", "trade"]})
    choice = TableChoice(
        ["word", "rank"], ["rank", "word"], rows=row_names(before, ["rank", "word"], [0, 1])
    )
    after = Grid({"rank": [1, 2], "word": ["trade", "war"]})
    cells, _, missing = printed_table(after, choice, AsWritten())
    assert (cells, missing) == ({"word": ["war"], "rank": ["2"]}, ["peace"])


def test_every_chart_that_the_window_draws_has_a_recipe():
    """Tables are held to this by the window's tests, through `User.figures_in_all_tabs`."""
    drawn = {
        node.args[0].attr
        for path in (ROOT / "ui").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "chart"
    }
    # The Corpus page's figure shows the files before any run, and no results.
    assert drawn - {one.__name__ for one in recipes.CHARTS.values()} == {"corpus_sizes"}
