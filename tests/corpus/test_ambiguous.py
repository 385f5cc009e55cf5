"""Files that are easy to misread in silence."""

import json

import pytest
from made import read, said

VOLUME = "Header\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\n{}\n*** END OF THE PROJECT GUTENBERG EBOOK X ***\nLicence\n"
TEI = "<TEI><teiHeader><sourceDesc><bibl>{}</bibl></sourceDesc></teiHeader><text><body>a</body></text></TEI>"
NUMBERED = {"1.txt": "a", "2.txt": "b", "3.txt": "c"}

# Files; the words of each slice; part of what must be reported.
CASES = {
    "a column of row numbers": (
        NUMBERED | {"m.csv": "no,file,year\n1,3.txt,1850\n2,1.txt,1900\n3,2.txx,1950"},
        {"1850s": "c", "1900s": "a"},
        "2.txx",
    ),
    "an id that counts the rows": (
        NUMBERED | {"m.csv": "id,name,year\n1,3.txt,1850\n2,1.txt,1900\n3,2.txt,1950"},
        {"1850s": "c", "1900s": "a", "1950s": "b"},
        "",
    ),
    "an unnamed index": (
        NUMBERED | {"m.csv": ",id,year\n0,1,1850\n1,2,1900\n2,3,1950\n3,4,2000"},
        {"1850s": "a", "1900s": "b", "1950s": "c"},
        "",
    ),
    "a release date": (
        {"1851_a.txt": "a", "m.csv": "file,Release Date\n1851_a.txt,2001-01-01"},
        {"1850s": "a"},
        "",
    ),
    "a guessed date column": (
        {"a.txt": "a", "m.csv": "file,created\na.txt,2001-01-01"},
        {"2000s": "a"},
        "a guess",
    ),
    "a table in each folder": (
        {
            "x/1.txt": "a",
            "y/2.txt": "b",
            "x/m.csv": "file,year\n1.txt,1851\n2.txt,1852",
            "y/m.csv": "file,year\n2.txt,1951",
        },
        {"1850s": "a", "1950s": "b"},
        "matched no single document",
    ),
    "an empty year beside a catalogue number": (
        {"1661_a.txt": "a", "m.csv": "file,year\n1661_a.txt,\nb,1850"},
        {"1660s": "a"},
        "m.csv gives no year",
    ),
    "metadata with a column called content": (
        {"a.txt": "a", "m.csv": "file,year,content\na.txt,1851,novel"},
        {"1850s": "a"},
        "",
    ),
    "several lists of records": (
        {
            "c.json": json.dumps(
                {"x": [{"year": 1851, "text": "a"}], "y": [{"year": 1901, "text": "b"}]}
            )
        },
        {"1850s": "a", "1900s": "b"},
        "",
    ),
    "an open quote in CSV": (
        {"c.csv": 'year,text\n1851,"a\n1901,"b"\n1951,"c"'},
        {},
        "row 2 is never closed",
    ),
    "an open quote in TSV": (
        {"c.tsv": 'year\ttext\n1851\t"a\n1901\tb\n1951\tc"'},
        {"1850s": "a", "1900s": "b", "1950s": "c"},
        "",
    ),
    "a blank first heading": (
        {"c.csv": ",date,text\nx,3 May 1851,a\ny,4 May 1852,b"},
        {"1850s": "a b"},
        "",
    ),
    "an author's dates": (
        {"a.xml": TEI.format("<author><date>1812-1870</date></author><date>1853</date>")},
        {"1850s": "a"},
        "",
    ),
    "a digital source": (
        {"1851.xml": TEI.format("Project Gutenberg <date>2004</date>")},
        {"1850s": "a"},
        "",
    ),
    "two volumes": (
        {"1851.txt": VOLUME.format("a") + VOLUME.format("b")},
        {"1850s": "a b"},
        "left out",
    ),
    "a book in a cell": (
        {"c.csv": f'year,text\n1851,"{VOLUME.format("a")}"'},
        {"1850s": "a"},
        "left out",
    ),
    "a folder of a century": (
        {"1800-1899/a.txt": "a", "1800-1899/1851.txt": "b"},
        {"1850s": "b"},
        "only to 1800-1899",
    ),
    "a folder named when it was collected": (
        {"novels_2023/a.txt": "a"},
        {"2020s": "a"},
        "when it was collected",
    ),
    "text after the end of a page": (
        {"1851.html": "<html><body><p>a</p></body></html><p>b</p>"},
        {"1850s": "a b"},
        "",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_it_is_read_rightly_or_reported(case, tmp_path):
    files, words, note = CASES[case]
    for name, text in files.items():
        (path := tmp_path / "c" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    catalogue, counts = read(tmp_path / "c")
    assert {name: " ".join(sorted(found)) for name, found in counts.items()} == words, said(
        catalogue
    )
    assert note in said(catalogue)
