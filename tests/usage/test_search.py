"""Hits are counted against regular expressions over the source files."""

import csv
import io
import random
import re
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made import cli, jobs_in_process

import clusterlab
from clusterlab.analyses.usage import charts
from clusterlab.analyses.usage.profile import log_dice, profile
from clusterlab.analyses.usage.reader import excerpt
from clusterlab.analyses.usage.replies import Search
from clusterlab.analyses.usage.search import hits
from clusterlab.output.figures import printed
from clusterlab.output.pictures import chart
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results

pytestmark = pytest.mark.usefixtures("in_process")
PHRASES = [
    "the", "of", "and", "peace", "imperialist", "imperialism", "China", "USSR", "Soviet Union",
    "South Africa", "People's Republic of China", "People’s Republic", "union", "south", "1951",
    "communist China", "old,", "(free)", "well-known", "well",
]  # fmt: skip
SPEECH = (
    "We met today. They praised free China, and\nthey left.\n\n"
    "China is very strong. The old China policy failed. China is not weak."
)


def run_here(corpus, out, **settings):
    with jobs_in_process():
        return clusterlab.run(corpus, out, models="none", **settings)


@pytest.fixture(scope="module")
def speeches(tmp_path_factory):
    folder, draw = tmp_path_factory.mktemp("speeches"), random.Random(0)
    for country in ("USA", "RUS", "CAN"):
        for year in (1951, 1958, 1984):
            words = draw.choices(PHRASES, k=400)
            gaps = draw.choices([" ", "\n", "  ", ". We "], [20, 2, 1, 2], k=400)
            text = "".join(word + gap for word, gap in zip(words, gaps, strict=True))
            (folder / f"{country}_{year - 1945:02}_{year}.txt").write_text(text, "utf-8")
    return folder


@pytest.fixture(scope="module", params=[False, True], ids=["plain", "joined"])
def searched(request, speeches, tmp_path_factory):
    out, pattern = tmp_path_factory.mktemp("searched") / "p", "{country}_{session}_{year}"
    return run_here(speeches, out, join_names=request.param, name_fields=pattern)


def by_pattern(folder, query, files="*", exact=False):
    def pattern(word):
        return re.escape(word).replace("'", "['’]").replace(r"\*", r"[\w-]*")

    phrases = sorted((one.split() for one in query.split("|")), key=len, reverse=True)
    either = "|".join(r"\s+".join(map(pattern, words)) for words in phrases)
    whole = re.compile(
        rf"(?<![\w-])(?:{either})(?![\w-])"
        if exact
        else rf"(?<![\w-])(?:\w+-)*(?:{either})(?:-\w+)*(?![\w-])",
        re.I,
    )
    return sum(len(whole.findall(path.read_text("utf-8"))) for path in folder.glob(files))


@pytest.mark.parametrize(
    "query",
    ["china", "People's Republic of China", "imperialis*", "soviet union|ussr", "union", "1951"],
)
def test_counts(searched, speeches, query):
    assert len(searched.search(query)) == by_pattern(speeches, query) > 100


WORDS = "the of China SOVIET union south africa imperialis* *ism p*e well known well-known".split()  # noqa: SIM905


@pytest.mark.filterwarnings("ignore:.*no hits")
@given(
    st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=3), min_size=1, max_size=3),
    st.booleans(),
)
def test_any_query_counts_as_a_regular_expression_does(searched, speeches, phrases, exact):
    query = "|".join(map(" ".join, phrases))
    assert len(searched.search(query, exact=exact)) == by_pattern(speeches, query, exact=exact)


def test_selections_orders_and_rates(searched, speeches):
    assert len(searched.search("peace", ["1950s", "country=USA|CAN"])) == by_pattern(
        speeches, "peace", "[UC]*_195?.txt"
    )
    assert set(searched.search("peace", "1955-1990")["year"]) == {1958, 1984}
    lefts = [re.findall(r"[\w-]+|$", line) for line in searched.search("ussr", sort="l1")["left"]]
    before = [words[-2].lower() for words in lefts if len(words) > 1]
    assert before == sorted(before)
    rates = searched.search("peace", per="country").set_index("country")
    assert rates.loc["RUS", "hits"] == by_pattern(speeches, "peace", "RUS*")
    assert len(searched.search("soviet", near="union", reach=1)) == by_pattern(speeches, "soviet")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([" "], "is empty"),
        (["* *"], "only wildcards"),
        (["china|"], "empty alternative"),
        (["chin[ae]"], "no meaning.*regular expression"),
        (["chin.*"], "regular expression"),
        (["china AND peace"], "“AND”"),
        (["china NOT peace"], "“NOT”"),
        (["china -peace"], "exclusion"),
        (["china NEAR/5 peace"], "“NEAR/5”"),
        (["china w/5 peace"], "distance"),
        (["china~2"], "similar spellings"),
        (["wom?n"], "wildcard"),
        (["wom#n"], "wildcard"),
        (["country:USA"], "field"),
        (["peace_NOUN"], "tag"),
        (["union(s)"], "optional letters"),
        (["(china|ussr"], "bracket without its partner"),
        (["china|ussr)"], "bracket without its partner"),
        (['"soviet union'], "quotation mark"),
        (["china OR"], "empty alternative"),
        (["(a|b|c) " * 9], "over 1,000 phrases"),
        (["(" * 2000 + "a"], "too many brackets"),
        (["china", "land=USA"], "no field “land”.*country"),
        (["china", "country=GBR"], "There are: CAN, RUS, USA"),
        (["china", "1920s"], "No document is in “1920s”"),
    ],
)
def test_bad_queries(searched, arguments, message):
    with pytest.raises(clusterlab.ClusterLabError, match=message):
        searched.search(*arguments)


