"""Named groups, saved selections and lists with commas, on texts small enough to count by hand."""

import csv
import io
import shutil

import openpyxl
import pytest
from made import cli, jobs_in_process, rows

import clusterlab
from clusterlab.corpus.groups import Grouping
from clusterlab.corpus.slicing import listed_values
from clusterlab.errors import ClusterLabError

pytestmark = [
    pytest.mark.usefixtures("in_process"),
    pytest.mark.filterwarnings("ignore::UserWarning"),
]
SPEECHES = [
    (1951, "RUS", "Dickens, Charles", 1),
    (1961, "POL", "Dickens", 2),
    (1952, "USA", "Eliot, George", 4),
    (1962, "GBR", "Charles", 8),
    (1953, "IND", "", 16),
]
"""The last number is that of the hits of *peace*, so a sum says which speeches were counted."""
BLOCS = "country,bloc\nRUS,East\npol,east\nUSA,West\nGBR,West\nSUN,East\n"


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("groups") / "speeches.csv"
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [("year", "country", "author", "text")]
            + [(*about, "We want " + "peace " * hits + "now.") for *about, hits in SPEECHES]
        )
    return path


@pytest.fixture(scope="module")
def original(table):
    with jobs_in_process():
        return clusterlab.run(table, table.parent / "project", models="none").path


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "project")


@pytest.fixture
def blocs(tmp_path):
    (path := tmp_path / "blocs.csv").write_text(BLOCS)
    return path


def by(project, field):
    counts = project.search("peace", per=field)
    return dict(zip(counts[field], counts["hits"], strict=True))


def hits(project, *within):
    return len(project.search("peace", within))


def test_a_question_takes_groups_without_saving_them(folder, blocs):
    done = cli("search", folder, "peace", "--per", "bloc", "--recode", blocs)
    counts = {row["bloc"]: row["hits"] for row in csv.DictReader(io.StringIO(done.stdout))}
    assert counts == {"East": "3", "West": "12", "(blank)": "16"}
    assert "No document has the country SUN." in done.stderr
    assert "this command only" in done.stderr
    assert "no field “bloc”" in cli("search", folder, "peace", "--per", "bloc", status=2).stderr
    cli("export", folder, "--to", folder.parent / "out", "--recode", blocs)
    assert {row["bloc"] for row in rows(folder.parent / "out/documents.csv")} == {
        "East",
        "West",
        "",
    }


def test_saved_groups_are_a_field_at_once_and_outlive_a_rerun(table, folder, blocs):
    cli("groups", folder, "--recode", blocs)
    listed = {row["country"]: row["bloc"] for row in rows(folder / "results/documents.csv")}
    assert listed == {"RUS": "East", "POL": "East", "USA": "West", "GBR": "West", "IND": ""}
    assert "out of date" not in cli("search", folder, "peace", "--in", "bloc=west").stderr
    project = clusterlab.run(table, folder, models="none", choices=clusterlab.Choices())
    assert hits(project, "bloc=east") == 3
    assert project.groups(remove="Bloc").empty
    assert "bloc" not in project.table("documents")


def test_results_that_were_sliced_by_groups_go_out_of_date_with_them(table, folder, blocs):
    project = clusterlab.run(table, folder, models="none", slice_by="column:bloc", recode=blocs)
    assert by(project, "slice") == {"East": 3, "West": 12}
    (periods := blocs.with_name("periods.csv")).write_text("decade,period\n1950s,early\n")
    assert "out of date" not in cli("groups", folder, "--recode", periods).stderr
    blocs.write_text(BLOCS + "IND,East\n")
    said = cli("groups", folder, "--recode", blocs).stderr
    assert "before you changed your groups" in said
    assert "country SUN." in said  # and not IND, which the corpus has though the slices do not
    cli("run", table, "--out", folder, "--settings", folder)
    assert by(clusterlab.open_project(folder), "slice") == {"East": 19, "West": 12}
    project = clusterlab.run(table, folder, models="none", filters="bloc=East")
    assert by(project, "period") == {"early": 17, "(blank)": 2}


