"""What describes a name, in sentences whose answers any reader would give."""

import pytest
from made import jobs_in_process

import clusterlab
from clusterlab.analyses.usage.profile import profile
from clusterlab.analyses.usage.replies import Search
from clusterlab.analyses.usage.search import hits
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results

pytestmark = pytest.mark.usefixtures("in_process")
CASES = [
    ("We know that South Africa is strong.", {"strong"}),
    ("Peru and South Africa are rich.", {"rich"}),
    ("We went to Peru, and South Africa was angry.", {"angry"}),
    ("After the war in Peru, South Africa was weak.", {"weak"}),
    ("We think South Africa is wrong.", {"wrong"}),
    ("Trade between PNG and South Africa was very small.", set()),
    ("Our ties with Peru, Chile and South Africa are important.", set()),
    ("Talks between the old government and South Africa were difficult.", set()),
    ("To ignore South Africa is dangerous.", set()),
    ("States that support South Africa are guilty.", set()),
    ("They live outside South Africa.", set()),
    ("We condemn the racist regime of South Africa.", {"racist regime"}),
    ("We condemn the racist minority regime of South Africa.", {"racist regime"}),
    ("We condemn South Africa's brutal policy.", {"brutal policy"}),
    ("We condemn South Africa’s cruel and illegal laws.", {"cruel laws", "illegal laws"}),
    ("We saw the true nature of South Africa's policy.", set()),
    ("We saw other parts of South Africa.", set()),
    ("We sent a long letter to South Africa.", set()),
    ("South Africa is in Africa, and South-Africa has South African mines in the south.", set()),
]


@pytest.fixture(scope="module", params=[False, True], ids=["plain", "joined"])
def project(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("described")
    (texts := folder / "texts").mkdir()
    for number, (text, _) in enumerate(CASES):
        (texts / f"{1950 + number}.txt").write_text(text, "utf-8")
    with jobs_in_process():
        return clusterlab.run(
            texts, folder / "p", models="none", slice_by="all", join_names=request.param
        )


def test_each_sentence_gives_what_it_says_of_the_name(project):
    table = project.describe("south africa", by="year").query("relation != 'near'")
    assert ((table["relation"] == "indirect") == (table["noun"] != "")).all()
    found = (table["word"] + " " + table["noun"]).str.strip().groupby(table["year"]).agg(set)
    assert [(text, found.get(str(1950 + n), set())) for n, (text, _) in enumerate(CASES)] == CASES


def test_an_indirect_description_opens_its_lines_from_either_word(project):
    results = Results(ProjectFolder(project.path))
    rows, _ = profile(results, [Search("south africa"), Search("racist")], "slice", None)
    for row, text in zip(rows, ("racist regime", "South Africa (regime)"), strict=True):
        cell = row.indirect[0]
        assert (cell.text, cell.lines) == (text, 2)
        assert [line.year for line in hits(results, cell.search).lines] == [1961, 1962]
    assert project.describe("africa").query("relation == 'indirect'").empty


def test_a_name_is_not_near_itself(project):
    near = set(project.describe("south africa").query("relation == 'near'")["word"])
    assert {"mines", "peru"} <= near
    assert not [word for word in near if "afric" in word or "south" in word]
