"""Themes as selections, in a corpus whose every passage is of one known subject."""

import math
import random
import subprocess
import sys
from dataclasses import dataclass, replace
from unittest.mock import patch

import numpy as np
import pytest
from made import ROOT, Themes, conllu, jobs_in_process

import clusterlab
from clusterlab.analyses.themes import finding
from clusterlab.analyses.usage.highlights import highlights
from clusterlab.analyses.usage.profile import profile
from clusterlab.analyses.usage.replies import Search
from clusterlab.analyses.usage.search import hits
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results
from clusterlab.text.arrays import save_json

pytestmark = pytest.mark.usefixtures("in_process")
MADE = Themes(size=8, seed=2)
DOCUMENTS, PASSAGES, SUBJECTS, WORDS = 24, 12, 3, 150


@dataclass
class Planted:
    document: int
    subject: int
    hits: int
    """Of *zed*, which follows the adjective of the subject."""

    @property
    def bloc(self):
        return ("east", "west")[self.document % 2]


def write_corpus(folder, field="bloc"):
    """Passages of 15 sentences. *Veto* is the east's in subject 0, and the west's in subject 1."""
    folder.mkdir()
    draw, planted = random.Random(0), []
    for document in range(DOCUMENTS):
        habits, sentences = [draw.gammavariate(2, 1) for _ in MADE.filler], []
        for _ in range(PASSAGES):
            planted.append(one := Planted(document, draw.randrange(SUBJECTS), draw.randrange(3)))
            nouns = [(word, "NOUN") for word, _ in MADE.themes[one.subject]]
            for number in range(15):
                words = draw.choices(nouns, k=6) + draw.choices(MADE.filler, habits, k=4)
                if number < one.hits:
                    words[-2:] = [(("red", "green", "blue")[one.subject], "ADJ"), ("zed", "PROPN")]
                if number > 12 and one.subject == document % 2:
                    words[2:4] = [("veto", "NOUN"), ("power", "NOUN")]
                sentences.append(words)
        (folder / f"1851_d{document}.conllu").write_text(conllu(sentences))
    table = (f"1851_d{one.document},{one.bloc}\n" for one in planted[::PASSAGES])
    (folder / "metadata.csv").write_text(f"file,{field}\n{''.join(table)}")
    return planted


def study(folder, field="bloc"):
    """A project whose stored themes are the planted ones, however well they would be found."""
    planted = write_corpus(folder / "texts", field)
    subjects = np.array([one.subject for one in planted])

    def make_themes(folder, *_, **__):
        finding.FoundThemes(
            ["Arms", "Trade", "Sea"], [["a"], ["b"], ["c"]], subjects, np.ones(len(subjects))
        ).save(folder)
        save_json(folder, "remarks", [])

    with jobs_in_process(), patch.object(finding, "make_themes", make_themes):
        return clusterlab.run(folder / "texts", folder / "p", models="none", themes=3), planted


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return study(tmp_path_factory.mktemp("by theme"))


def test_a_search_finds_only_the_hits_in_the_selected_passages(made):
    project, planted = made
    table = project.table("themes")
    number = dict(zip(table["label"], table["theme"], strict=True))
    for within, holds in (
        (["theme=arms"], lambda one: one.subject == 0),
        ([f"theme={number['Arms']}|{number['Sea']}"], lambda one: one.subject != 1),
        (["theme!=Sea", "bloc=west"], lambda one: one.subject != 2 and one.bloc == "west"),
        (["theme!=Sea", "theme!=Arms"], lambda one: one.subject == 1),
    ):
        assert len(project.search("zed", within)) == sum(p.hits for p in planted if holds(p))
    with pytest.raises(clusterlab.ClusterLabError, match=r"No theme has “Moon”.*Trade"):
        project.search("zed", "theme=Moon")
    with pytest.raises(clusterlab.ClusterLabError, match="No passage is in"):
        project.search("zed", ["theme=Arms", "theme=Sea"])


def test_a_saved_selection_can_list_themes(made):
    project, planted = made
    project.selections({"Western waters": ["theme=Trade, Sea", "bloc=west"]})
    expected = sum(one.hits for one in planted if one.subject and one.bloc == "west")
    assert len(project.search("zed", "western waters")) == expected
    with pytest.raises(clusterlab.ClusterLabError, match="must stand alone"):
        project.search("zed", "Western waters,1851")


def test_rates_count_the_words_and_documents_of_the_selected_passages(made):
    project, planted = made

    def expected(own):
        with_hits = {one.document for one in own if one.hits}
        return [sum(one.hits for one in own), len(with_hits), WORDS * len(own)]

    columns = ["hits", "documents", "words"]
    by_theme = project.search("zed", "bloc=east", per="theme").set_index("theme")[columns]
    by_bloc = project.search("zed", "theme=Trade", per="bloc").set_index("bloc")[columns]
    for subject, name in enumerate(("Arms", "Trade", "Sea")):
        own = [one for one in planted if (one.subject, one.bloc) == (subject, "east")]
        assert by_theme.loc[name].tolist() == expected(own)
    own = [one for one in planted if (one.subject, one.bloc) == (1, "west")]
    assert by_bloc.loc["west"].tolist() == expected(own)


def test_hits_and_shares_by_theme_and_a_second_field(made):
    project, planted = made
    for fields in (["theme", "bloc"], ["bloc", "theme"]):
        table = project.search("zed", per=fields).set_index(["theme", "bloc"])
        own = [one for one in planted if (one.subject, one.bloc) == (2, "west")]
        assert table.loc[("Sea", "west"), ["hits", "all_documents", "words"]].tolist() == [
            sum(one.hits for one in own), len({one.document for one in own}), WORDS * len(own),
        ]  # fmt: skip
    shares = project.themes(by="decade,bloc").set_index(["label", "value", "second_value"])
    assert shares.loc[("Sea", "1850s", "west"), "share"] == len(own) / (len(planted) / 2)
    assert "second_value" not in project.themes(by="bloc")


