"""The report's methods describe the searches, comparisons and groups behind the user's items."""

from dataclasses import replace

import lxml.html
import pytest
from made import Themes, jobs_in_process

import clusterlab
from clusterlab.actions.report_items import profile_item
from clusterlab.analyses.description import query
from clusterlab.analyses.usage import charts, highlights, keyword_chart
from clusterlab.analyses.usage.methods import item_methods
from clusterlab.analyses.usage.replies import Search
from clusterlab.corpus.groups import Grouping
from clusterlab.output.pictures import chart
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results

pytestmark = pytest.mark.usefixtures("in_process")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Two decades with a speech each from A, B and C, two fields of groups and a saved selection."""
    home = tmp_path_factory.mktemp("methods")
    corpus = Themes().write(home / "c", sentences=60)
    with jobs_in_process():
        clusterlab.run(corpus, home / "p", models="none", name_fields="{year}_text{country}")
    groups = {
        "bloc": Grouping("country", {"a": "East", "b": "East", "c": "West"}),
        "size": Grouping("country", {"a": "Large"}),
    }
    selections = {"Early West": ["bloc=West", "1850s"], "Unused": ["1860s"]}
    made = ProjectFolder(home / "p")
    made.update_corrections(lambda now: replace(now, groups=groups, selections=selections))
    return made


def methods(folder, *calls):
    return {one.title: one.methods for one in item_methods(Results(folder), calls)}


def test_only_what_an_item_rests_on_is_described(folder):
    assert methods(folder) == {}
    search = Search("war*|peace", ("Early West",), near="treaty", reach=5)
    found = methods(folder, chart(charts.frequency, searches=[search], per="year"))
    assert list(found) == ["Groups", "Searches"]
    assert "“war*|peace” (within 5 words of “treaty”, in Early West)" in found["Searches"]
    assert "Poisson" in found["Searches"]
    assert "“Early West” stands for 1850s where bloc is West." in found["Groups"]
    assert "East (a, b); West (c)" in found["Groups"]
    assert "Large" not in found["Groups"] and "Unused" not in found["Groups"]


def test_a_comparison_is_described_with_its_sides_and_its_own_tests(folder):
    sides = {"a": ("bloc=East",), "b": ("bloc=West",)}
    keywords = chart(keyword_chart.keywords, **sides, within=["decade"])
    text = methods(folder, keywords)["Comparisons"]
    for phrase in (
        "bloc is East (4 documents",
        "bloc is West (2 documents",
        "each value of decade",
    ):
        assert phrase in text
    assert "Welch" in text and "Mantel" in text and "Khodak" not in text

    usage = query(highlights.word_list, **sides, within=(), which="usage")
    text = methods(folder, usage)["Comparisons"]
    assert "Khodak" in text and "Welch" not in text and "Mantel" not in text


@pytest.mark.slow
def test_a_saved_item_brings_its_methods_and_references_into_the_report(folder, tmp_path):
    item = profile_item(Results(folder), [Search("*a")], "bloc").clipping
    folder.update_corrections(lambda now: replace(now, clippings=[item]))
    page = lxml.html.parse(clusterlab.open_project(folder.path).export(tmp_path, "html")[0])
    leads = page.xpath("//p[preceding-sibling::h2[1] = 'Methods']/b/text()")
    assert leads[:4] == ["Corpus.", "Groups.", "Searches.", "Descriptions."]
    assert any("Rychlý" in one for one in page.xpath("//p[@class='reference']/text()"))
