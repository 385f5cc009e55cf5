"""An empty Word document on A4, with the styles of a report."""

from typing import Any

import docx
from docx.document import Document as WordDocument
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Cm, Pt

PAGE_CM, MARGIN_CM = (21.0, 29.7), 2.5
TEXT_CM = PAGE_CM[0] - 2 * MARGIN_CM
TABLE_POINTS, CELL_MARGIN_CM = 8.5, 0.1
TABLE_STYLE = "Report Table"

_FONT = "Times New Roman"
_SHADED = '<w:shd w:val="clear" w:color="auto" w:fill="FFF4D6"/>'
# Each style's size, whether it is bold, and the space above and below it, all in points.
_STYLES = {
    "Normal": (11, False, 0, 0),
    "Body Text": (11, False, 0, 7),
    "Title": (20, True, 0, 6),
    "Subtitle": (11, False, 0, 12),
    "Heading 1": (15, True, 20, 6),
    "Heading 2": (12, True, 14, 4),
    "TOC Heading": (12, True, 12, 4),
    "toc 1": (11, False, 3, 0),
    "toc 2": (10, False, 0, 0),
    "Caption": (9.5, False, 8, 6),
    "Quote": (10.5, False, 6, 0),
    "Figure": (11, False, 10, 0),
    "Table Text": (TABLE_POINTS, False, 1, 1),
    "Table Heading": (TABLE_POINTS, True, 2, 2),
    "Note": (9, False, 4, 8),
    "Warning": (10, False, 6, 6),
    "Bibliography": (10, False, 0, 4),
    "Command": (9, False, 0, 6),
    "Footer": (9, False, 0, 0),
}


def element(xml: str) -> Any:
    """An element from a constant piece of WordprocessingML. Never pass it the user's text."""
    return parse_xml(f"<w:p {nsdecls('w')}>{xml}</w:p>")[0]


def blank_document() -> WordDocument:
    """A document with no text, whose styles are black and in one font."""
    made = docx.Document()
    page = made.sections[0]
    page.page_width, page.page_height = map(Cm, PAGE_CM)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(MARGIN_CM)
    _paragraph_styles(made.styles)
    _table_style(made.styles)
    # The template is of Word 2011, for which later versions open in a restricted mode.
    for setting in made.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        setting.set(qn("w:val"), "15")
    relations = made.part.package.rels
    for key in [
        key for key, one in relations.items() if one.reltype == RELATIONSHIP_TYPE.THUMBNAIL
    ]:
        del relations[key]
    return made


def _paragraph_styles(styles: Any) -> None:
    for name, (size, bold, above, below) in _STYLES.items():
        if name not in styles:
            builtin = name.startswith(("toc", "Bibliography"))
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH, builtin).base_style = styles["Normal"]
        style = styles[name]
        for coloured in style.element.xpath("w:rPr | w:pPr/w:pBdr"):
            coloured.getparent().remove(coloured)
        style.font.name = "Courier New" if name == "Command" else _FONT
        style.font.size, style.font.bold = Pt(size), bold
        if name == "Warning":
            style.element.get_or_add_pPr().append(element(_SHADED))
        layout = style.paragraph_format
        layout.space_before, layout.space_after, layout.line_spacing = Pt(above), Pt(below), 1.0
    styles["Body Text"].paragraph_format.line_spacing = 1.1
    styles["toc 2"].paragraph_format.left_indent = Cm(0.6)
    quote, reference = (styles[name].paragraph_format for name in ("Quote", "Bibliography"))
    quote.left_indent = quote.right_indent = Cm(1)
    reference.left_indent, reference.first_line_indent = Cm(0.8), Cm(-0.8)
    styles["Caption"].paragraph_format.keep_together = True
    styles["Figure"].paragraph_format.keep_with_next = True
    for name in ("Figure", "Footer"):
        styles[name].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER


def _table_style(styles: Any) -> None:
    """Add the style of a journal's tables: rules above, below and under the headings."""
    rule, margin = 'w:val="single" w:sz="6" w:space="0" w:color="000000"', Cm(CELL_MARGIN_CM).twips
    style = styles.add_style(TABLE_STYLE, WD_STYLE_TYPE.TABLE).element
    style.append(
        element(
            f"<w:tblPr><w:tblBorders><w:top {rule}/><w:bottom {rule}/>"
            '<w:insideH w:val="single" w:sz="2" w:space="0" w:color="D0D0D0"/></w:tblBorders>'
            f'<w:tblCellMar><w:left w:w="{margin}" w:type="dxa"/>'
            f'<w:right w:w="{margin}" w:type="dxa"/></w:tblCellMar></w:tblPr>'
        )
    )
    style.append(
        element(
            '<w:tblStylePr w:type="firstRow"><w:tcPr>'
            f"<w:tcBorders><w:bottom {rule}/></w:tcBorders></w:tcPr></w:tblStylePr>"
        )
    )
