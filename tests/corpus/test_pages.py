"""Page furniture, marks inside words and reading order, in files that the tests make."""

import io
import textwrap

import pytest
from fpdf import FPDF
from PIL import Image

from clusterlab.corpus.documents import NEW_PAGE
from clusterlab.corpus.formats import read_source
from clusterlab.corpus.sources import Reading, Source

BODIES = [
    "The tide came over the marsh at night and\nthe carters could not reach the town, so\nthey waited at the inn until it",
    "fell again. A boy was sent ahead with a\nlantern to try the causeway, and came\nback wet to the waist with",
    "news that the bridge had gone. Nobody\nbelieved him except the landlord, who\nhad seen it happen twice in his",
    "youth and said so loudly. By morning the\nwater had drawn off the lower fields and\nleft a boat in the orchard, where",
    "it stayed for many years as a henhouse.\nThe county sent a surveyor in the spring,\nwho measured everything and",
    "went away again without a word. No new\nbridge was built until the railway came,\nand by then the inn was shut.",
]
STORY = " ".join(BODIES).split()


def read(name, data, verbatim=False):
    """The text, the page numbers and the problems of a file."""
    file = io.BytesIO(data.encode() if isinstance(data, str) else data)
    source, found = Source(name, file, Reading(verbatim=verbatim)), []
    read_source(source, lambda _, item: found.append(("".join(item.content), item.pages)))
    text, pages = found[0] if found else ("", [])
    assert not pages or text.count(NEW_PAGE) == len(pages) - 1
    return text, pages, " ".join(problem.problem for problem in source.problems)


def pdf_of(*pages, picture=False, font="helvetica"):
    """A PDF whose pages are lists of (x, y, text) or (x, y, text, size), stored in that order."""
    pdf = FPDF(unit="pt")
    for page in pages:
        pdf.add_page()
        if picture:
            pdf.image(Image.new("L", (8, 11), 200), 0, 0, 590, 800)
        for x, y, text, *size in page:
            pdf.set_font(font, size=size[0] if size else 10)
            pdf.text(x, y, text)
    return bytes(pdf.output())


def lines(text, x=50, y=100):
    return [(x, y + 12 * n, line) for n, line in enumerate(text.split("\n"))]


def in_form(form, pages):
    if form == "txt":
        return "\f".join(pages)
    if form == "pdf":
        return pdf_of(*map(lines, pages))
    return alto("".join(f"<Page>{block(page)}</Page>" for page in pages))


def block(text, attributes=""):
    rows = ("".join(f'<String CONTENT="{w}"/>' for w in row.split()) for row in text.split("\n"))
    return f"<TextBlock {attributes}>{''.join(f'<TextLine>{row}</TextLine>' for row in rows)}</TextBlock>"


def alto(pages, before=""):
    return f"<alto>{before}<Layout>{pages}</Layout></alto>"


def region(name, text, attributes=""):
    return f'<TextRegion id="{name}" {attributes}><TextEquiv><Unicode>{text}</Unicode></TextEquiv></TextRegion>'


FURNITURE = {
    "alternating": (
        ["12 THE MARSH", "A FLOOD 13", "14 THE MARSH", "A FLOOD 15", "16 THE MARSH", "A FLOOD 17"],
        [""] * 6,
        "12 13 14 15 16 17",
    ),
    "misread": (
        ["12 THE MARSH", "13 THE MARSH", "l4 THE MAKSH", "15 THE MARSH", "18 TIIE MARSH", "17 THE MARSH"],
        [""] * 6,
        "12 13 14 15 16 17",
    ),
    "roman": (["Vorrede"] * 6, ["vii", "viii", "ix", "x", "xi", "xii"], "vii viii ix x xi xii"),
    "another on each page": (
        ["The Tide 3", "4 A Boy", "No Bridge 5", "6 The Boat", "A Survey 7", "8 The Railway"],
        ["Copy of www.example.org"] * 6,
        "3 4 5 6 7 8",
    ),
    "two lines": (
        ["County Review\nSpring Number"] * 6,
        [f"Page {n} of 6" for n in range(1, 7)],
        "1 2 3 4 5 6",
    ),
    "first unnumbered": ([""] * 6, ["", *(f"- {n} -" for n in range(42, 47))], "41 42 43 44 45 46"),
}  # fmt: skip


