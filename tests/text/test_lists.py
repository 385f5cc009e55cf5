import openpyxl
import pytest
from made import cli, conllu, rows

from clusterlab.analyses.associations.outcome import WordList
from clusterlab.errors import ClusterLabError
from clusterlab.text.lexicons import read_lexicon
from clusterlab.text.lists import named_list, read_seeds


@pytest.mark.parametrize("header", [[], [("word", "category")]])
@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_word_that_could_name_a_column_is_only_a_word(header, suffix, tmp_path):
    rows = [*header, ("happy", "joy"), ("glad", "joy"), ("content", "joy"), ("sad", "grief")]
    path = tmp_path / f"lexicon.{suffix}"
    if suffix == "csv":
        path.write_text("\n".join(map(",".join, rows)))
    else:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    assert read_lexicon(path, "en") == {"grief": ["sad"], "joy": ["content", "glad", "happy"]}


def test_two_spellings_of_a_word_count_once():
    assert WordList("hues", ["grey", "gray"]).respelled({"grey": "gray"}).words == ["gray"]


@pytest.mark.parametrize(
    "line", ['nuclear,"Arms, race"', "nuclear;Arms, race", '"nuclear"\t"Arms, race"']
)
def test_a_themes_name_may_hold_a_comma(line, tmp_path):
    (path := tmp_path / "seeds.csv").write_text(line)
    assert read_seeds(path, "en") == {"nuclear": "Arms, race"}


@pytest.mark.parametrize(
    "text",
    [
        "word,theme\nnuclear,Arms race\ncolonial,Empire",
        "Seed,Theme\nnuclear,Arms race\ncolonial,Empire",
        "Theme,Word\nArms race,nuclear\nEmpire,colonial",
        "nuclear,Arms\u00a0race\ncolonial,Empire",
        "nuclear,Arms  race\ncolonial,Empire",
    ],
)
def test_seeds_as_people_save_them(text, tmp_path):
    (path := tmp_path / "seeds.csv").write_text(text, "utf-8")
    assert read_seeds(path, "en") == {"nuclear": "Arms race", "colonial": "Empire"}


@pytest.mark.parametrize("line", ['"nuclear, atomic",Arms'])
def test_a_seed_is_one_word_with_one_theme(line, tmp_path):
    (path := tmp_path / "seeds.csv").write_text(line)
    with pytest.raises(ClusterLabError, match="Line 1"):
        read_seeds(path, "en")


def test_turkish_lists_meet_turkish_text(tmp_path):
    assert named_list("IRMAK,İstanbul", "tr")[1] == ["ırmak", "istanbul"]
    assert named_list("IRMAK", "en")[1] == ["irmak"]
    names = [(name, "PROPN") for name in ("Irmak", "İstanbul", "Ankara")]
    (text := tmp_path / "1951.conllu").write_text(conllu([names] * 6), "utf-8")
    (unwanted := tmp_path / "unwanted.txt").write_text("Irmak\nİstanbul\n", "utf-8")
    flags = "--language", "tr", "--models", "none", "--exclude-words", unwanted
    cli("run", text, "--out", tmp_path / "p", *flags)
    words = rows(tmp_path / "p" / "results" / "words.csv")
    assert {row["word"] for row in words if row["reason"] == "excluded by you"} == {
        "ırmak",
        "istanbul",
    }
