"""One small corpus, saved in every format and encoding, must give the same words."""

import csv
import gzip
import io
import json
import re
import tarfile
import unicodedata
import zipfile
from collections import Counter
from html import escape
from pathlib import Path

import docx
import matplotlib
import openpyxl
import pytest
from fpdf import FPDF
from made import cli, read, said

TEXTS = {
    1851: ["“Zoë’s café isn’t naïve,” said good-natured René—twice.", "The null fiancée can’t go."],
    1902: ["O’Brien’s façade, the 19th, was ‘très’ élégant.", "None of Ålesund."],
}
TOKENISED = {
    1851: [
        "“ Zoë ’s café is n’t naïve , ” said good-natured René — twice .",
        "The null fiancée ca n’t go .",
    ],
    1902: ["O’Brien ’s façade , the 19th , was ‘ très ’ élégant .", "None of Ålesund ."],
}
EXPECTED = {
    "1850s": Counter(
        [
            "zoë",
            "café",
            "is",
            "not",
            "naïve",
            "said",
            "good-natured",
            "rené",
            "twice",
            "the",
            "null",
            "fiancée",
            "can",
            "not",
            "go",
        ]
    ),
    "1900s": Counter(
        ["o'brien", "façade", "the", "was", "très", "élégant", "none", "of", "ålesund"]
    ),
}
RECORDS = [{"year": year, "text": "\n\n".join(parts)} for year, parts in TEXTS.items()]
FONT = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def saved(thing):
    thing.save(buffer := io.BytesIO())
    return buffer.getvalue()


def plain(year):
    return "\n\n".join(TEXTS[year])


def paragraphs(year, tag="p"):
    return "".join(f"<{tag}>{escape(part)}</{tag}>" for part in TEXTS[year])


def page(year):
    body = paragraphs(year).replace("said", "s<i>ai</i>d").replace("é", "&eacute;")
    return (
        f"<html><head><title>x</title><style>p{{}}</style></head><body>{body}<script>no()</script>"
    )


def word_file(year):
    document = docx.Document()
    document.add_paragraph(TEXTS[year][0][:3]).add_run(TEXTS[year][0][3:]).bold = True
    document.add_table(1, 1).cell(0, 0).text = TEXTS[year][1]
    return saved(document)


def pdf_file(lines):
    pdf = FPDF()
    pdf.add_font("d", fname=FONT)
    pdf.set_font("d")
    pdf.add_page()
    for line in filter(None, lines):
        pdf.cell(text=line, new_x="LMARGIN", new_y="NEXT")
    return bytes(pdf.output())


def odt_file(year):
    body = paragraphs(year, "text:p").replace("The ", "The<text:s/>")
    names = 'xmlns:office="urn:o" xmlns:text="urn:t"'
    return zipped(
        {"content.xml": f"<office:doc {names}><office:body>{body}</office:body></office:doc>"}
    )


def epub_file(year):
    package = '<package><item id="a" href="a%20b.xhtml"/><itemref idref="a"/></package>'
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="O/p.opf"/></container>',
            "O/p.opf": package,
            "O/a b.xhtml": f"<html><head><title/></head><body>{paragraphs(year)}</body></html>",
        }
    )


def tei_file(year):
    header = (
        '<publicationStmt><date when="2021"/></publicationStmt>'
        f"<sourceDesc><bibl><date>{year}</date></bibl></sourceDesc>"
    )
    text = f"<front><p>Preface</p></front><body>{paragraphs(year)}<note>aside</note></body>"
    text = text.replace("said", "<choice><sic>sayd</sic><corr>said</corr></choice>")
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>{header}</teiHeader><text>{text}</text></TEI>'


def token_lines(year, pattern, end=""):
    return "".join(
        "".join(pattern.format(n=n, w=w) for n, w in enumerate(part.split(), 1)) + end
        for part in TOKENISED[year]
    )


def delimited(delimiter, records=RECORDS):
    writer = csv.DictWriter(text := io.StringIO(), list(records[0]), delimiter=delimiter)
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


