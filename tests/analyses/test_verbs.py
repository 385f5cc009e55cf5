import pytest

from clusterlab.analyses.events.salience import salient_verbs
from clusterlab.analyses.events.scheme import read_scheme
from clusterlab.errors import ClusterLabError

SCHEME = read_scheme()


def test_a_verb_of_one_story_is_more_salient_than_one_of_all():
    stories = [["say"] * 9 + ["walk", "walk", "spin"], ["walk", "slay"], ["walk", "weep"], []]
    assert salient_verbs(stories) == [{"spin"}, {"slay"}, {"weep"}, set()]


def test_in_a_lone_story_frequency_decides_salience():
    assert salient_verbs([["say"] * 9 + ["spin"] * 3 + ["walk"]]) == [{"spin"}]


def test_the_bundled_scheme_follows_the_paper():
    assert len({verb_class for verb_class, _ in SCHEME.types.values()}) == 97
    assert SCHEME.types["comb"] == ("domestic", "domestic, grooming")
    assert SCHEME.types["wear"] == ("dressing", "dressing")
    assert SCHEME.types["displease"] == ("emotion", "emotion, cause")
    assert SCHEME.stereotypes["submissive, authority"] == "female"
    assert SCHEME.stereotypes["obstinate, authority"] == SCHEME.stereotypes["kill"] == "male"
    assert "travel" not in SCHEME.stereotypes


@pytest.mark.parametrize(
    ("encoding", "separator"), [("utf-8-sig", ";"), ("utf-16", "\t"), ("cp1252", ",")]
)
def test_an_edited_scheme_loads_as_excel_or_notepad_saves_it(encoding, separator, tmp_path):
    text = "Verb,Class,Sub-class,Stereotype\r\nSauté ,Domestic,cook,Female\r\n,,,\r\nrun,active\r\n"
    (path := tmp_path / "verbs.csv").write_bytes(text.replace(",", separator).encode(encoding))
    assert read_scheme(path) == (
        {"sauté": ("domestic", "domestic, cook"), "run": ("active", "active")},
        {"domestic, cook": "female"},
    )


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("run,active,,\nrun,travel,,", "Line 3 .* than line 2. Keep one"),
        ("run,active,,\nwalk,,,", "Line 3 .* no class. Fill it in"),
        ("run,active,,men", "Line 2 .* Write female or male"),
        ("run,active,,male\nhop,active,,female", "Line 3 .* than line 2. Make them agree"),
        ("run away,motion,,", "Line 2 .* one word a line"),
        ("run,active,,\nhop,active,,\nskip,hop,active,,male", "Row 4"),
        ("", "no verbs"),
    ],
)
def test_a_bad_scheme_gets_its_line_and_a_remedy(lines, message, tmp_path):
    (path := tmp_path / "verbs.csv").write_text(f"verb,class,sub-class,stereotype\n{lines}\n")
    with pytest.raises(ClusterLabError, match=message):
        read_scheme(path)


def test_a_scheme_that_is_missing_or_lacks_a_column_is_refused(tmp_path):
    with pytest.raises(ClusterLabError, match="cannot be read"):
        read_scheme(tmp_path / "verbs.csv")
    (tmp_path / "verbs.csv").write_text("word,type\nrun,active\n")
    with pytest.raises(ClusterLabError, match="must name the columns verb, class"):
        read_scheme(tmp_path / "verbs.csv")
