"""Citations by default and by a pattern, with pages that are planted in the text."""

import csv
import io
import json

import pytest
from made import cli, jobs_in_process

import clusterlab
from clusterlab.actions.state import staleness_notes
from clusterlab.analyses.usage.reader import excerpt
from clusterlab.analyses.usage.replies import Search
from clusterlab.analyses.usage.search import hits
from clusterlab.project.citation_dates import fullest_date
from clusterlab.project.citation_pattern import CitationPattern
from clusterlab.project.citations import citation_of_quotation
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results
from clusterlab.text.pages import Pages
from clusterlab.text.writer import TokenWriter

pytestmark = pytest.mark.usefixtures("in_process")
ROWS = [
    ("id", "date", "speaker", "title", "text"),
    ("t1-5", "1851-05-03", "Ada Hill", "On Tolls", "We spoke of the alpha."),
    ("t1-6", "1852", "", "", "They spoke of the beta."),
    ("77", "5/3/1853", "=HYPERLINK(1)", "", "You spoke of the gamma."),
    ("t1-8", "1854", "{title} <b>\n%s", "On {0}", "She spoke of the delta."),
]
BOOK = (
    '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><titleStmt><title>{}</title>'
    '<author>Bo Lee (1820-1890).</author></titleStmt></teiHeader><text><body><pb n="{}"/><p>First came an ant. '
    'Then a bee flew <pb n="{}"/> over the cow.</p><pb n="{}"/><p>Last came a dog.</p></body></text></TEI>'
)


def rows_of(printed):
    return list(csv.DictReader(io.StringIO(printed.stdout)))


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cited")
    with (folder / "speeches.csv").open("w", newline="") as file:
        csv.writer(file).writerows(ROWS)
    (folder / "1861 first.xml").write_text(BOOK.format("Beasts", "xii", 1, 2))
    (folder / "1871 reprint.xml").write_text(BOOK.format("More Beasts", 40, 41, 42))
    (folder / "AUS_05_1872.txt").write_text("He spoke of the omega.")
    return folder


def run(corpus, out, **more):
    named = {"name_fields": "{country}_{session}_{year}", "keep_duplicates": True}
    with jobs_in_process():
        return clusterlab.run(corpus, out, models="none", **named, **more)


@pytest.fixture(scope="module")
def project(corpus, tmp_path_factory):
    return run(corpus, tmp_path_factory.mktemp("project") / "p")


def test_the_default_takes_what_each_document_has(project):
    assert project.search("spoke")["citation"].tolist() == [
        "Ada Hill, On Tolls, 3 May 1851",
        "t1-6, 1852",
        "=HYPERLINK(1), no. 77, 5/3/1853",
        "{title} <b> %s, On {0}, 1854",
        "AUS, session 5, 1872",
    ]


def test_the_concordance_calls_a_document_by_the_id_that_is_cited(project):
    lines = hits(Results.latest(ProjectFolder(project.path)), Search("spoke")).lines
    assert [line.short_name for line in lines][1:3] == ["t1-6", "77"]
    assert lines[-1].short_name == "AUS_05_1872"


def test_equal_texts_keep_their_own_pages(project):
    assert project.search("ant|flew over|cow|dog")["citation"].tolist() == [
        *(f"Bo Lee, Beasts, 1861, {page}" for page in ("p. xii", "pp. xii–1", "p. 1", "p. 2")),
        *(f"Bo Lee, More Beasts, 1871, {p}" for p in ("p. 40", "pp. 40–41", "p. 41", "p. 42")),
    ]
    assert project.search("dog", cite="{author} {year}: {page}")["citation"][1] == "Bo Lee 1871: 42"
    assert project.search("dog", cite="{title} ({year}).")["citation"][0] == "Beasts (1861), p. 2."


def test_each_sentence_and_paragraph_is_cited_by_its_own_pages(project):
    results = Results(ProjectFolder(project.path))
    shown = excerpt(results, hits(results, Search("ant")).lines[1].place)
    cited = {" ".join(shown.text[a:b].split()): text for (a, b), text in shown.citations.items()}
    assert {text: one.partition("1871, ")[2] for text, one in cited.items()} == {
        "First came an ant.": "p. 40",
        "Then a bee flew over the cow.": "pp. 40–41",
        "First came an ant. Then a bee flew over the cow.": "pp. 40–41",
        "Last came a dog.": "p. 42",
    }
    for text, citation in cited.items():
        assert citation_of_quotation(results, "1871 reprint", text) == citation
    assert citation_of_quotation(results, "1871 reprint", "came", near=15).endswith("p. 42")
    assert citation_of_quotation(results, "1871 reprint", "Last came a cat.") is None
    assert citation_of_quotation(results, "gone", "Last came a dog.") is None


def test_page_breaks_change_no_token_and_are_dropped_if_their_numbers_do_not_fit(tmp_path):
    writer = TokenWriter(tmp_path)
    paged = writer.add(["\fOne two\n\n\f\fthree\n\ffour.\f"], ["", "1", "2", "3", "4", "5"])
    assert writer.add(["One two\n\nthree\nfour."]).digest == paged.digest
    writer.add(["One\ftwo"], ["7", "8", "9"])
    writer.close()
    pages = Pages.load(tmp_path)
    assert [pages.of(at, at + 1)[0] for at in range(12)] == [*"11344", *[""] * 7]