@pytest.mark.parametrize("form", ["txt", "pdf", "xml"])
@pytest.mark.parametrize("kind", FURNITURE)
def test_furniture_goes_and_gives_the_page_numbers(kind, form):
    heads, feet, numbers = FURNITURE[kind]
    pages = ["\n".join(parts).strip() for parts in zip(heads, BODIES, feet, strict=True)]
    text, found, problems = read(f"a.{form}", in_form(form, pages))
    assert (text.split(), found) == (STORY, numbers.split())
    assert "Left out" in problems


@pytest.mark.parametrize("form", ["txt", "pdf"])
@pytest.mark.parametrize(
    "page",
    [
        "CHAPTER {n}\n{body}",
        "{body}\n185{n}.",
        "{body}\nAnd the rain it raineth every day.",
        "Dear Sir,\n{body}\nYours truly,\nJohn Orwin",
        "HAMLET.\n{body}\nHAMLET.\n{body}",
        "Monday, March {n}\n{body}",
        "{n}. The Next Question\n{body}",
        "{body}\n{n} Ibid.",
    ],
)
def test_text_that_recurs_at_the_edge_of_pages_stays(page, form):
    pages = [page.format(n=n, body=body) for n, body in enumerate(BODIES, 1)]
    assert read(f"a.{form}", in_form(form, pages))[0].split() == " ".join(pages).split()


@pytest.mark.parametrize("form", ["txt", "pdf", "xml"])
@pytest.mark.parametrize("note", ["", "\n* A note."])
def test_a_word_is_joined_across_furniture(form, note):
    pages = [f"2 The Fens\nThe government and a govern-{note}", "The Fens 3\nment of theirs."]
    text, numbers, _ = read(f"a.{form}", in_form(form, pages))
    assert text.split() == f"The government and a government {note} of theirs.".split()
    assert numbers == ["2", "3"]


@pytest.mark.parametrize(
    "marker", ["[Pg {}]", " [p. {}] ", "{{{}}}", "\n\n--- Page {} ---\n\n", '<pb n="{}"/>']
)
def test_markers_start_pages(marker):
    written = "".join(f"{marker.format(n)} {body} " for n, body in enumerate(BODIES, 7))
    text, numbers, _ = read("a.txt", written)
    assert (text.split(), numbers) == (STORY, ["7", "8", "9", "10", "11", "12"])
    in_place = read("a.txt", written, verbatim=True)[0]
    assert (in_place.split(), in_place.index("lantern")) == (STORY, written.index("lantern"))


def test_jstor_pages_lose_their_tags_and_heads():
    pages = (
        f'<page sequence="{n}">{n + 40} COUNTY REVIEW {" ".join(body.split())}</page>'
        for n, body in enumerate(BODIES, 1)
    )
    text, numbers, _ = read("a.txt", f"<plain_text>{''.join(pages)}</plain_text>")
    assert (text.split(), numbers) == (STORY, ["41", "42", "43", "44", "45", "46"])


@pytest.mark.parametrize(
    "page",
    [
        "{body}\n\n{n}\n\n",
        "{n} THE MARSH\n\n{body}\n\n",
        "Page {n} of 30\n{body}\n",
        "{body}\n{n}\nThis content downloaded from 192.0.2.1\nAll use subject to JSTOR Terms\n",
    ],
)
def test_pages_are_found_by_their_numbers_alone(page):
    written = "".join(page.format(n=n, body=f"{body}\n{body}") for n, body in enumerate(BODIES, 7))
    text, numbers, _ = read("a.txt", written)
    assert text.split() == " ".join(f"{body} {body}" for body in BODIES).split()
    assert numbers == ["7", "8", "9", "10", "11", "12"]