def test_files_as_spreadsheets_save_them(original, tmp_path):
    (excel := tmp_path / "excel.csv").write_bytes(
        "\ufeffMy blocs;\r\nBloc;Country\r\nÖst;RUS\r\n;\r\n Öst ; POL\r\n".encode()
    )
    book = openpyxl.Workbook()
    for line in (("year", "period"), (1951, "early"), (1952, "early")):
        book.active.append(line)
    book.save(tmp_path / "years.xlsx")
    project = clusterlab.open_project(original, recode=[excel, tmp_path / "years.xlsx"])
    assert (hits(project, "bloc=öst"), hits(project, "period=early")) == (3, 5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("country,bloc\nRUS,East\nrus,West\n", "Row 3 .* row 2 has it in “East”"),
        ("nation,bloc\nRUS,East\n", "names no field of the documents"),
        ("RUS,East\nUSA,West\n", "Write a header such as country,bloc"),
        ("country,Author\nRUS,East\n", "already have a field “author”"),
        ("country,slice\nRUS,East\n", "already have a field “slice”"),
        ("country,bloc\nRussia,East\n", "would be empty"),
        ("country,bloc\nRUS,East\nUSA,West\nKorea, North,East\n", "Row 4"),
        ("country,bloc\nRUS,East|West\n", "cannot name a group"),
        ("country,bloc\n,East\nRUS,East\n", "Row 2 .* no country"),
        ("country\nRUS\n", "has no groups"),
        ("", "has no groups"),
    ],
)
def test_a_bad_file_of_groups_is_refused_with_its_cause(original, blocs, text, cause):
    blocs.write_text(text)
    with pytest.raises(ClusterLabError, match=cause):
        clusterlab.open_project(original, recode=blocs)


def test_a_run_saves_nothing_of_a_bad_file(table, folder, blocs):
    blocs.write_text("country,bloc\nRussia,East\n")
    cli("run", table, "--out", folder, "--models", "none", "--recode", blocs, status=2)
    assert clusterlab.open_project(folder).groups().empty


def test_a_real_field_that_comes_later_wins_and_that_is_said(table, folder, blocs, tmp_path):
    cli("groups", folder, "--recode", blocs)
    (other := tmp_path / "other.csv").write_text(table.read_text().replace("author", "bloc"))
    assert hits(clusterlab.run(other, folder, models="none"), "bloc=Charles") == 8
    assert "groups in “bloc” are not used" in cli("search", folder, "peace").stderr


def test_a_saved_selection_stands_for_its_conditions(folder):
    cli("selections", folder, "--save", "Early powers", "country=RUS,USA,GBR", "1950s")
    project = clusterlab.open_project(folder)
    assert hits(project, "early powers") == 5
    assert hits(project, "Early powers,1962") == 13
    project.selections({"Early USSR": ["Early powers", "country!=USA"]})
    project.selections(rename={"Early powers": "Powers"})
    assert (hits(project, "Powers"), hits(project, "Early USSR")) == (5, 1)
    assert list(project.selections(remove="powers")["name"]) == ["Early USSR"]
    for name, conditions, cause in [
        ("1950s", "country=RUS", "already means a slice"),
        ("a=b", "country=RUS", "cannot name"),
        ("Nobody", "country=XYZ", "No document has"),
        ("Both", "Early USSR,1962", "list of saved selections"),
    ]:
        with pytest.raises(ClusterLabError, match=cause):
            project.selections({name: conditions})
    with pytest.raises(ClusterLabError, match="saved selections are: Early USSR"):
        hits(project, "Powers")


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("country=RUS, usa|IND", 21),
        ("country!=RUS,POL,", 28),
        ("1951,1961-1962", 11),
        ("author=Dickens, Charles", 1),
        ("author=Dickens|Charles", 10),
        ("author=Eliot, George, Dickens, Charles, (blank)", 21),
    ],
)
def test_lists_take_commas_and_a_value_keeps_its_own(original, condition, expected):
    assert hits(clusterlab.open_project(original), condition) == expected


@pytest.mark.parametrize(
    ("typed", "meant"), [("usa", "country=USA"), ("country=Russ", "country=RUS")]
)
def test_a_selection_that_nearly_names_a_value_is_told_which(original, typed, meant):
    with pytest.raises(clusterlab.ClusterLabError, match=f"Did you mean {meant}"):
        clusterlab.open_project(original).search("peace", [typed])


def test_a_filter_takes_commas_and_reports_a_value_that_nothing_has(table):
    corpus = clusterlab.load_corpus(table, filters="author=Eliot, George,Dickens,Austen")
    assert set(corpus.documents["country"]) == {"USA", "POL"}
    assert "No document has the author Austen." in list(corpus.problems["problem"])


def test_a_value_is_found_whatever_its_apostrophe_or_unicode_form():
    grouping = Grouping("country", {"Co\u0302te d’Ivoire": "South"})
    assert grouping.of(["Côte  d'Ivoire", "Cote d'Ivoire"]) == ["South", ""]


def test_the_label_of_a_theme_stays_whole_in_a_list():
    labels = ["debt, trade, prices", "sea, law"]
    assert listed_values("Sea, law, 7, debt, trade, prices", labels) == [labels[1], "7", labels[0]]