def test_a_documents_row_has_its_themes_and_the_hits_of_the_selection(made):
    project, planted = made
    own = [one for one in planted if one.document == 3]
    row = project.documents("zed").set_index("document").loc["1851_d3"]
    assert (row["bloc"], row["hits_zed"]) == ("west", sum(one.hits for one in own))
    trade = [one for one in own if one.subject == 1]
    assert row["theme_2_trade_share"] == len(trade) / PASSAGES
    row = project.documents("zed", "theme=Trade").set_index("document").loc["1851_d3"]
    assert (row["words"], row["hits_zed"]) == (WORDS * len(trade), sum(one.hits for one in trade))


def test_a_profile_is_of_each_themes_own_text(made):
    project, planted = made
    table = project.describe("zed", by="theme").query("relation == 'describes'")
    assert dict(zip(table["theme"], table["word"], strict=True)) == {
        "Arms": "red",
        "Trade": "green",
        "Sea": "blue",
    }
    # In the subject's passages of one bloc, the adjective and the name always go together.
    (row,) = project.describe("zed", ["theme=Sea", "bloc=east"]).head(1).to_dict("records")
    count = sum(one.hits for one in planted if (one.subject, one.bloc) == (2, "east"))
    assert (row["word"], row["count"], row["log_dice"]) == ("blue", count, 14)
    # The filler word is in every theme, so its frequency must be that in the theme.
    word = MADE.filler[0][0]
    near = project.describe(word, "theme=Arms").query("relation == 'near' and word == 'zed'")
    totals = [len(project.search(one, "theme=Arms")) for one in (word, "zed")]
    together = min(near["count"].item(), totals[1])
    assert near["log_dice"].item() == pytest.approx(14 + math.log2(2 * together / sum(totals)))

    results = Results(ProjectFolder(project.path))
    shown = profile(results, [Search("zed")], "theme", None)[0]
    assert [hits(results, one.whole.search).total for one in shown] == [
        sum(one.hits for one in planted if one.subject == ("Arms", "Trade", "Sea").index(row.title))
        for row in shown
    ]


def test_two_blocs_differ_within_a_theme_though_not_overall(made):
    project, planted = made
    words = ["veto", "veto power"]
    whole = project.contrast("bloc=east", "bloc=west", words).set_index("word")
    assert whole.loc["veto", "frequency_p"] > 0.05
    sides = (["theme=Arms", f"bloc={bloc}"] for bloc in ("east", "west"))
    table = project.contrast(*sides, words).set_index("word")
    east, west = ([p for p in planted if (p.subject, p.bloc) == (0, b)] for b in ("east", "west"))
    for word in ("veto", "veto_power"):
        row = table.loc[word]
        assert (row["count_a"], row["count_b"]) == (2 * len(east), 0)
        assert row["documents_a"] == len({one.document for one in east})
        ratio = (2 * len(east) + 0.5) / len(east) / (0.5 / len(west))
        assert row["log_ratio"] == pytest.approx(math.log2(ratio))
        assert row["frequency_q"] < 0.001


def test_two_themes_may_share_documents_but_not_passages(made):
    project, _ = made
    with pytest.warns(UserWarning, match="different themes"):
        table = project.contrast("theme=Arms", "theme!=Arms").set_index("word")
    assert table.loc[MADE.themes[0][-1][0], "frequency_q"] < 0.001
    # Each document has habits of its own in these words, which are the same in all its themes.
    assert np.mean(table.loc[[word for word, _ in MADE.filler], "frequency_p"] <= 0.05) <= 0.05
    with pytest.raises(clusterlab.ClusterLabError, match="share passages of 12 documents"):
        project.contrast("theme=Arms|Sea", "bloc=east")


def test_documents_stay_the_units_however_many_passages_they_have(made):
    project, planted = made
    few = sorted({one.document for one in planted if one.subject == 0})[:3]
    assert sum(one.subject == 0 and one.document in few for one in planted) > 4
    names = "|".join(f"1851_d{number}" for number in few)
    with pytest.warns(UserWarning, match="fewer than 4 different documents"):
        table = project.contrast(*(["theme=Arms", f"document{is_}{names}"] for is_ in ("=", "!=")))
    assert table["frequency_p"].isna().all()


def test_a_field_called_theme_comes_first_and_highlights_follow_the_seeds(tmp_path):
    project, planted = study(tmp_path, field="theme")
    for within, own in (
        ("theme=east", [one for one in planted if one.bloc == "east"]),
        ("about=Sea", [one for one in planted if one.subject == 2]),
    ):
        assert len(project.search("zed", within)) == sum(one.hits for one in own)

    def side_with_veto():
        sides = (("about=Arms", f"theme={bloc}") for bloc in ("east", "west"))
        grids = highlights(Results(ProjectFolder(project.path)), *sides)[0]
        return [side for side in "ab" if "veto" in grids[side].columns["word"]]

    assert side_with_veto() == ["a"]
    # The name now goes to the subject in which the west has the word.
    seeds = {
        word: name
        for name, own in zip(("Trade", "Arms", "Sea"), MADE.themes, strict=False)
        for word, _ in own
    }
    ProjectFolder(project.path).update_corrections(lambda old: replace(old, theme_seeds=seeds))
    assert side_with_veto() == ["b"]


def test_a_search_without_a_theme_loads_none(made):
    code = (
        "import sys, clusterlab\n"
        f"clusterlab.open_project({str(made[0].path)!r}).search('zed', 'bloc=east', per='bloc')\n"
        "print('clusterlab.analyses.themes.stored' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"False"
