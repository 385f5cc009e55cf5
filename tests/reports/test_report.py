"""The written report, as DOCX and as HTML, and the key to exported tables."""

import ast
import io
import re
import shutil
import zipfile
from dataclasses import replace

import docx
import lxml.html
import openpyxl
import pytest
from docx.shared import Cm
from made import ROOT, Themes, conllu, jobs_in_process
from matplotlib.figure import Figure

import clusterlab
from clusterlab.output.docx_report import write_docx
from clusterlab.output.grids import Grid
from clusterlab.output.html_report import write_html
from clusterlab.output.references import cited_in
from clusterlab.output.report import Contents, report
from clusterlab.output.section import Section
from clusterlab.project.clippings import Clipping, ReportItem
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results

pytestmark = pytest.mark.usefixtures("in_process")
HOSTILE = '<script>{{ 7*7 }}</script> & </w:t><w:fldSimple w:instr="DDE"/> =1+1'


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """A project without models, of a corpus with a copy, an undated text and a filtered one."""
    folder = tmp_path_factory.mktemp("plain")
    corpus = Themes().write(folder / "c", documents=3, sentences=100)
    shutil.copy(corpus / "1851_texta.conllu", corpus / "1869_copy.conllu")
    for name in ("undated", "1852_draft"):
        (corpus / f"{name}.conllu").write_text(conllu([[(name, "NOUN")]]))
    (corpus / "metadata.csv").write_text("file,state\n1852_draft,draft\n1851_texta,final\n")
    with jobs_in_process():
        made = clusterlab.run(corpus, folder / "p", models="none", filters=["state!=draft"])
    own = ProjectFolder(made.path)
    own.clippings.mkdir(exist_ok=True)
    Figure((2, 1)).savefig(own.clippings / "a.png")
    (own.clippings / "cut.png").write_bytes((own.clippings / "a.png").read_bytes()[:60])
    return made


def written(project, items=(), sections=()):
    """A report of just these items and sections, as a Word document and as a parsed page."""
    items = [one if isinstance(one, ReportItem) else ReportItem(one) for one in items]
    contents = Contents([], items, sections, [], [])
    document = report(Results(ProjectFolder(project.path)), contents, 50)
    write_docx(document, word := io.BytesIO())
    write_html(document, page := io.BytesIO())
    return docx.Document(word), lxml.html.fromstring(page.getvalue())


def styled(word, *styles):
    return [one.text for one in word.paragraphs if one.style.name in styles]


def cells(table):
    return [[cell.text for cell in row.cells] for row in table.rows]


def methods_of(project, folder):
    """The paragraphs of the exported report's Methods, and its references."""
    page = lxml.html.parse(project.export(folder, "html")[0])
    paragraphs = page.xpath("//p[preceding-sibling::h2[1] = 'Methods']")
    return [one.text_content() for one in paragraphs], page.xpath("//p[@class='reference']/text()")


def test_items_are_numbered_by_kind_in_the_users_order_with_their_notes(plain):
    word, page = written(
        plain,
        [
            Clipping("Smith, 1850", quotation="First.\n\nSecond.", note="Mine.\nAnd more."),
            Clipping("Per million.", picture="a.png", title="War", width_cm=11),
            Clipping("Counts.", table={"word": ["war"], "hits": ["1,200"]}, title="Why?"),
            Clipping("Again.", picture="a.png"),
        ],
    )
    captions = [
        "Quotation 1. Smith, 1850",
        "Figure 1. War. Per million.",
        "Table 1. Why? Counts.",
        "Figure 2. Again.",
    ]
    assert styled(word, "Caption") == captions
    assert [one.text_content().strip() for one in page.iter("figcaption")] == captions
    assert styled(word, "Quote", "Body Text") == ["First.", "Second.", "Mine.", "And more."]
    assert cells(word.tables[0]) == [["word", "hits"], ["war", "1,200"]]
    picture = word.inline_shapes[0]
    assert (picture.width.cm, picture.height.cm) == pytest.approx((11, 5.5), abs=0.01)
    assert word.element.xpath("//wp:docPr/@descr")[0] == "War. Per million."
    assert page.xpath("//img/@style")[0] == "width: 11cm"


def test_the_users_text_stays_text_everywhere(plain):
    text = f"{HOSTILE}\x00\x0c\uffff"
    word, page = written(
        plain,
        [
            Clipping(text, picture="a.png", title=text, note=HOSTILE),
            Clipping(text, table={text: [text]}),
            Clipping(text, quotation=text),
            Clipping("", paragraph=text),
        ],
        [Section(text, paragraphs=["Found."])],
    )
    assert not page.xpath("//script") + word.element.xpath("//w:fldSimple")
    # Three captions, a title, a note, two cells, a quotation, a paragraph, a heading and its entry.
    assert page.text_content().count(HOSTILE) == 11
    assert "".join(word.element.xpath("//w:t/text()")).count(HOSTILE) == 11
    assert HOSTILE in page.xpath("//img/@alt")[0]
    assert {field.split()[0] for field in word.element.xpath("//w:instrText/text()")} == {
        "TOC",
        "SEQ",
    }


def test_an_item_that_is_out_of_date_or_lost_is_marked(plain):
    figure = Clipping("Old curve", picture="a.png")
    lost = [Clipping("Gone", picture="none.png"), Clipping("Cut", picture="cut.png")]
    word, page = written(plain, [figure, ReportItem(figure, "outdated", "It changed."), *lost])
    warnings = styled(word, "Warning")
    assert warnings == page.xpath("//p[@class='warning']/text()")
    assert "1 of 4 items" in warnings[0]
    assert warnings[1] == "Out of date. It changed."
    assert ["missing or damaged" in one for one in warnings[2:]] == [True, True]
    assert [len(one.find_class("warning")) for one in page.iter("figure")] == [0, 1]


