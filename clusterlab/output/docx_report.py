"""A report as a Word document, with real styles, tables and numbered captions."""

import io
from datetime import UTC, datetime
from typing import IO

from docx.document import Document as WordDocument
from docx.shared import Cm
from docx.text.paragraph import Paragraph as WordParagraph

from clusterlab.output.document import (
    Caption,
    Document,
    Figure,
    Heading,
    Paragraph,
    PrintedTable,
    Quotation,
    xml_safe,
)
from clusterlab.output.docx_styles import MARGIN_CM, PAGE_CM, TEXT_CM, blank_document, element
from clusterlab.output.docx_tables import add_table, page_wide_parts

_STYLES = {
    "body": "Body Text",
    "note": "Note",
    "warning": "Warning",
    "reference": "Bibliography",
    "command": "Command",
}
_LARGEST_FIGURE_CM = PAGE_CM[0] - 1, PAGE_CM[1] - 2 * MARGIN_CM - 0.5
_LONGEST_PROPERTY = 255


def write_docx(document: Document, file: IO[bytes]) -> None:
    """Write a report as DOCX. Its properties hold its title and the time, and name nobody."""
    made = blank_document()
    about = made.core_properties
    about.title = xml_safe(document.title)[:_LONGEST_PROPERTY]
    about.author = about.last_modified_by = about.comments = ""
    about.created = about.modified = datetime.now(UTC)
    _field(made.sections[0].footer.paragraphs[0], "PAGE", "1")

    _paragraph(made, document.title, "Title")
    _paragraph(made, document.subtitle, "Subtitle")
    for warning in document.warnings:
        _paragraph(made, warning, "Warning")
    _contents(made, document)
    for index, block in enumerate(document.blocks):
        match block:
            case Heading():
                _heading(made, block, index)
            case Paragraph():
                _paragraph(made, block.text, _STYLES[block.style], block.lead)
            case Figure():
                _figure(made, block)
            case PrintedTable():
                _table(made, block)
            case Quotation():
                _quotation(made, block)
    made.save(file)


def _paragraph(made: WordDocument, text: str, style: str, lead: str = "") -> WordParagraph:
    paragraph = made.add_paragraph(style=style)
    if lead:
        paragraph.add_run(xml_safe(f"{lead} "), "Strong")
    if text:
        paragraph.add_run(xml_safe(text))
    return paragraph


def _begin_field(paragraph: WordParagraph, instruction: str) -> None:
    """Open a field. What follows is its value, which is shown until the user updates it."""
    for xml in (
        '<w:fldChar w:fldCharType="begin"/>',
        f'<w:instrText xml:space="preserve"> {instruction} </w:instrText>',
        '<w:fldChar w:fldCharType="separate"/>',
    ):
        paragraph.add_run()._r.append(element(xml))


def _end_field(paragraph: WordParagraph) -> None:
    paragraph.add_run()._r.append(element('<w:fldChar w:fldCharType="end"/>'))


def _field(paragraph: WordParagraph, instruction: str, value: str) -> None:
    _begin_field(paragraph, instruction)
    paragraph.add_run(value)
    _end_field(paragraph)


def _contents(made: WordDocument, document: Document) -> None:
    """Add a table of contents whose entries are filled in, as links.

    It has no page numbers, since only the program that lays out the pages can know them.
    """
    _paragraph(made, "Contents", "TOC Heading")
    entries = [made.add_paragraph(style=f"toc {one.level}") for _, one in document.contents]
    _begin_field(entries[0], r'TOC \o "1-2" \n \h')
    for entry, (index, heading) in zip(entries, document.contents, strict=True):
        link = element(f'<w:hyperlink w:anchor="_Toc{index}"/>')
        link.append(entry.add_run(xml_safe(heading.text))._r)
        entry._p.append(link)
    _end_field(entries[-1])


def _heading(made: WordDocument, heading: Heading, index: int) -> None:
    paragraph = made.add_paragraph(style=f"Heading {heading.level}")
    paragraph.paragraph_format.page_break_before = heading.new_page or None
    paragraph._p.append(element(f'<w:bookmarkStart w:id="{index}" w:name="_Toc{index}"/>'))
    paragraph.add_run(xml_safe(heading.text))
    paragraph._p.append(element(f'<w:bookmarkEnd w:id="{index}"/>'))


def _warning(made: WordDocument, caption: Caption) -> None:
    if caption.warning:
        _paragraph(made, caption.warning, "Warning").paragraph_format.keep_with_next = True


def _caption(made: WordDocument, caption: Caption) -> WordParagraph:
    """Add a caption whose number is a field, so that Word can renumber it and refer to it."""
    paragraph = made.add_paragraph(f"{caption.kind} ", "Caption")
    _field(paragraph, rf"SEQ {caption.kind} \* ARABIC", str(caption.number))
    paragraph.add_run(xml_safe(f". {caption.title}".rstrip()))
    for run in paragraph.runs:
        run.style = "Strong"
    if caption.text:
        paragraph.add_run(xml_safe(f" {caption.text}"))
    return paragraph


def _figure(made: WordDocument, figure: Figure) -> None:
    """Add a picture at its own width. It reaches into the margins before it is made smaller."""
    _warning(made, figure.caption)
    paragraph = made.add_paragraph(style="Figure")
    shape = paragraph.add_run().add_picture(io.BytesIO(figure.png), Cm(figure.width_cm))
    widest, highest = map(Cm, _LARGEST_FIGURE_CM)
    scale = min(1, widest / shape.width, highest / shape.height)
    shape.width, shape.height = (Cm(side.cm * scale) for side in (shape.width, shape.height))
    if (excess := shape.width.cm - TEXT_CM) > 0:
        layout = paragraph.paragraph_format
        layout.left_indent = layout.right_indent = Cm(-excess / 2)
    shape._inline.docPr.set("descr", xml_safe(figure.caption.description))
    _caption(made, figure.caption)
    if scale < 1:
        note = f"It was reduced to {scale:.0%} of its size, to fit the page."
        _paragraph(made, note, "Note")


def _table(made: WordDocument, table: PrintedTable) -> None:
    _warning(made, table.caption)
    _caption(made, table.caption).paragraph_format.keep_with_next = True
    for number, columns in enumerate(page_wide_parts(table.columns)):
        if number:
            _paragraph(made, "Further columns:", "Note").paragraph_format.keep_with_next = True
        add_table(made, columns)
    _paragraph(made, table.note, "Note")


def _quotation(made: WordDocument, quotation: Quotation) -> None:
    _warning(made, quotation.caption)
    paragraphs = [_paragraph(made, text, "Quote") for text in quotation.paragraphs]
    for last in paragraphs[-1:]:
        last.paragraph_format.keep_with_next = True
    _caption(made, quotation.caption).paragraph_format.left_indent = Cm(1)