def test_the_commands(searched, speeches):
    printed = list(csv.DictReader(io.StringIO(cli("search", searched.path, "south africa").stdout)))
    own = ["slice", "document", "year", "left", "match", "right", "citation"]
    assert list(printed[0])[:8] == [*own, "country"]
    assert [row["match"] for row in printed] == ["South Africa"] * by_pattern(
        speeches, "south africa"
    )
    assert "no hits" in cli("search", searched.path, "atlantis").stderr
    assert cli("describe", searched.path, "china", "--in", "1980s").stdout.startswith(
        "slice,word,kind,relation,count,documents,log_dice"
    )


def test_log_dice_on_worked_examples():
    # Rychlý (2008): two words that only occur together score 14, and half as often is 1 less.
    assert log_dice(np.array([8, 4]), 8, np.array([8, 8])) == pytest.approx([14, 13])
    # A word that occurs twice, each time near three hits, has met them twice.
    assert log_dice(np.array([6]), 6, np.array([2])) == pytest.approx([13])


def test_descriptions_and_the_reader_need_no_corpus(tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "1951 speech.txt").write_text(SPEECH)
    project = run_here(tmp_path / "texts", tmp_path / "p")
    shutil.rmtree(tmp_path / "texts")
    table = project.describe("china").query("relation == 'describes'")
    assert dict(zip(table["word"], table["count"], strict=True)) == {"free": 1, "strong": 1}
    # One meeting, four hits of the name and one of the adjective: 14 + log2(2 / 5).
    assert table["log_dice"].tolist() == pytest.approx([12.678] * 2, abs=0.001)
    assert project.describe("free").query("relation == 'describes'")["written"].tolist() == [
        "China"
    ]

    results = Results(ProjectFolder(project.path))
    shown = excerpt(results, hits(results, Search("free china")).lines[0].place, Search("china"))
    assert shown.text == SPEECH
    assert [shown.text[a:b] for a, b in shown.hits] == ["China"] * 4
    assert set(shown.citations.values()) == {"1951 speech, 1951"}


def test_every_cell_of_a_profile_opens_as_many_lines_as_it_counts(searched):
    results = Results(ProjectFolder(searched.path))
    rows, _ = profile(results, [Search("china"), Search("soviet union|ussr")], "country", None)
    cells = [cell for row in rows for cell in (row.whole, *row.describes, *row.indirect, *row.near)]
    assert len(cells) > 50
    for cell in cells:
        found = hits(results, cell.search)
        assert (found.total, found.documents) == (cell.lines, cell.documents)


def test_groups_from_names_and_from_a_table_joined_on_them(speeches, tmp_path):
    (table := tmp_path / "blocs.csv").write_text("country,bloc\nUSA,west\nCAN,west\nRUS,east\n")
    reading = {"name_fields": "{country}_{session}_{year}", "metadata": table}
    corpus = clusterlab.load_corpus(speeches, slice_by="decade+column:bloc", **reading)
    assert dict(zip(corpus.slices["slice"], corpus.slices["documents"], strict=True)) == {
        "1950s east": 2, "1950s west": 4, "1980s east": 1, "1980s west": 2,
    }  # fmt: skip
    with pytest.raises(clusterlab.ClusterLabError, match="fits no"):
        clusterlab.load_corpus(speeches, name_fields="{country}-{year}")


def test_a_merged_phrase_counts_as_one_word(speeches, tmp_path):
    merged = clusterlab.Choices(spellings={"soviet_union": "ussr"})
    words = run_here(speeches, tmp_path / "p", choices=merged).table("words")
    assert words.query("word == 'ussr'")["count"].sum() == by_pattern(speeches, "soviet union|ussr")


def test_a_document_of_a_decade_is_not_counted_under_its_first_year(tmp_path):
    (texts := tmp_path / "texts").mkdir()
    for name, number in (("1850 a", 1), ("1853 b", 2), ("1850s c", 4)):
        (texts / f"{name}.txt").write_text("We saw China. " * number)
    project = run_here(texts, tmp_path / "p")
    counts = project.search("china", per="year")
    assert dict(zip(counts["year"], counts["hits"], strict=True)) == {
        "1850": 1, "1850-1859": 4, "1853": 2,
    }  # fmt: skip
    assert len(project.search("china", "1840-1859")) == 7
    assert len(project.search("china", ["1850-1852", "year!=1850-1859"])) == 1
    with pytest.raises(clusterlab.ClusterLabError, match="1 document dated only to 1850-1859"):
        project.search("china", "1852-1870")

    results = Results(ProjectFolder(project.path))
    place = hits(results, Search("china", ("year=1850-1859",))).lines[0].place
    assert set(excerpt(results, place).citations.values()) == {"1850s c, 1850-1859"}
    figure = printed(results, chart(charts.frequency, [Search("china")], "year"), "svg", 100)
    assert "dated only to 1850-1859" in figure.caption