def test_a_command_cites_by_a_pattern_without_saving_it_and_keeps_text_as_text(project):
    printed = rows_of(cli("search", project.path, "spoke", "--cite", "{speaker}, {title} ({year})"))
    assert [row["citation"] for row in printed] == [
        "Ada Hill, On Tolls (1851)",
        "(1852)",
        "'=HYPERLINK(1) (1853)",
        "{title} <b> %s, On {0} (1854)",
        "(1872)",
    ]
    assert project.search("beta")["citation"][0] == "t1-6, 1852"
    assert project.search("omega", cite="{speaker}")["citation"][0] == "AUS, session 5, 1872"


def test_a_saved_pattern_stays_and_reruns_nothing(corpus, tmp_path):
    out = tmp_path / "p"
    run(corpus, out)
    stored = set((out / "store").glob("*/*"))
    assert run(corpus, out, cite="Trial {id}").search("beta")["citation"][0] == "Trial t1-6"
    project = run(corpus, out)
    assert project.search("beta")["citation"][0] == "Trial t1-6"
    assert set((out / "store").glob("*/*")) == stored
    with pytest.raises(clusterlab.ClusterLabError, match="“judge”"):
        run(corpus, out, cite="{judge}")
    project.set_citation("")
    assert project.search("beta")["citation"][0] == "t1-6, 1852"
    assert not staleness_notes(Results(ProjectFolder(out)))

    (out / "annotations.json").write_text(json.dumps({"citation": "{judge}, {id}"}))
    printed = cli("search", out, "beta")
    assert (rows_of(printed)[0]["citation"], "“judge”" in printed.stderr) == ("t1-6", True)


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("{speaker", "brace without its partner"),
        ("{{speaker}}", "brace without its partner"),
        ("{} {year}", "without a name"),
        ("speaker, year", "names no field"),
        ("{speakr}", "“speakr”.*{speaker}"),
        ("{title.__class__}", "do not have"),
        ("{year!r}", "do not have"),
        ("{year:>9999}", "do not have"),
        ("(" * 400 + "{year})", "longer than"),
    ],
)
def test_bad_patterns(project, pattern, message):
    with pytest.raises(clusterlab.ClusterLabError, match=message):
        project.set_citation(pattern)


@pytest.mark.parametrize(
    ("pattern", "given", "expected"),
    [
        ("{a}, {b} ({c})", "abc", "A, B (C)"),
        ("{a}, {b} ({c})", "bc", "B (C)"),
        ("{a}, {b} ({c})", "ac", "A (C)"),
        ("{a}, {b} ({c})", "ab", "A, B"),
        ("{a}, vol. {b}, no. {c}.", "a", "A."),
        ("{a}, “{b},” {c}", "ac", "A, C"),
        ("{a}, “{b},” {c}", "abc", "A, “B,” C"),
        ("{a}, '{b}', {c}", "ac", "A, C"),
        ('{a}. "{b}." *{c}*', "ac", "A. *C*"),
        ("{a} ({b}: {c})", "ac", "A (C)"),
        ("{a} ({b}: {c})", "a", "A"),
        ("The King's Proceedings ({a}), {b}", "b", "The King's Proceedings, B"),
        ("{a} to {b}, {c}", "ac", "A, C"),
        ("{a} to {b}, {c}", "bc", "to B, C"),
        ("{a}, {b}th session, {c}", "ac", "A, C"),
        ("{a}/{b}/{c}", "ac", "A/C"),
        ("{a}-{b}", "b", "B"),
        ("{a} – {b} – {c}", "ac", "A – C"),
        ("{a} [{b}] {c}", "ac", "A C"),
        ("{a}: {b}, {c};", "a", "A;"),
    ],
)
def test_a_missing_field_leaves_no_stray_punctuation(pattern, given, expected):
    values = {name: name.upper() * (name in given) for name in "abc"}
    assert CitationPattern.parse(pattern).filled(values) == expected


@pytest.mark.parametrize(
    ("known", "expected"),
    [
        ({"fields": {"Date": "1804-11-06T10:00:00Z"}}, "6 November 1804"),
        ({"fields": {"month": "3", "day": "9"}}, "9 March 1804"),
        ({"fields": {"date": "1804-11"}}, "November 1804"),
        ({"fields": {"date": "1804-05"}}, "1804-05"),
        ({"fields": {"date": "1804-02-31"}}, "1804"),
        ({"fields": {"date": "1904-11-06"}}, "1804"),
        ({"fields": {"date": "1804.0"}}, "1804"),
        ({"date": "c. 1804"}, "c. 1804"),
        ({"source": "times_1804_07_02.txt", "date_source": "file name"}, "2 July 1804"),
        ({"year": None}, ""),
    ],
)
def test_the_fullest_date_that_agrees_with_the_year(known, expected):
    assert fullest_date({"year": 1804, "fields": {}, "date_source": ""} | known) == expected
