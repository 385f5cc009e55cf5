import openpyxl
import pytest

from clusterlab.analyses.associations.outcome import WordList
from clusterlab.text.lexicons import read_lexicon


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
    assert read_lexicon(path) == {"grief": ["sad"], "joy": ["content", "glad", "happy"]}


def test_two_spellings_of_a_word_count_once():
    assert WordList("hues", ["grey", "gray"]).respelled({"grey": "gray"}).words == ["gray"]