def workbook():
    book = openpyxl.Workbook()
    for row in (
        ["My corpus"],
        [],
        ["Year", "Text"],
        *([float(r["year"]), r["text"]] for r in RECORDS),
    ):
        book.active.append(row)
    return saved(book)


def tarred():
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for year in TEXTS:
            info = tarfile.TarInfo(f"../{year}.txt")
            info.size = len(plain(year).encode())
            archive.addfile(info, io.BytesIO(plain(year).encode()))
    return buffer.getvalue()


def each(name, make):
    return lambda: {name.format(year=year, decade=year // 10 * 10): make(year) for year in TEXTS}


def coha_text(year):
    return f"@@{year}\n\n" + " <p> @ @ @ @ @ @ @ @ @ @ ".join(TOKENISED[year])


def wlp(year, ids=""):
    return f"{ids}@@{year}\t\t\n" + token_lines(
        year, ids + "{w}\tx\tnn1\t\n", f"{ids}@\t@\tii\n{ids}q!\tq!\t\0\n"
    )


ENCODINGS = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "cp1252",
    "mac_roman",
)
GUTENBERG = (
    "The Project Gutenberg EBook\r\nRelease Date: 2004\r\n*** START OF THIS PROJECT GUTENBERG EBOOK\r\nX ***"
    "\r\n{}\r\n*** END OF THIS PROJECT GUTENBERG EBOOK X ***\r\nThe licence."
)
FORMS = {
    **{name: each("{year}.txt", lambda y, name=name: plain(y).encode(name)) for name in ENCODINGS},
    "decomposed": each("{year}.txt", lambda y: unicodedata.normalize("NFD", plain(y))),
    "ligatures and soft hyphens": each(
        "{year}.txt", lambda y: plain(y).replace("fi", "ﬁ").replace("was", "w\xadaſ")
    ),
    "old Mac lines": each("{year}.txt", lambda y: plain(y).replace(" ", "\r")),
    "folders": each("{decade}s/a.txt", plain),
    "markdown": each(
        "{decade}x.md",
        lambda y: f"---\nyear: {y}\n---\n# " + plain(y).replace("the", "[the](http://a.b)"),
    ),
    "gutenberg": each("{year}.txt", lambda y: GUTENBERG.format(plain(y).replace("said", "_said_"))),
    "gz": each("{year}.txt.gz", lambda y: gzip.compress(plain(y).encode())),
    "html": each("{year}.html", page),
    "docx": each("{year}.docx", word_file),
    "odt": each("{year}.odt", odt_file),
    "pdf": each(
        "{year}.pdf", lambda y: pdf_file(plain(y).replace("fiancée", "fian-\ncée").split("\n"))
    ),
    "epub": each("{year}.epub", epub_file),
    "tei": lambda: {"a.xml": tei_file(1851), "b.xml": tei_file(1902)},
    "conllu": each(
        "{year}.conllu", lambda y: "1-2\tboth\t_\t_\n" + token_lines(y, "{n}\t{w}\t_\tX\n", "\n")
    ),
    "vrt": lambda: {
        "c.vrt": "".join(
            f'<text year="{y}">\n<s>\n' + token_lines(y, "{w}\tNN\n") + "</s>\n</text>\n"
            for y in TEXTS
        )
    },
    "csv": lambda: {"c.csv": delimited(",")},
    "csv from Excel": lambda: {
        "c.csv": ("sep=;\r\nMy corpus;\r\n;\r\n" + delimited(";")).encode("cp1252")
    },
    "tsv": lambda: {"c.tsv": delimited("\t").encode("utf-16")},
    "xlsx": lambda: {"c.xlsx": workbook()},
    "json": lambda: {"c.json": json.dumps(RECORDS)},
    "json under a key": lambda: {"c.json": json.dumps({"name": "x", "items": RECORDS})},
    "jsonl": lambda: {"c.jsonl": "\n\n".join(map(json.dumps, RECORDS))},
    "jsonl that is one list": lambda: {"c.jsonl": json.dumps(RECORDS, indent=1)},
    "json with closing commas": lambda: {"c.json": json.dumps(RECORDS).replace('"}', '",}')},
    "html in a cell": lambda: {"c.csv": delimited(",").replace("said ", "<b>said</b>&nbsp;")},
    "colour codes": each("{year}.txt", lambda y: f"\x1b[1;31m{plain(y)}\x1b[0m"),
    "tar.gz": lambda: {"c.tar.gz": tarred()},
    "zip with metadata": lambda: {
        "c.zip": zipped(
            {
                "c/A.txt": plain(1851),
                "c/b.txt": plain(1902),
                "__MACOSX/._A.txt": "x",
                "c/list.csv": "file,date\na,3 May 1851\nB.TXT,c. 1902",
            }
        )
    },
    "coha text": each(
        "text_{decade}s_kso.zip",
        lambda y: zipped({f"fic_{y}_{y}.txt": coha_text(y).encode("cp1252")}),
    ),
    "coha text by decade": each("text_fic_{decade}.txt", lambda y: "txt\n" + coha_text(y)),
    "coha wlp": each(
        "wlp_{decade}s_ksw.zip", lambda y: zipped({f"mag_{y}_{y}.txt": wlp(y).encode("cp1252")})
    ),
    "coha wlp, 4 columns": each("wlp_fic_{decade}.txt", lambda y: wlp(y, "7\t")),
    "coha wlp, 5 columns": each("wlp_fic_{decade}.txt", lambda y: wlp(y, f"{y}\t7\t")),
    "ccoha": each(
        "cleaned_{decade}s.zip",
        lambda y: zipped({f"nf_{y}_{y}.txt": wlp(y) + "<eos>\t<eos>\t<eos>\n"}),
    ),
}


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


@pytest.mark.parametrize("form", FORMS)
def test_every_format_gives_the_same_words(form, tmp_path):
    catalogue, counts = read(put(tmp_path / "c", FORMS[form]()))
    assert counts == EXPECTED, said(catalogue)
    assert ("is not marked" in said(catalogue)) == (
        form in ("utf-16-le", "utf-16-be", "cp1252", "mac_roman", "csv from Excel")
    )


def test_inspect_words_prints_them(tmp_path):
    printed = cli("inspect", put(tmp_path / "c", FORMS["xlsx"]()) / "c.xlsx", "--words").stdout
    found = {(r["slice"], r["word"]): int(r["count"]) for r in csv.DictReader(io.StringIO(printed))}
    assert found == {(name, w): n for name, words in EXPECTED.items() for w, n in words.items()}


def test_a_named_encoding_overrides_the_guess(tmp_path):
    folder = put(tmp_path / "c", {"1851.txt": "Łódź".encode("cp1250")})
    assert read(folder)[1] != {"1850s": {"łódź": 1}}
    catalogue, counts = read(folder, encoding="cp1250")
    assert (counts, catalogue.problems) == ({"1850s": {"łódź": 1}}, [])


def test_a_stray_byte_costs_at_most_its_own_line_and_is_reported(tmp_path):
    text = "“Zoë’s manœuvres” were naïve.\n".encode() * 3 + b"caf\xe9\n"
    catalogue, counts = read(put(tmp_path / "c", {"1851.txt": text}))
    assert [counts["1850s"][word] for word in ("zoë", "manœuvres", "naïve")] == [3, 3, 3]
    assert "a guess" in said(catalogue)


def test_bad_files_are_listed_and_stop_nothing(tmp_path):
    bad = {
        "1852_empty.txt": (b"", "empty"),
        "1853_copy.txt": (plain(1851), "duplicate of 1851.txt"),
        "undated.txt": ("Some words.", "no date"),
        "1854.docx": (b"PK not really", "cannot be read as DOCX"),
        "1855.pdf": (pdf_file([]), "scan"),
        "1856.txt": (bytes(range(256)) * 9, "binary"),
        "1857.doc": (b"x", "save it as DOCX"),
        "1858.zip": (b"broken", "cannot be read as ZIP"),
        "1859.conllu": ("1\tfine\t_\tADJ\n\nnonsense\n", "Line 3"),
        "open.csv": ('year,text\n1851,"never closed\n1852,more\n', "never closed"),
        "README.md": ("About 1851", "not a document"),
    }
    files = FORMS["utf-8"]() | {name: content for name, (content, _) in bad.items()}
    catalogue, counts = read(put(tmp_path / "c", files | {".DS_Store": "x", "~$1851.docx": "x"}))
    assert counts == EXPECTED
    assert {problem.file for problem in catalogue.problems} == set(bad)
    for name, (_, reason) in bad.items():
        assert re.search(f"{name}: .*{reason}", said(catalogue))


def test_archives_past_a_limit_are_refused_by_its_name(tmp_path):
    nested = zipped({"1851.txt": "deep"})
    for _ in range(3):
        nested = zipped({"inner.zip": nested})
    bomb = zipped({"1851.txt": b" " * (260 << 20)})
    catalogue, counts = read(put(tmp_path / "c", {"nested.zip": nested, "bomb.zip": bomb}))
    assert not counts
    assert "nested deeper than the limit" in said(catalogue)
    assert "limit on expanded size" in said(catalogue)


def test_a_huge_file_and_a_huge_cell_are_refused_by_name(tmp_path, monkeypatch):
    monkeypatch.setattr("clusterlab.corpus.limits.CELL", 500)
    monkeypatch.setattr("clusterlab.corpus.limits.PARSED_FILE", 50)
    files = {"c.csv": "year,text\n1851," + "word " * 200, "1851.html": page(1851)}
    catalogue, _ = read(put(tmp_path / "c", files))
    assert "cell length limit" in said(catalogue)
    assert "file size limit" in said(catalogue)


def test_the_limit_of_a_zipped_format_is_on_its_expanded_size(tmp_path, monkeypatch):
    document = docx.Document()
    document.add_paragraph("word " * 400_000)
    document.save(path := tmp_path / "1851.docx")
    monkeypatch.setattr("clusterlab.corpus.limits.PARSED_FILE", 2 * path.stat().st_size)
    assert "file size limit" in said(read(tmp_path)[0])


def test_xml_reads_no_other_file(tmp_path):
    (secret := tmp_path / "secret").write_text("password")
    xml = f'<!DOCTYPE TEI [<!ENTITY e SYSTEM "{secret.as_uri()}">]>' + tei_file(1851).replace(
        "twice", "&e;"
    )
    catalogue, counts = read(put(tmp_path / "c", {"a.xml": xml}))
    assert "password" not in counts["1850s"]
    assert "left out: &e;" in said(catalogue)


@pytest.mark.slow
def test_one_line_of_50_mb_loses_no_word(tmp_path):
    _, counts = read(put(tmp_path / "c", {"1851.txt": "the extraordinarily café " * 2_000_000}))
    assert counts == {"1850s": dict.fromkeys(["the", "extraordinarily", "café"], 2_000_000)}


def test_a_large_json_list_is_streamed(tmp_path, monkeypatch):
    monkeypatch.setattr("clusterlab.corpus.rows._LARGE_JSON", 10)
    assert read(put(tmp_path / "c", FORMS["json"]()))[1] == EXPECTED


@pytest.mark.parametrize(
    "table",
    [
        'year\ttext\n1851\t"Yes," he said\n1852\tno\n',
        'Year , Text \n"1,851", "yes he said"\n\n1852.0,no\n,\n',
        "text,id,date\nyes he said,1661,03/05/1851\nno,1662,1852-05-03T10:00:00+0100\n",
        "year,text\n1851,yes he said\nyear,text\n1852,no\n\x1a",
    ],
)
def test_tables_as_people_type_them(table, tmp_path):
    _, counts = read(put(tmp_path / "c", {"c.csv": table}) / "c.csv")
    assert counts == {"1850s": Counter(["yes", "he", "said", "no"])}


def test_text_in_another_language_gets_a_warning(tmp_path):
    german = (
        "Als er am Morgen aus unruhigen Träumen erwachte, war das Haus schon leer und kalt. " * 5
    )
    folder = put(tmp_path / "c", {"1912.txt": german})
    assert "looks like the language “de”" in said(read(folder)[0])
    assert not read(folder, language="de")[0].problems
