"""Tables beside files: those that describe the files, and those that hold texts of their own."""

import csv

import pytest
from made import read, said

ABSTRACT = (
    "This paper surveys the carrying trade on the inland waterways and argues that floods mattered"
)
TEXTS = ["The miller came down to the quay. " * 5, "The roof of the school was rotten. " * 6]


def corpus(folder, names, cells, column="link", text="abstract", texts=None):
    for name, content in zip(names, TEXTS, strict=False):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    with (folder / "export.csv").open("w", newline="") as file:
        rows = [
            [cell, 1911 + n, f"Lee {n}", texts[n] if texts else f"{ABSTRACT} {'much ' * n}"]
            for n, cell in enumerate(cells)
        ]
        csv.writer(file).writerows([[column, "year", "creator", text], *rows])
    return folder


def used(catalogue):
    return [(one.found.source, one.year) for one in catalogue.documents if not one.skipped]


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("paper{}.txt", "paper{}.txt"),
        ("storage/K{}/paper.txt", r"C:\Zotero\storage\K{0}\paper.txt; C:\Zotero\storage\L{0}\page.html"),
        ("storage/ABCD234{}/paper.txt", "ABCD234{}"),
        ("text/18880304-1002-2066807{}.txt", "2066807{}"),
        ("text/1002-2066807{}.txt", "http://trove.example/nla.news-article2066807{}?searchTerm=a"),
        ("journal-article-10.2307_4011{}.txt", "https://doi.example/10.2307/4011{}"),
        ("10.1017%2Fs00.x{}.txt", "10.1017/S00.X{}"),
        ("4011{}.txt", "http://jstor.example/stable/4011{}"),
    ],
)  # fmt: skip
@pytest.mark.parametrize("text", ["abstract", "text"])
def test_rows_that_name_files_describe_them(name, cell, text, tmp_path):
    names = [name.format(n) for n in (1, 2)]
    catalogue, counts = read(corpus(tmp_path, names, [cell.format(n) for n in (1, 2)], text=text))
    assert used(catalogue) == [(names[0], 1911), (names[1], 1912)]
    assert catalogue.documents[1].fields["creator"] == "Lee 1"
    assert "surveys" not in counts["1910s"]
    assert "as the text" not in said(catalogue)


def test_rows_that_name_no_file_are_reported(tmp_path):
    catalogue, _ = read(corpus(tmp_path, ["a.txt", "b.txt"], ["a.txt", "b.txt", "", "", "c.txt"]))
    assert used(catalogue) == [("a.txt", 1911), ("b.txt", 1912)]
    assert "3 rows naming no file" in said(catalogue)


def test_the_text_column_makes_rows_texts(tmp_path):
    folder = corpus(tmp_path, ["1900_a.txt", "1900_b.txt"], ["1900_a.txt", "1900_b.txt"])
    assert read(folder, text_column="abstract")[1]["1910s"]["surveys"] == 2


@pytest.mark.parametrize(
    ("names", "cells"),
    [
        (["1900/1.txt", "1900/2.txt"], ["1", "2"]),
        (["1900.txt", "1901.txt"], ["1900", "1901"]),
        (["lee_1900.txt", "poe_1900.txt"], ["Lee", "Poe"]),
        (["1900_a.txt", "1900_b.txt"], ["1900_a", "1900_b"] * 3),
    ],
)
def test_texts_that_only_share_something_with_files_stay(names, cells, tmp_path):
    catalogue, _ = read(corpus(tmp_path, names, cells, text="text"), keep_duplicates=True)
    assert len(used(catalogue)) == len(names) + len(cells)


def test_a_table_of_texts_loses_only_the_rows_that_are_files_too(tmp_path):
    texts = [*TEXTS, "Nobody sailed that week."]
    folder = corpus(tmp_path, ["a.txt", "b.txt"], ["a.txt", "b.txt", "c.txt"], texts=texts)
    assert used(read(folder)[0]) == [("a.txt", 1911), ("b.txt", 1912), ("export.csv", 1913)]