def test_numbered_chapters_are_not_pages():
    written = "".join(f"{n}\n\n{' '.join(BODIES)}\n\n" for n in range(1, 7))
    assert read("a.txt", written)[:2] == (written, [])


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Palmerston¹ and Russell.²³ Peel[4], in 1848⁵", "Palmerston and Russell. Peel, in 1848"),
        ("¹See Grey[A] and Pitt[^x]", "See Grey and Pitt"),
        ("[W]hen rec[eive]d at Phila[delphia], Wash⟨ington⟩", "When received at Philadelphia, Washington"),
        ("a gov[Pg 12]ernment fell", "a government fell"),
        ("W\ninter came.\n\nI\nT was late.\n\nT HE end", "Winter came. IT was late. THE end"),
        ("O\nctober came.", "October came."),
        ("4 m² and 3km², 10⁶, x² and ¹⁴C", None),
        ("teh[sic] end[Cheers] of [the] day [p. 12] and [p. 80]", None),
        ("A\nmiller came.\n\nI\nwent.\n\nV\nTHE END\n\nB\nbarge, 12", None),
    ],
)  # fmt: skip
def test_marks_leave_words_whole(written, expected):
    assert read("a.txt", written)[0].split() == (expected or written).split()


def test_a_note_mark_keeps_its_place_in_a_verbatim_reading():
    assert read("a.txt", "Grey¹ and Peel[2] met", verbatim=True)[0] == "Grey  and Peel    met"


def test_raised_digits_and_a_drop_cap_in_a_pdf():
    page = [*lines("inter came to\nthe town and", 88), (50, 124, "Peel"), (70, 120, "12", 6)]
    page += [(80, 124, "took vitamin B12."), (50, 112, "W", 30)]
    text = read("a.pdf", pdf_of(page))[0]
    assert " ".join(text.split()) == "Winter came to the town and Peel took vitamin B12."


