import random
from datetime import date, datetime, timedelta

import openpyxl
import pytest
from made import read, said
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from clusterlab.corpus.catalogue import CatalogueOptions, Tables, catalogue
from clusterlab.corpus.dates import parse_date
from clusterlab.corpus.documents import DocumentInfo, Listing


def arranged(paths, cells=None, tables=()):
    found = [
        DocumentInfo(path, "", {}, cell, "column date" if cell else "", 1, False, str(n), "", n)
        for n, (path, cell) in enumerate(zip(paths, cells or [None] * len(paths), strict=True))
    ]
    made = catalogue(found, Tables(tables), [], "corpus", CatalogueOptions())
    return [one.year for one in sorted(made.documents, key=lambda d: d.found.index)], said(made)


def column(*cells):
    return arranged(["t.csv"] * len(cells), [str(cell) for cell in cells])


@pytest.mark.parametrize(
    ("cells", "years"),
    [
        ([1825070401], [1825]),
        ([1800010101, 1825070402, 1825130401], [1800, 1825, 1825]),
        ([1512030101, 1513040102], [1512, 1513]),
        ([1401011201, 1300000000], [2014, 2011]),
        ([1701011201, 1700000000, 1690000000], [2023, 2023, 2023]),
        ([-3744921600000, -302486400000, 44582400000, 86400000], [1851, 1960, 1971, 1970]),
        ([-15897600000], [1969]),
        ([-3744921600, 44582400], [1851, 1971]),
        ([1300000000, 1401011234000, 1512121212000], [2011, 2014, 2017]),
        (["1.6094592E+18", "1300000000.25"], [2021, 2011]),
        (
            [185105031230, 20110503120000, 18510000, "03051851", 24121852],
            [1851, 2011, 1851, 1851, 1852],
        ),
        ([40179, 25569, 36526.5], [2010, 1970, 2000]),
        (["1951-05-02", 18751], [1951, 1951]),
        ([1949, 1950, 19500], [1949, 1950, None]),
        ([18751, 23004, 32155], [1951, 1962, 1988]),
        ([18511303, 18521403], [None, None]),
        (["Psalm 119", "Room 101"], [None, None]),
        ([5611, 5612], [None, None]),
        ([-44, 1851], [None, 1851]),
    ],
)
def test_a_column_decides_what_its_numbers_are(cells, years):
    assert column(*cells)[0] == years


@pytest.mark.parametrize(
    ("cell", "both"),
    [(1401011201, ["1401", "2014"]), (18750, ["1951", "2021"]), (-15897600123, ["1466", "1969"])],
)
def test_an_undecided_number_is_named_with_both_years(cell, both):
    years, message = column(cell)
    assert years == [None]
    assert all(f"{year} (as " in message for year in both)
    assert "column named year" in message


def test_a_metadata_table_is_a_column_too():
    table = Listing("m.csv", ["file", "date"], [["a", "1401011201"], ["b", "1300000000"]])
    assert arranged(["a.txt", "b.txt"], tables=[table])[0] == [2014, 2011]


def test_a_file_name_decides_a_lone_cell():
    assert arranged(["2014_posts.csv"], ["1401011201"])[0] == [2014]


def since_1970(moment):
    return int((moment - datetime(1970, 1, 1)).total_seconds())


FORMS = {
    "day": lambda moment: f"{moment:%Y%m%d}",
    "edition": lambda moment: f"{moment:%Y%m%d}0{1 + moment.day % 3}",
    "minute": lambda moment: f"{moment:%Y%m%d%H%M}",
    "day first": lambda moment: f"{moment:%d%m%Y}",
    "seconds": since_1970,
    "milliseconds": lambda moment: since_1970(moment) * 10**3,
    "microseconds": lambda moment: since_1970(moment) * 10**6,
    "nanoseconds": lambda moment: since_1970(moment) * 10**9,
    "serial": lambda moment: (moment - datetime(1899, 12, 30)).days,
}


@pytest.mark.parametrize("form", FORMS)
def test_a_column_in_one_form_gives_its_own_years_or_none(form):
    draw, dated = random.Random(form), 0
    for _ in range(60):
        start = datetime(draw.randint(1928 if form == "serial" else 1700, 2000), 1, 1)
        days, timed = draw.choice([300, 3000, 12000]), draw.random() < 0.5
        moments = [
            start + timedelta(draw.randrange(days), timed * draw.randrange(86400))
            for _ in range(12)
        ]
        years, _ = column(*map(FORMS[form], moments))
        assert all(year in (None, m.year) for year, m in zip(years, moments, strict=True)), moments
        dated += None not in years
    assert dated >= (20 if form == "serial" else 45)


@pytest.mark.parametrize(
    "text",
    [
        "mardi 3 mai 1988, p. 1234",
        "No. 1742, 1er août 1988",
        "Dienstag, 3. März 1988",
        "3 de mayo de 1.988",
        "1204 woorden, dinsdag 3 mei 1988",
        "martedì 3 maggio 1988 14:30 +0100",
        "May 3, 1988, Tuesday, BC cycle",
    ],
)
def test_the_dates_of_articles_in_any_language(text):
    assert parse_date(text)[:2] == (1988, 1988)


