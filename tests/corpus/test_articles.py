"""Downloads of news, in made-up files that follow each vendor's layout."""

import html
import io
import re
import textwrap

import docx
import pytest
from fpdf import FPDF
from made import read, said

from clusterlab.corpus.documents import NEW_PAGE
from clusterlab.corpus.formats import read_source
from clusterlab.corpus.formats.nexis import documents_in
from clusterlab.corpus.sources import Source

BODY = (
    "The old miller came down to the quay before dawn and found the barges lying low in the brown "
    "water, for the rain had not stopped since Sunday.\n\nSMITH: It began on 3 May 1971.\n\n"
    "Source: the harbour board\n\nIN THE END nobody sailed."
)
ARTICLES = [
    {"n": 1, "year": 1988, "title": "Barges wait out the long rain", "body": BODY},
    {"n": 2, "year": 1999, "title": "Review: Budget 2010 is rotten", "body": "Slates fell all night."},
]  # fmt: skip
RULE = "_" * 60
# Each layout is a cover, an article and an end, with a bar between paragraphs.
LAYOUTS = {
    "old Nexis": (
        "Download Request: Selected Items: 1-2|Time Of Request: Tuesday, March 12, 2024",
        "{n} of 2 DOCUMENTS|The Courier|March 4, {year} Friday|Final Edition|{title}|BYLINE: Ann Lee|"
        "SECTION: NEWS; Pg. 4|LENGTH: 31 words|{body}|LOAD-DATE: June 9, 2012|LANGUAGE: ENGLISH|"
        "Copyright {year} Courier Ltd|All Rights Reserved",
        "",
    ),
    "old Nexis in German": (
        "Ausgabeauftrag: 12. März 2024",
        "Dokument {n} von 2|The Courier|Freitag 4. März {year}|{title}|AUTOR: Ann Lee|"
        "LÄNGE: 31 Wörter|{body}|UPDATE: 9. Juni 2012|SPRACHE: GERMAN|Copyright {year} Verlag",
        "",
    ),
    "new Nexis": (
        "Date and Time: Tuesday, March 12, 2024|Job Number: 21|Documents (2)|1. Barges|Client/Matter: -None-",
        "{title}|The Courier|March 4, {year} Friday|Copyright {year} Courier Ltd All Rights Reserved|"
        "Section: NEWS|Length: 31 words|Byline: Ann Lee|Body|{body}|Classification|Language: ENGLISH|"
        "Subject: FLOODS (90%)|Load-Date: June 9, 2012|End of Document",
        "",
    ),
    "ProQuest": (
        f"{RULE}|Report Information from ProQuest|March 12 2024 10:15|{RULE}|Table of contents|1. Barges",
        RULE + "|Document {n} of 2|{title}|Author: Ann Lee|Publication info: The Courier ; Leeds. "
        "04 Mar {year}: 4.|Abstract: None available.|Full text: {body}|Subject: Floods|Location: Leeds|"
        "Title: {title}|Publication title: The Courier|Publication date: Mar 4, {year}|"
        "ProQuest document ID: 30010020{n}|Last updated: 2017-11-02|Database: Newsstream",
        f"{RULE}|Contact ProQuest|Copyright 2024 ProQuest LLC.",
    ),
    "ProQuest in French": (
        "",
        RULE + "|{title}|Auteur : Ann Lee|https://www.proquest.example/docview/30{n}|"
        "Texte intégral: {body}|Sujet: Crues|Titre: {title}|Publication: The Courier|"
        "Date de publication: 4 févr. {year}|ID de document ProQuest: 30{n}|"
        "Dernière mise à jour: 2020-01-01|Base de données: Newsstream",
        "",
    ),
    "ProQuest for print": (
        "",
        "{title}|Lee, Ann . The Courier ; Leeds. 04 Mar {year}: 4.|ProQuest document link|ABSTRACT|"
        "A summary.|FULL TEXT|{body}|DETAILS|Subject:|Floods|Author:|Ann Lee|Publication title:|The Courier|"
        "Publication year:|{year}|ProQuest document ID:|30{n}|Last updated:|2017-11-02|Database:|Newsstream",
        "Database copyright 2024 ProQuest LLC.",
    ),
    "Factiva": (
        "",
        "News|{title}|By Ann Lee|1,031 words|4 March {year}|09:15|The Courier|NCOUR|4|English|"
        "(c) {year} Courier Ltd|{body}|Document NCOUR00020011118dk34000a{n}",
        "Search Summary|Text barges|Date All Dates|Timestamp 12 March 2024",
    ),
    "Factiva in German": (
        "",
        "{title}|Ann Lee|31 Wörter|4 März {year}|The Courier|NCOUR|Deutsch|Copyright {year} Verlag|"
        "{body}|Courier Verlag GmbH|Dokument NCOUR00020011118dk34000a{n}",
        "",
    ),
    "Factiva with codes": (
        "",
        "SE News|HD {title}|BY Ann Lee|WC 31 words|PD 4 March {year}|SN The Courier|SC NCOUR|LA English|"
        "CY (c) {year} Courier Ltd|LP|{body}|TD|NS|gcat : General News|RE|uk : United Kingdom|"
        "PUB Courier Ltd|AN Document NCOUR00020011118dk34000a{n}",
        "",
    ),
    "Europresse": (
        "",
        "The Courier, no. 312|Société, mardi 1er août {year} 31 mots, p. 4|{title}|Ann Lee|{body}|"
        "© {year} Courrier. Tous droits réservés.|Certificat émis le 12 mars 2024 à Lille.|"
        "news·{year}0801·CO·041{n}",
        "",
    ),
}