def test_an_item_that_could_not_be_checked_says_so(plain):
    item = ReportItem(Clipping("Old", table={"a": ["1"]}), "unchecked", "It has no record.")
    word, page = written(plain, [item])
    assert styled(word, "Warning") == ["Not checked. It has no record."]
    assert "Not checked. It has no record." in page.text_content()


def test_a_table_that_is_a_little_too_wide_is_set_smaller_and_stays_whole(plain):
    table = {f"rate{n}": ["12,345.6"] for n in range(10)}
    (whole,) = written(plain, [Clipping("Rates", table=table)])[0].tables
    assert len(whole.columns) == 10 and sum(one.width.cm for one in whole.columns) < 16.02
    assert 7 <= whole.cell(1, 0).paragraphs[0].runs[0].font.size.pt < 8.5


def test_a_wide_table_is_divided_to_fit_a4_and_a_long_one_is_cut(plain):
    table = {"slice": ["1850s"] * 130, "word": [f"word{n}" for n in range(130)]}
    table |= {f"measure{n}": ["1,234,567"] * 130 for n in range(11)}
    word, _ = written(plain, [Clipping("Wide", table=table)])
    section = word.sections[0]
    assert (section.page_width.cm, section.page_height.cm) == pytest.approx((21, 29.7), abs=0.01)
    room = section.page_width - section.left_margin - section.right_margin
    headings = [[cell.text for cell in one.rows[0].cells] for one in word.tables]
    assert len(headings) > 1
    assert all(own[:2] == ["slice", "word"] for own in headings)
    assert [name for own in headings for name in own[2:]] == list(table)[2:]
    for one in word.tables:
        assert sum(column.width for column in one.columns) <= room + Cm(0.02)
        assert len(one._tbl.xpath("w:tr[1]/w:trPr/w:tblHeader")) == 1
        assert len(one.rows) == 101
    assert any("The first 100 of 130 rows" in note for note in styled(word, "Note"))


def test_what_is_empty_or_the_same_in_every_row_is_not_printed(plain):
    grid = Grid({"word": ["a", "b", "c"], "note": ["", None, ""], "status": ["unstable"] * 3})
    sections = [
        Section("Full", headlines={"Words": grid, "Nothing": Grid({"word": []})}),
        Section("Empty", details={"Nothing": Grid()}),
    ]
    word, _ = written(plain, sections=sections)
    assert [cells(one) for one in word.tables] == [[["word"], ["a"], ["b"], ["c"]]]
    assert "In every row, status: unstable." in styled(word, "Note")
    assert styled(word, "Heading 2") == ["Full", "Repeating the analyses"]


def test_both_formats_have_the_same_parts_and_contents_that_lead_to_them(plain, tmp_path):
    folder = ProjectFolder(plain.path)
    mine = {"clippings": [Clipping("Smith", quotation="So.")], "report_title": "War & peace"}
    folder.update_corrections(lambda now: replace(now, **mine))
    word = docx.Document(path := plain.export(tmp_path, "docx")[0])
    page = lxml.html.parse(plain.export(tmp_path, "html")[0])
    assert styled(word, "Heading 1") == [
        "Findings",
        "Methods",
        "References",
        "What ClusterLab found",
        "Appendix: checks and problems",
    ]
    headings = styled(word, "Heading 1", "Heading 2")
    assert styled(word, "toc 1", "toc 2") == headings == page.xpath("//h2/text() | //h3/text()")
    find = word.element.xpath
    assert find("//w:hyperlink/@w:anchor") == find("//w:bookmarkStart/@w:name")
    assert [
        page.xpath(f"//*[@id='{to[1:]}']")[0].text for to in page.xpath("//a/@href")
    ] == headings
    about = word.core_properties
    assert (about.title, about.author, about.last_modified_by) == ("War & peace", "", "")
    assert "docProps/thumbnail.jpeg" not in zipfile.ZipFile(path).namelist()


def test_the_methods_tell_what_was_left_out_and_credit_no_model_that_was_not_trained(
    plain, tmp_path
):
    paragraphs, references = methods_of(plain, tmp_path)
    for phrase in (
        "We analysed 6 documents",
        f"ClusterLab {clusterlab.__version__}",
        "1 document for repeating the text of another",
        "1 document for lack of a date",
        "1 document by the filter",
    ):
        assert phrase in paragraphs[0]
    assert not re.search("Bihani|Ward|vector|Basu|Hopkins", " ".join(paragraphs + references))


def test_every_work_that_any_methods_can_cite_has_a_reference():
    analyses = ROOT / "clusterlab" / "analyses"
    citations = {
        found
        for path in (*analyses.glob("*/methods.py"), *analyses.glob("*/report.py"))
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        for found in re.findall(r".{0,50}?[a-zý.] \(?(?:19|20)\d\d\b\)?", node.value)
    }
    assert len(citations) > 10
    assert [one for one in citations if not cited_in(one)] == []


def test_a_workbook_ends_with_its_key(plain, tmp_path):
    *sheets, key = openpyxl.load_workbook(plain.export(tmp_path, "xlsx")[0])
    explained = {(sheet, column) for sheet, column, meaning in key.values if column and meaning}
    columns = {(sheet.title, cell.value) for sheet in sheets for cell in sheet[1]}
    assert ("documents", "state") in columns
    assert explained == columns | {("sheet", "column")}


def test_neither_the_key_nor_the_report_is_read_back_as_a_text(plain, tmp_path):
    (tmp_path / "1850_own.txt").write_text("The only text of this corpus.")
    for format in ("csv", "docx"):
        plain.export(tmp_path / "1850s", format)
    assert list(clusterlab.load_corpus(tmp_path).documents["document"]) == ["1850_own"]