@pytest.mark.parametrize("text", ["851", "0851-05-03", "3 May 851", "AD 851", "May 3, 851"])
def test_a_year_of_three_digits(text):
    assert parse_date(text).year == 851


@pytest.mark.parametrize(
    "years",
    [
        {"MS1742_letter_1851": 1851},
        {"1851_letter_no.1742": 1851},
        {"MS1742": None, "letter_1851": 1851},
        {"the_black_cat_1843": 1843, "the_wrong_box_1889": 1889, "cape_cod_1865": 1865},
        {"MS_1851/a": 1851, "AL_1850/a": 1850},
        {"1810_1860/1851_a": 1851, "1810_1860/b": 1810},
        {"MS_1851": 1851, "AL_1850": 1850},
        {"Q1742_letter_1851": 1851, "Q88_note_1850": 1850},
        {"1851_war_of_1812": 1851, "1854_walden": 1854},
        {"1850s/1742_letter_1851": 1851},
        {"box_1742_1851/a": 1851},
        {"fic_1851_1742": 1851},
        {"diary_1851-1853": 1851},
        {"1742/a": None, "0012/a": None, "0877/a": None},
        {"1851/0001/a": 1851, "1851/0002/a": 1851},
        {"x_1401011201": None, "x_1300000000": None, "x_1609459200": None},
        {"sn84026749/00280654139/1825070401/1742": 1825},
    ],
)
def test_a_year_is_told_from_the_other_numbers_in_a_path(years):
    assert arranged([f"{name}.txt" for name in years])[0] == list(years.values())


def test_a_name_with_two_years_and_no_neighbour_is_not_dated():
    years, message = arranged(["1742_letter_1851.txt"])
    assert years == [None]
    assert "1742 or 1851" in message


def workbook(folder, heading, formatted, plain=(), epoch=None):
    book = openpyxl.Workbook()
    book.epoch = epoch or book.epoch
    book.active.append([heading, "text"])
    for number, value in enumerate([*formatted, *plain], 2):
        book.active.append([value, "some more words " * number])
        if number - 2 < len(formatted):
            book.active.cell(number, 1).number_format = "dd/mm/yyyy"
    book.save(folder / "t.xlsx")
    made = read(folder / "t.xlsx")[0]
    return [one.year for one in sorted(made.documents, key=lambda d: d.identity)], said(made)


@pytest.mark.parametrize(
    ("heading", "formatted", "plain", "years"),
    [
        ("Year", [1851, 1862], [], [1851, 1862]),
        ("date", [1851], [1862], [1851, 1862]),
        ("date", [1951, date(1950, 5, 3)], [], [1951, 1950]),
        ("date", [1851], ["3 May 1850"], [1851, 1850]),
        ("date", [date(1905, 1, 24), date(1906, 5, 3)], [], [1905, 1906]),
        ("date", [], ["1905-01-24"], [1905]),
    ],
)
def test_a_year_typed_into_a_date_cell(tmp_path, heading, formatted, plain, years):
    assert workbook(tmp_path, heading, formatted, plain)[0] == years


def test_a_year_in_a_date_cell_of_an_old_mac(tmp_path):
    assert workbook(tmp_path, "year", [1851], epoch=CALENDAR_MAC_1904)[0] == [1851]


def test_date_cells_that_may_all_be_years_are_named_both_ways(tmp_path):
    years, message = workbook(tmp_path, "date", [1851, 1862])
    assert years == [None, None]
    assert "1905 (as a date) or 1851 (as a year)" in message


def test_a_column_of_eras_tells_years_before_christ(tmp_path):
    (tmp_path / "t.csv").write_text("year,era,text\n431,BC,one two three\n410,AD,four five six")
    made = read(tmp_path / "t.csv")[0]
    assert [one.year for one in made.documents] == [None, 410]
    assert "before Christ" in said(made)


@pytest.mark.parametrize(
    "written",
    [
        "Vol. 1234, 1851",
        "Issue 1742, 3 May 1851",
        "1200 hrs 3 May 1851",
        "18510503T1200",
        "18510503T120000Z",
        "1267 AH (1851)",
        "1970 [1851]",
    ],
)
def test_other_numbers_beside_a_date_are_not_its_year(written):
    assert column(written)[0] == [1851]


def test_a_day_of_scanning_does_not_beat_the_year_beside_it():
    names = ["letter_1851_scanned_2019-03-02.txt", "letter_1852.txt", "letter_1853.txt"]
    assert arranged(names)[0] == [1851, 1852, 1853]
    years, notes = arranged(["Scan 2019-03-02 diary 1863.txt"])
    assert years == [None]
    assert "2019 or 1863" in notes
    assert arranged(["post_2019-03-02_1430.txt", "1851-05-03 on 1666.txt"])[0] == [2019, 1851]
