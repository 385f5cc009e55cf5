import pytest
from hypothesis import given
from hypothesis import strategies as st
from made import read, rows, said

from clusterlab import Choices, ClusterLabError
from clusterlab.corpus.dates import parse_date
from clusterlab.corpus.slicing import Slicing


def put(folder, *names, **tables):
    for number, name in enumerate(names):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("word " * (number + 1))
    for name, text in tables.items():
        (folder / f"{name}.csv").write_text(text)
    return folder


def years(catalogue):
    return {document.name: document.year for document in catalogue.documents}


@pytest.mark.parametrize(
    "text",
    ["1851", "1851.0", "c. 1851", "[1851?]", "3 May 1851", "18510503", "1851-53", "5/3/1851"],
)
def test_ways_to_write_a_year(text):
    assert parse_date(text).year == 1851


@pytest.mark.parametrize(
    "text",
    ["", "5/3/51", "May 3", "18750", "n.d.", "1200 BC", "i. e. 1200", "1200 eKr.", "9999", "12:30"],
)
def test_a_year_is_never_guessed(text):
    assert parse_date(text) is None


@pytest.mark.parametrize("text", ["kb. i. e. 1200", "1200 i. e.", "1200 [i.e. 1201] BC"])
def test_a_date_before_christ_is_known_wherever_its_era_stands(text):
    assert parse_date(text) is None


@pytest.mark.parametrize("text", ["1851 e.Kr.", "1815 [i.e. 1851]"])
def test_a_date_after_christ_is_not_taken_for_one_before(text):
    assert parse_date(text).year == 1851


@given(
    st.dates(), st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%B %d, %Y", "%m/%d/%Y 19:45", "%b-%Y"])
)
def test_any_written_date_gives_its_year(day, pattern):
    day = day.replace(year=1000 + day.year % 1020, day=min(day.day, 28))
    assert parse_date(day.strftime(pattern)).year == day.year


@given(st.text() | st.text("0123456789-/.,: sTcZ+", max_size=30))
def test_any_text_gives_a_plausible_year_or_none(text):
    found = parse_date(text)
    assert found is None or 100 <= found.year <= found.last


def test_a_table_above_the_files_beats_catalogue_numbers(tmp_path):
    table = (
        "file,year,genre\nTEXTS/1661_Holmes.TXT,1892,fic\n105_persuasion,1818,fic\ngone.txt,1900,x"
    )
    put(tmp_path, "texts/1661_holmes.txt", "texts/105_persuasion.txt", metadata=table)
    catalogue, _ = read(tmp_path / "texts")
    assert years(catalogue) == {"1661_holmes": 1892, "105_persuasion": 1818}
    assert catalogue.documents[0].fields["genre"] == "fic"
    assert "1 row matched no single document: gone.txt" in said(catalogue)


def test_catalogue_numbers_are_not_taken_for_years(tmp_path):
    catalogue, counts = read(put(tmp_path / "c", "1661_a.txt", "105_b.txt", "11231_c.txt"))
    assert not counts
    assert "catalogue number" in said(catalogue)


def test_a_join_by_prefix_is_reported_and_needs_no_dates(tmp_path):
    table = "filename,origin\nfox,north\nfox-and-hen,south"
    folder = put(tmp_path / "c", "fox-story.txt", "fox-and-hen-story.txt", meta=table)
    catalogue, counts = read(folder, slice_by="column:origin")
    assert counts == {"north": {"word": 1}, "south": {"word": 2}}
    assert "2 rows joined by the start" in said(catalogue)


def test_a_column_of_file_names_with_years_in_them_is_still_the_key(tmp_path):
    folder = put(tmp_path / "c", "1851_a.txt", "1861_b.txt", meta="name,kind\n1851_a,x\n1861_b,y")
    assert list(read(folder, slice_by="column:kind")[1]) == ["x", "y"]


def test_filters_corrections_and_exclusions(tmp_path):
    table = "file,year,genre\na,1851,fic\nb,1852,mag\nc,1853,FIC\nd,1854,fic"
    folder = put(tmp_path / "c", "a.txt", "b.txt", "c.txt", "d.txt", metadata=table)
    choices = Choices(dates={"c.txt": 1901}, excluded_documents=["d.txt"])
    assert read(folder, choices, filters="genre=fic")[1] == {
        "1850s": {"word": 1},
        "1900s": {"word": 3},
    }


@pytest.mark.parametrize(
    ("way", "name"),
    [
        ("decade", "1850s"),
        ("year", "1851"),
        ("20y", "1840-1859"),
        ("1810-1860,1861-1900", "1810-1860"),
    ],
)
def test_names_of_slices(way, name):
    assert Slicing.parse(way).of(parse_date("1851"), {}) == name


def test_a_decade_is_not_put_into_one_of_its_years():
    with pytest.raises(ClusterLabError, match="only to 1850-1859"):
        Slicing.parse("year").of(parse_date("1850s"), {})


@pytest.mark.slow
def test_the_novels_land_in_the_decades_of_their_metadata(data):
    listed = rows(data / "novels" / "metadata.csv")
    expected = {row["file"].removesuffix(".txt"): row["year"][:3] + "0s" for row in listed}
    assert len(expected) == 100
    assert {d.name: d.slice for d in read(data / "novels")[0].documents} == expected


def test_tei_novels_are_dated_by_their_first_editions(data):
    assert list(read(data / "tei")[1]) == ["1860s", "1880s", "1900s"]


@pytest.mark.slow
def test_the_tales_are_sliced_by_origin(data):
    catalogue, _ = read(data / "fairytaleqa", slice_by="column:origin", document_per="file")
    listed = rows(data / "fairytaleqa" / "story_meta.csv")
    assert sum(map(len, catalogue.slices().values())) == 278, said(catalogue)
    assert set(catalogue.slices()) == {row["origin"] for row in listed}
