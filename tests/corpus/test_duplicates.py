"""The same text counts once, and documents that only resemble one another all count."""

import csv
import random
import textwrap

import pytest
from made import read, said

from clusterlab.project.choices import Choices


def prose(seed, sentences):
    """Sentences of twelve made words, which no other seed gives."""
    draw = random.Random(seed)
    return [
        " ".join("".join(draw.choices("abcdefgh", k=6)) for _ in range(12)).capitalize() + "."
        for _ in range(sentences)
    ]


def used(folder, files, **options):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text if isinstance(text, str) else " ".join(text))
    catalogue, _ = read(folder, **options)
    return sorted(one.identity for one in catalogue.documents if not one.skipped), said(catalogue)


@pytest.mark.parametrize("sentences", [5, 30, 400])
def test_reprints_that_differ_in_a_line_count_once_at_their_first_date(tmp_path, sentences):
    speech = textwrap.fill(" ".join(prose(1, sentences)))
    towns = {1871: "York", 1851: "Bath and Wells", 1852: "Leeds", 1890: "Newcastle upon Tyne"}
    files = {f"{year}.txt": f"From the Gazette of {town}\n{speech}" for year, town in towns.items()}
    kept, notes = used(tmp_path, files | {"1872.txt": prose(2, sentences)})
    assert kept == ["1851.txt", "1872.txt"]
    assert "1890.txt: Skipped: it is a near duplicate of 1851.txt (1850s)" in notes


def test_keeping_duplicates_keeps_every_kind_and_says_so(tmp_path):
    text = prose(1, 20)
    files = {"1851_a.txt": text, "1861.txt": text, "1871.txt": ["Reprinted.", *text]}
    files |= {"1851_p1.txt": text[:10], "1851_p2.txt": text[10:]}
    assert used(tmp_path, files)[0] == ["1851_a.txt"]
    kept, notes = used(tmp_path, files, keep_duplicates=True)
    assert kept == sorted(files)
    assert notes.count("Kept, although") == 4


def test_two_scans_of_a_long_text_are_copies(tmp_path):
    words = " ".join(prose(1, 100)).split()
    misread = [f"{word}x" if place % 40 == 0 else word for place, word in enumerate(words)]
    assert len(used(tmp_path, {"1851_a.txt": words, "1851_b.txt": misread})[0]) == 1


def test_a_work_counts_once_beside_its_pages_however_short_they_are(tmp_path):
    words = " ".join(prose(1, 30)).split()
    cuts = [0, 3, 100, 107, 200, 355, 360]
    pages = {f"1851/pages/{n}.txt": words[cuts[n] : cuts[n + 1]] for n in range(6)}
    others = {"1851/pages/6.txt": "Another short note.", "1851/work.txt": words}
    kept, notes = used(tmp_path, pages | others)
    assert kept == sorted(others)
    assert notes.count("its text is part of 1851/work.txt") == 6


def test_dated_letters_are_preferred_to_the_edition_that_collects_them(tmp_path):
    letters = {f"{year}.txt": prose(year, 8) for year in (1851, 1862, 1873)}
    edition = [line for letter in letters.values() for line in letter]
    assert used(tmp_path, letters | {"1900.txt": edition})[0] == sorted(letters)


def test_a_quoted_letter_and_the_book_that_quotes_it_both_count(tmp_path):
    letter = prose(1, 6)
    files = {"1851_letter.txt": letter, "1851_life.txt": prose(2, 50) + letter}
    kept, notes = used(tmp_path, files)
    assert kept == sorted(files)
    assert "Kept, although its text is part of 1851_life.txt" in notes


def test_reprints_are_found_though_a_book_quotes_them_too(tmp_path):
    letter = prose(1, 10)
    files = {"1851.txt": ["To York.", *letter], "1862.txt": ["To Bath.", *letter]}
    assert used(tmp_path, files | {"1900.txt": prose(2, 90) + letter})[0] == [
        "1851.txt",
        "1900.txt",
    ]


def test_a_text_that_changes_a_little_at_a_time_is_not_one_text(tmp_path):
    lines = prose(1, 200)
    versions = {f"{1800 + n}.txt": lines[5 * n : 5 * n + 100] for n in range(21)}
    kept, _ = used(tmp_path, versions)
    assert {line for name in kept for line in versions[name]} >= set(lines[:190])


def test_forms_that_are_filled_in_differently_are_not_copies(tmp_path):
    form = (
        "{} was indicted for feloniously stealing, on the third of May, one silk handkerchief, the "
        "goods and chattels of a person unknown. I am an officer of the parish, and I took the "
        "prisoner into custody, and found the property upon him. The prisoner said nothing in his "
        "defence. Guilty. Transported for seven years."
    )
    names = [f"{a} {b}" for a in ("John", "Thomas", "Ann") for b in ("Smith", "Bell", "Wood")]
    rows = [(1801 + n % 2, form.format(name)) for n, name in enumerate(names)]
    rows += [(year, "No evidence was offered. Not guilty.") for year in (1801, 1811, 1821)]
    with (tmp_path / "trials.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("year", "text"), *rows])
    assert len(used(tmp_path, {})[0]) == 12


def test_the_next_copy_is_used_when_the_first_is_left_out(tmp_path):
    text = prose(1, 10)
    files = {f"{year}.txt": [f"Printed {year}.", *text] for year in (1851, 1861, 1871)}
    choices = Choices(excluded_documents=("1851.txt",))
    assert used(tmp_path, files, choices=choices)[0] == ["1861.txt"]


@pytest.mark.slow
def test_no_trial_is_a_copy(data):
    catalogue, _ = read(data / "subjects" / "trials.csv.gz")
    assert sum(not one.skipped for one in catalogue.documents) == 1980
