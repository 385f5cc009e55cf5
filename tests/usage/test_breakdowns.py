"""Counts by document and by two fields, on trials small enough to count by hand."""

import csv
import io
import re

import numpy as np
import pytest
from made import cli, jobs_in_process, rows
from matplotlib.figure import Figure
from scipy.stats import chi2

import clusterlab
from clusterlab.actions.saving import save_lines
from clusterlab.analyses.usage import charts
from clusterlab.analyses.usage.rates import rate_grid
from clusterlab.analyses.usage.replies import Search
from clusterlab.output.canvas import Canvas
from clusterlab.output.field_columns import variable_names
from clusterlab.output.grids import Grid
from clusterlab.output.palette import LIGHT
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results
from clusterlab.statistics.rates import rate_intervals

pytestmark = pytest.mark.usefixtures("in_process")
HEADER = ("date", "offence", "gender", "place", "words", "=2nd left")
# Each of 40 places has a long trial with 3 hits, but the last has a short one with 2.
TRIALS = [
    (1800 + n % 2 * 10, ("theft", "fraud")[n % 4 // 2], "f" if n < 8 else "m", f"P{n}", 3, 100)
    for n in range(39)
] + [(1810, "murder", "", "Tiny", 2, 10)]


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    folder = tmp_path_factory.mktemp("breakdowns")
    cells = [
        (
            *fields,
            "many",
            "=1+1",
            "Husband " * hits + f"w{chr(97 + n % 26) * (1 + n // 26)} " * (size - hits),
        )
        for n, (*fields, hits, size) in enumerate(TRIALS)
    ]
    with open(folder / "trials.csv", "w", newline="") as file:
        csv.writer(file).writerows([(*HEADER, "text"), *cells])
    with jobs_in_process():
        return clusterlab.run(
            folder / "trials.csv", folder / "p", models="none", keep_duplicates=True
        )


def drawn(project, *fields, queries=("husband",), inches=(7.5, 4.8)):
    canvas = Canvas(Figure(inches), LIGHT)
    results = Results(ProjectFolder(project.path))
    charts.frequency(canvas, results, [Search(one) for one in queries], *fields)
    return canvas


def test_two_fields_give_each_pair_its_denominators(trials):
    table = trials.search("husband", per=["offence", "gender"])
    assert table.iloc[:, 1:7].to_numpy().tolist() == [
        ["fraud", "f", 12, 4, 4, 400],
        ["fraud", "m", 45, 15, 15, 1500],
        ["murder", "(blank)", 2, 1, 1, 10],
        ["theft", "f", 12, 4, 4, 400],
        ["theft", "m", 48, 16, 16, 1600],
    ]
    assert table["per_million_low"].isna().tolist() == [False, False, True, False, False]
    assert table.equals(trials.search("husband", per="offence, gender"))
    grid = rate_grid(Results(ProjectFolder(trials.path)), [Search("husband")], "offence", "gender")
    assert (list(grid.columns), grid.note) == (list(table), "In 3,910 words of 40 documents.")


def test_one_field_keeps_its_columns_even_if_it_has_the_name_of_one(trials):
    table = trials.search("husband", per="words")
    assert list(table) == ["query", "metadata_words", "hits", "documents", "words", "per_million"]
    assert table.iloc[0, 1:5].tolist() == ["many", 119, 40, 3910]


@pytest.mark.parametrize(
    ("per", "message"),
    [
        ("year,gender,place", "one field or two"),
        ("gender,Gender", "twice"),
        ("year,sex", "no field"),
    ],
)
def test_fields_that_cannot_be_counted_by(trials, per, message):
    with pytest.raises(clusterlab.ClusterLabError, match=message):
        trials.search("husband", per=per)


def test_the_commands_take_two_fields_and_queries_to_count(trials):
    printed = cli("search", "--per", "decade", "--per", "gender", trials.path, "husband").stdout
    assert printed.splitlines()[1].startswith("husband,1800s,f,12,4,4,400,")
    printed = cli("documents", trials.path, "--count", "husb*", "--in", "place=Tiny").stdout
    (row,) = csv.DictReader(io.StringIO(printed))
    assert (row["words"], row["hits_husb_any"], row["field_2nd_left"]) == ("10", "2", "'=1+1")


def test_the_table_of_documents_agrees_with_the_search(trials):
    with pytest.warns(UserWarning, match="hits_husband_2.*“Husband”"):
        table = trials.documents(["husband", "Husband", "wa|wb"])
    assert all(re.fullmatch(r"[A-Za-z]\w*", name) for name in table)
    assert dict(zip(table["place"], table["hits_husband"], strict=True)) == {
        one[3]: one[4] for one in TRIALS
    }
    assert table["hits_wa_or_wb"].sum() == len(trials.search("wa|wb")) == 2 * 97
    assert (table["words"].sum(), set(table["metadata_words"])) == (3910, {"many"})


def test_names_for_r_and_excel():
    wanted = ["Date of birth", "date-of-birth", "if", "3rd", "", "région", "जाति", "a_2", "a", "A"]
    assert variable_names(wanted) == [
        "Date_of_birth", "date_of_birth_2", "field_if", "field_3rd", "field", "région", "जाति",
        "a_2", "a", "A_3",
    ]  # fmt: skip


def test_concordance_lines_carry_their_documents_fields(trials):
    lines = trials.search("husband", sort="r1")
    assert list(lines)[:6] == ["slice", "document", "year", "left", "match", "right"]
    assert dict(lines["place"].value_counts()) == {one[3]: one[4] for one in TRIALS}
    with pytest.warns(UserWarning, match="no hits"):
        assert list(trials.search("wife")) == list(lines)


def test_a_chart_opens_with_the_highest_rate_though_it_has_the_fewest_hits(trials):
    canvas = drawn(trials, "place")
    assert [row["place"] for row in canvas.numbers[:2]] == ["Tiny", "P0"]
    assert len(canvas.figure.axes[0].patches) == len(canvas.numbers) < 40
    assert "in 3,910 words of 40 documents" in canvas.caption


def test_time_is_the_axis_and_the_other_field_gives_the_curves(trials):
    for fields in (("decade", "gender"), ("gender", "decade")):
        (axes,) = drawn(trials, *fields).figure.axes
        assert [line.get_ydata().tolist() for line in axes.lines] == [[30_000, 30_000]] * 2
        assert [label.get_text() for label in axes.get_xticklabels()] == ["1800s", "1810s"]


def test_a_query_is_named_by_what_it_finds(trials):
    results = Results(ProjectFolder(trials.path))
    names = [charts.reader_name(results, Search(one)) for one in ("husb*", "wa|wb", "w*", "wife")]
    assert names == ["Husband", "wa, wb", "wa, waa, wb and 37 other forms", "wife"]


def test_many_alike_documents_give_the_exact_poisson_interval():
    counts, sizes = np.tile([1, 0], 5000), np.full(10_000, 100)
    ends = rate_intervals(counts, sizes, np.zeros(10_000, int), 1)[0] * sizes.sum()
    assert ends == pytest.approx(chi2.ppf([0.025, 0.975], [10_000, 10_002]) / 2, rel=1e-4)


@pytest.mark.parametrize("documents", [3, 10, 60])
def test_intervals_hold_the_rate_of_a_word_that_comes_in_bursts(documents):
    draw, groups = np.random.default_rng(0), np.repeat(np.arange(2000), documents)
    sizes = draw.integers(500, 4000, len(groups))
    counts = draw.poisson(0.002 * sizes * draw.gamma(0.7, 1 / 0.7, len(groups)))
    low, high = rate_intervals(counts, sizes, groups, 2000).T
    assert np.mean((low <= 0.002) & (high >= 0.002)) > 0.92
    if documents == 60:  # The true standard error is then about a sixth of the rate.
        assert np.median(high - low) == pytest.approx(4 * 0.002 / 6, rel=0.15)


def test_the_saved_lines_of_a_further_analysis_carry_the_fields_too(trials, tmp_path):
    tiny = trials.documents().query("place == 'Tiny'")["document"].item()
    lines = Grid({"keyword": ["Husband"], "document": [tiny]})
    save_lines(str(trials.path), lines, str(tmp_path / "lines.csv"))
    (saved,) = rows(tmp_path / "lines.csv")
    assert (saved["keyword"], saved["offence"]) == ("Husband", "murder")