def download(layout, articles=ARTICLES):
    cover, article, end = LAYOUTS[layout]
    parts = [cover, *(article.format(**one) for one in articles), end]
    return "|".join(filter(None, parts)).replace("|", "\n\n")


def saved(text, suffix):
    paragraphs, file = text.split("\n\n"), io.BytesIO()
    if suffix == "html":
        page = "".join(f"<p>{html.escape(one)}</p>" for one in paragraphs)
        return f'<html><meta charset="utf-8"><body>{page}</body></html>'.encode()
    if suffix == "rtf":
        escaped = "".join(c if c.isascii() else f"\\u{ord(c)}?" for c in "\\par ".join(paragraphs))
        return ("{\\rtf1\\ansi " + escaped + "}").encode()
    if suffix == "docx":
        word = docx.Document()
        for paragraph in paragraphs:
            word.add_paragraph(paragraph)
        word.save(file)
        return file.getvalue()
    if suffix == "pdf":
        pdf = FPDF()
        pdf.set_font("Times", size=11)
        pdf.add_page()
        for paragraph in paragraphs:
            pdf.multi_cell(0, 8, paragraph, align="L", new_x="LMARGIN")
        return bytes(pdf.output())
    return "\r\n\r\n".join(textwrap.fill(one, 90) for one in paragraphs).encode()


def texts_in(name, content):
    source, found = Source(name, io.BytesIO(content)), []
    read_source(source, lambda _, text: found.append((text, "".join(text.content).split())))
    return found, " ".join(problem.problem for problem in source.problems)


@pytest.mark.parametrize("suffix", ["txt", "rtf", "html", "docx", "pdf"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_article_has_its_own_date_text_and_fields(layout, suffix):
    found, remarks = texts_in(f"saved 2024-03-12.{suffix}", saved(download(layout), suffix))
    assert [words for _, words in found] == [f"{a['title']} {a['body']}".split() for a in ARTICLES]
    for (text, _), article in zip(found, ARTICLES, strict=True):
        assert re.findall(r"\d{4}", text.date) == [str(article["year"])]
        fields = [text.fields.get(name) for name in ("title", "byline", "publication")]
        assert fields == [article["title"], "Ann Lee", "The Courier"]
    assert "Left out" in remarks


@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_article_is_a_download_too(layout):
    ((text, words),), _ = texts_in("a.txt", download(layout, ARTICLES[:1]).encode())
    assert "1988" in text.date
    assert words == f"{ARTICLES[0]['title']} {BODY}".split()


def test_an_article_keeps_its_own_pages():
    text = (
        download("Factiva").replace("SMITH", NEW_PAGE + "SMITH").replace("News\n\nR", "\fNews\nR")
    )
    found = list(documents_in(text, Source("a.pdf", io.BytesIO()), pages=["7", "8", "9"]))
    assert [one.pages for one in found] == [["7", "8"], ["9"]]
    assert ["".join(one.content).count(NEW_PAGE) for one in found] == [1, 0]


def years_of(tmp_path, name, text):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text(text, encoding="utf-8")
    catalogue, _ = read(tmp_path)
    return [document.year for document in catalogue.documents], said(catalogue)


UNKNOWN = "".join(
    f"{one['title']}\nDate: 4 March {one['year']}\nWord count: 31\n\n{one['body']}\n\nEnd of record\n"
    for one in ARTICLES
)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("export_2024-03-12.txt", UNKNOWN),
        ("2024/export.txt", UNKNOWN),
        ("Factiva-20240312-1237.txt", "Barges wait.\n\nSlates fell."),
    ],
)
def test_a_batch_that_cannot_be_split_is_undated(name, text, tmp_path):
    years, remarks = years_of(tmp_path, name, text)
    assert years == [None]
    assert "day of download" in remarks


def test_an_article_without_a_date_takes_neither_that_of_loading_nor_of_download(tmp_path):
    text = download("old Nexis").replace("March 4, 1999 Friday", "")
    assert years_of(tmp_path, "2024-03-12.txt", text)[0] == [None, 1988]


@pytest.mark.parametrize(
    "text",
    [
        "Report\n\n3 May 1998\nSource: census\n© 2005 Board\n\n4 May 1999\nSource: survey\n© 2005 Board",
        "Date: 3 May 2004\nSubject: rain\n\nIt rained.\n\nDate: 4 May 2004\nSubject: sun\n\nIt shone.",
        "An essay\n\n500 words\n\nMay 2004\n\nIt rained.\n\nEnd of Document",
    ],
)
def test_a_text_with_some_labels_is_no_batch(text, tmp_path):
    assert years_of(tmp_path, "2005_report.txt", text)[0] == [2005]


@pytest.mark.parametrize(
    "quoted", [download("Factiva", ARTICLES[:1]), "Lee 1988\nhttps://proquest.example/docview/12\n"]
)
def test_a_work_that_quotes_a_download_stays_whole(quoted):
    essay = "The argument goes on for a while.\n\n" * 200 + quoted
    ((_, words),), _ = texts_in("essay.txt", essay.encode())
    assert words == essay.split()