@pytest.mark.parametrize("font", ["helvetica", "courier"])
@pytest.mark.parametrize("by_row", [True, False])
@pytest.mark.parametrize("count", [1, 2, 3])
def test_columns_are_read_one_after_another(count, by_row, font):
    rows = textwrap.wrap(" ".join(STORY), 78 // count)
    length = -(-len(rows) // count)
    cells = [
        (40 + 520 // count * (n // length), 100 + 12 * (n % length), row)
        for n, row in enumerate(rows)
    ]
    title = "A true account of the flood that came over the marsh in the year of the comet"
    page = [(40, 88, title), *(sorted(cells, key=lambda cell: cell[1]) if by_row else cells)]
    assert read("a.pdf", pdf_of(page, font=font))[0].split() == title.split() + STORY


def test_a_table_is_read_by_its_rows():
    rows = [
        ("John Orwin of Ely", "a miller and corn dealer", "12"),
        ("Mary Peel of March", "keeper of the inn", "7"),
    ] * 3
    page = [
        (50 + 170 * x, 100 + 12 * y, cell)
        for y, row in enumerate(rows)
        for x, cell in enumerate(row)
    ]
    assert read("a.pdf", pdf_of(page))[0].splitlines() == [" ".join(row) for row in rows]


@pytest.mark.parametrize(
    ("stamp", "pages"), [("Digitized by Google", 1), ("Property of the county library", 3)]
)
def test_a_scan_with_a_stamp_is_a_scan(stamp, pages):
    text, _, problems = read("a.pdf", pdf_of(*[[(50, 820, stamp)]] * pages, picture=True))
    assert not text
    assert "probably a scan" in problems


def test_a_pdf_marks_its_own_header():
    pdf = FPDF(unit="pt")
    pdf.add_page()
    pdf.set_font("helvetica")
    pdf._out("/Artifact <</Type /Pagination /Subtype /Header>> BDC")
    pdf.text(50, 50, "County Review 31")
    pdf._out("EMC")
    pdf.text(50, 100, "The tide came.")
    assert read("a.pdf", bytes(pdf.output()))[:2] == ("The tide came.", ["31"])


def test_page_xml_is_read_in_its_order_from_any_level():
    order = """<ReadingOrder><OrderedGroup><UnorderedGroupIndexed index="10"><RegionRef regionRef="c"/>
    </UnorderedGroupIndexed><RegionRefIndexed index="2" regionRef="b"/>
    <RegionRefIndexed index="1" regionRef="a"/></OrderedGroup></ReadingOrder>"""
    word = "<Word><TextEquiv><Unicode>{}</Unicode></TextEquiv></Word>".format
    regions = [
        region("omitted", "Last."),
        f'<TextRegion id="c"><TextLine>{word("Three")}{word("words.")}</TextLine></TextRegion>',
        region("n", "17", 'custom="structure {type:page-number;}"'),
        region("b", "ment fell."),
        region("cap", "T", 'type="drop-capital"'),
        region("a", "he government, a govern-"),
    ]
    regions[4] = regions[4].replace("<TextEquiv>", '<Coords points="5,5 9,9"/><TextEquiv>')
    regions[5] = regions[5].replace("<TextEquiv>", '<Coords points="9,5 90,90"/><TextEquiv>')
    text, numbers, _ = read("a.xml", f"<PcGts><Page>{order}{''.join(regions)}</Page></PcGts>")
    assert " ".join(text.split()) == "The government, a government fell. Three words. Last."
    assert numbers == ["17"]


def test_alto_follows_its_chain_and_keeps_marginal_notes():
    tags = '<Tags><OtherTag ID="t" LABEL="RunningTitleZone"/></Tags>'
    blocks = block("Second.", 'ID="b"') + block("First.", 'ID="a" IDNEXT="b"')
    blocks += block("Review", 'ID="c" TAGREFS="t"')
    margins = f"<TopMargin>{block('9')}</TopMargin><LeftMargin>{block('A note.')}</LeftMargin>"
    text, numbers, problems = read("a.xml", alto(f"<Page>{margins}{blocks}</Page>", tags))
    assert (" ".join(text.split()), numbers) == ("First. Second. A note.", ["9"])
    assert "“Review”" in problems


def test_a_dash_at_the_end_of_a_paragraph_is_not_half_a_word():
    written = "He began-\n\nShe would not\flisten to him."
    assert read("a.txt", written)[0] == written


def test_a_title_stays_above_the_heads_that_repeat_it_in_smaller_type():
    first = [(50, 60, "The Marsh", 22), *lines(BODIES[0])]
    others = ([(50, 40, "The Marsh", 8), *lines(body)] for body in BODIES[1:])
    assert read("a.pdf", pdf_of(first, *others))[0].split() == ["The", "Marsh", *STORY]


@pytest.mark.parametrize("heading", ["Report for 185{}", "Poem {}", "Monday {}", "May 185{}"])
def test_numbered_headings_and_similar_entries_stay(heading):
    events = enumerate(["Fire", "Flood", "Plague", "Riot"], 1)
    pages = [f"{heading.format(n)}\n\n{one} happened in the town this year." for n, one in events]
    assert read("a.txt", "\f".join(pages))[0].split() == " ".join(pages).split()


@pytest.mark.parametrize("form", ["txt", "pdf", "xml"])
@pytest.mark.parametrize("head", ["12 THE MARSH", "A FLOOD. 12"])
def test_a_head_that_interrupts_a_sentence_goes_from_a_page_of_its_own(head, form):
    page = in_form(form, [f"{head}\n{BODIES[1]}"])
    text, numbers, _ = read(f"a.{form}", page)
    assert (text.split(), numbers) == (BODIES[1].split(), ["12"])
    assert read(f"a.{form}", page, verbatim=True)[0].split() == BODIES[1].split()


@pytest.mark.parametrize(
    "page",
    [f"10 DOWNING STREET\n{BODIES[0]}", f"CHAPTER 12\n{BODIES[1]}", "THE ROOM 12\nall small"],
)
def test_the_heading_of_a_single_page_stays(page):
    assert read("a.txt", page)[0] == page


def test_a_single_stamp_goes_from_plain_text():
    assert read("a.txt", f"{BODIES[0]}\nDigitized by Google\n")[0].split() == BODIES[0].split()


def test_a_page_that_cites_jstor_is_no_cover_sheet():
    pages = [f"Smith prints it (Stable URL: www.jstor.org/stable/1).\n{BODIES[0]}", BODIES[1]]
    assert read("a.txt", "\f".join(pages))[0].split() == " ".join(pages).split()
    cover = "Floods\nAuthor(s): A. Smith\nStable URL: www.jstor.org/stable/1"
    assert read("a.txt", f"{cover}\f{BODIES[0]}")[0].split() == BODIES[0].split()
