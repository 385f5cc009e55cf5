"""What a search finds and how words are counted, on texts small enough to count by hand."""

import csv
import io
import re

import pytest
from made import cli, jobs_in_process

import clusterlab
from clusterlab.analyses.usage.profile import profile
from clusterlab.analyses.usage.replies import Search
from clusterlab.analyses.usage.search import hits
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results

pytestmark = pytest.mark.usefixtures("in_process")
DOCUMENTS = [
    (1951, "left", "We saw China and Indo-China. An anti-China, China-based regime fell. " * 2),
    (1952, "", "We fear Communist China. We praise the United States and their régime. " * 5),
    (1953, "right", "A woman met two women, the old miller and the young miller in Chinatown."),
    (1961, " ", "We left the United States. They joined an anti-United States league (or not)."),
]
WORDS = 2 * 10 + 5 * 12 + 14 + 13


def run_here(corpus, out, *settings, **changes):
    with jobs_in_process():
        return clusterlab.run(corpus, out, *settings, models="none", **changes)


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    with open(
        path := tmp_path_factory.mktemp("counts") / "texts.csv", "w", encoding="utf-8", newline=""
    ) as file:
        csv.writer(file).writerows([("year", "party", "text"), *DOCUMENTS])
    return path


@pytest.fixture(scope="module")
def counted(table):
    return run_here(table, table.parent / "project", text_column="text")


def pairs(frame, key, value="hits"):
    return dict(zip(frame[key], frame[value], strict=True))


def test_a_word_is_found_inside_hyphenated_ones_and_can_be_narrowed(counted):
    forms = {"China": 7, "Indo-China": 2, "anti-China": 2, "China-based": 2}
    assert dict(counted.search("china")["match"].value_counts()) == forms
    assert pairs(counted.search("china", forms=True), "form") == forms
    assert len(counted.search("china", exact=True)) == 7
    assert len(counted.search("indo-china")) == 2
    assert pairs(counted.search("united states", forms=True), "form") == {
        "United States": 6, "anti-United States": 1,
    }  # fmt: skip
    results = Results(ProjectFolder(counted.path))
    narrowed = hits(results, Search("china", form="Indo-China"))
    assert [line.match for line in narrowed.lines] == ["Indo-China"] * 2


@pytest.mark.parametrize(("query", "exactly"), [("regime", 2), ("RÉGIME", 5), ("re\u0301gim*", 5)])
def test_accents_count_only_in_an_exact_search(counted, query, exactly):
    assert pairs(counted.search(query, forms=True), "form") == {"régime": 5, "regime": 2}
    assert len(counted.search(query, exact=True)) == exactly


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("woman OR women", ["woman", "women"]),
        ("wom(a|e)n", ["woman", "women"]),
        ("the (old|young) miller", ["the old miller", "the young miller"]),
        ('"a woman" OR (the (old OR "young") miller)', ["A woman", "the old miller", "the young miller"]),
        ('"(OR NOT)"', ["(or not)"]),
        ("or not", ["or not"]),
        ("OR", ["or"]),
    ],
)  # fmt: skip
def test_alternatives(counted, query, found):
    assert counted.search(query)["match"].tolist() == found


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["the old miler"], "Nearest to “miler”: miller"),
        (["miller old"], "not as this phrase"),
        (["woman or women"], r"write \| or OR"),
        (["miller", "1960s"], "whole corpus.* 2 hits"),
    ],
)
def test_no_hits_come_with_advice(counted, arguments, advice):
    with pytest.warns(UserWarning, match=advice):
        assert counted.search(*arguments).empty


def test_the_command_lists_forms_and_near_words(counted):
    assert "China (7), China-based (2)" in cli("search", counted.path, "china").stderr
    assert "miller" in cli("search", counted.path, "miler", "--per", "year").stderr
    printed = cli("search", counted.path, "china", "--exact", "--forms").stdout
    assert list(csv.reader(io.StringIO(printed)))[1:] == [["China", "7", "2"]]


def test_blank_values_are_a_group(counted):
    assert pairs(counted.search("we", per="party"), "party") == {
        "left": 2, "right": 0, "(blank)": 11,
    }  # fmt: skip
    assert len(counted.search("we", "party=(blank)")) == len(counted.search("we", "party=")) == 11
    assert "(blank)" in set(counted.describe("china", by="party")["party"])
    results = Results(ProjectFolder(counted.path))
    blank = profile(results, [Search("we")], "party", None)[0][-1].whole
    assert blank.lines == hits(results, blank.search).total == 11


def test_a_name_is_joined_by_default_even_where_it_is_rare(counted):
    words = counted.table("words")
    assert pairs(words.query("word == 'united_states'"), "slice", "count") == {
        "1950s": 5, "1960s": 1,
    }  # fmt: skip
    assert "united" not in set(words["word"])


def test_joined_titles_and_institutions_can_be_left_out(tmp_path):
    kept = ["Soviet Union", "United States", "Jo March", "Luther King"]
    names = [*kept, "Security Council", "Member States", "Prime Minister"]
    (text := tmp_path / "1951.txt").write_text("".join(f"We met {name}. " for name in names) * 6)
    switches = dict.fromkeys(("skip_titles", "skip_institutions", "skip_dates"), True)
    words = run_here(text, tmp_path / "p", **switches).table("words")
    assert set(words.query("selected")["word"]) == {one.lower().replace(" ", "_") for one in kept}


def test_an_adjective_in_a_joined_name_still_describes_it(counted, table, tmp_path):
    apart = run_here(table, tmp_path / "p", text_column="text", join_names=False)
    for query, word in (("china", "communist"), ("communist", "china")):
        joined, plain = (
            one.describe(query).query("relation == 'describes'").set_index("word").loc[word]
            for one in (counted, apart)
        )
        assert (joined["count"], joined["log_dice"]) == (5, plain["log_dice"])


def test_a_project_goes_on_joining_names_or_not(table, tmp_path):
    def joins(out, *settings, **changes):
        project = run_here(table, tmp_path / out, *settings, text_column="text", **changes)
        assert project.settings.join_names == ("united_states" in set(project.table("words").word))
        return project.settings.join_names

    assert not joins("paper", preset="paper") and joins("paper")
    assert not joins("p", join_names=False) and not joins("p", k=3)
    flags = "run", table, "--text-column", "text", "--models", "none", "--jobs", "1", "--out"
    assert "--join-names changes that" in cli(*flags, tmp_path / "p").stderr
    cli(*flags, tmp_path / "copy", "--settings", tmp_path / "p")
    assert not any(clusterlab.open_project(tmp_path / n).settings.join_names for n in ("p", "copy"))
    assert joins("p", join_names=True)
    assert joins("paper", preset="paper", join_names=True) and joins("paper", preset="paper")
    assert not clusterlab.Settings(preset="mohan").join_names


@pytest.mark.parametrize("thinned", [False, True])
def test_the_corpus_has_one_number_of_words(table, tmp_path, thinned):
    project = run_here(
        table, tmp_path / "p", text_column="text", join_names=True, equal_tokens=thinned
    )
    assert project.table("documents")["tokens"].sum() == WORDS
    assert project.search("china", per="slice")["words"].sum() == WORDS
    report = project.export(tmp_path / "out", "html")[0].read_text("utf-8")
    assert f"4 documents ({WORDS} words)" in report
    left = re.search(r"which left (\d+) words", report)
    assert project.table("slices")["tokens"].sum() == (int(left[1]) if thinned else WORDS)


def test_a_word_of_the_tables_opens_as_many_lines_as_they_count(counted):
    results = Results(ProjectFolder(counted.path))
    counts = counted.table("words").groupby("word")["count"].sum()
    assert counts["china"] == 2
    for word, count in counts.items():
        found = hits(results, Search(results.written(word), exact=True, word=word))
        assert [line.match.lower() for line in found.lines] == [word.replace("_", " ")] * count
    assert "The tables count “China” 2 times" in hits(results, Search("china")).note
