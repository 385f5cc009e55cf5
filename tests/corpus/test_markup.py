"""Formats with markup give the text that a reader of the page would read as the author's."""

import io
import zipfile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml

from clusterlab.corpus.formats import read_source
from clusterlab.corpus.sources import Source


def opened(name, data):
    """A file's documents, each with its content as one string, and what was reported."""
    source = Source(name, io.BytesIO(data if isinstance(data, bytes) else data.encode()))
    found = []

    def take(_, text):
        text.content = "".join(text.content)
        found.append(text)

    read_source(source, take)
    return found, " ".join(one.problem for one in source.problems)


def shown(name, data):
    found, said = opened(name, data)
    assert found, said
    return " ".join(found[0].content.split())


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return packed.getvalue()


def epub(pages, css=""):
    items = "".join(f'<item id="{name}" href="{name}"/>' for name in pages)
    spine = "".join(f'<itemref idref="{name}"/>' for name in pages)
    head = '<html><head><title/><link rel="stylesheet" href="s.css"/></head><body>'
    files = {
        "META-INF/container.xml": '<c><rootfile full-path="O/p.opf"/></c>',
        "O/p.opf": f"<package>{items}{spine}</package>",
        "O/s.css": css,
    }
    return zipped(
        files | {f"O/{name}": f"{head}{body}</body></html>" for name, body in pages.items()}
    )


def tei(body="a", header="", beside=""):
    return f"<TEI><teiHeader>{header}</teiHeader>{beside}<text><body>{body}</body></text></TEI>"


LINKS = '<a href="/">Home</a> | <a href="/a">About</a> | <a href="/c">Contact</a>'
HTML = [
    ('Pitt<span class="sup">5</span> <td style="vertical-align:top">6</td>', "Pitt 6"),
    ('<header><a href="/">Archive</a> Welcome</header>Fog<footer>Copyright 2021</footer>', "Fog"),
    ('<div>Join <a href="/j">us</a></div><h1>Fog</h1><main>It lay low.</main>', "Fog It lay low."),
    ('<p><a href="#y">1851</a> came <a href="#b">(1850)</a>', "1851 came (1850)"),
    ('<a id="Page_5">I</a> left<span class="pagenum">[Pg 6-7]</span> it<i class="linenum">5</i>', "I left it"),
    ('govern<span class="pagenum"><a id="Page_2"></a>[Pg 2]</span>ment fell', "government fell"),
    ('<p>Regie¬</p><div class="pageno">— 7 —</div><p>rung und Regierung', "Regierung und Regierung"),
    ('the <span role="doc-pagebreak">xii</span> end', "the end"),
    ('<p class="pagebreak">1851 was wet.</p><p class="pb-3">12</p>', "1851 was wet. 12"),
    ("Peel<sup>1, 2</sup> and Grey<sup>[a]</sup> and Fox<sup>†</sup>", "Peel and Grey and Fox"),
    ("Russell<sup>a</sup> and Derby<sup>b</sup>", "Russell and Derby"),
    ("1<sup>st</sup> M<sup>r</sup> M<sup>lle</sup> D<sup>a</sup> Parliam<sup>t</sup>", "1st Mr Mlle Da Parliamt"),
    ('Fox<a href="#n">[3]</a> Pitt<a href="#n">4</a> Peel<sup><a href="#n">k</a></sup>', "Fox Pitt Peel"),
    ('in <a href="#y">1851</a> <a role="doc-noteref" href="#n">Peel</a>', "in 1851 Peel"),
    ('<div class="dropcap">W</div>\n<p>inter came', "Winter came"),
    ('<p><span class="dropcap">A</span> man <p><span class="dropcap">A</span>fter', "A man After"),
    ('<div><img alt="W" src="w.png"></div><p>INTER came', "WINTER came"),
    ('<img alt="W"><p class="drop-cap">WINTER came', "WINTER came"),
    ('<img alt="W"><span style="display:none">W</span>inter', "Winter"),
    ('<img alt="B"><p>The plan', "The plan"),
    ('<p class="initial">Winter came</p><h2>A</h2><p>apple', "Winter came A apple"),
    ("<style>.x{display:none}</style>a <b class=x>no</b><i hidden>no</i><del>no</del> b", "a b"),
    ("<style>.x{display:none}@media screen{.x{display:block}}</style><p class=x>a", "a"),
    ('<body style="display:none"><p aria-hidden="true">a', "a"),
    (f"<div>{LINKS}</div><p>Fog.</p><div id=footer>© 2020 Archive</div>", "Fog."),
    ("<header>Archive</header><article><h1>Fog</h1><footer>Ann</footer></article><aside>Ad</aside>", "Fog Ann"),
    ('<div class="cookie-banner">We use them</div><p class="cookies">Bake the buns.', "Bake the buns."),
    ("<header>York, 3 May</header><p>Come.</p><footer>Yours, Ann</footer>", "York, 3 May Come. Yours, Ann"),
    ('<div class="has-sidebar"><main>Fog</main><div class="sidebar">Tags</div></div>', "Fog"),
]  # fmt: skip


@pytest.mark.parametrize(("page", "expected"), HTML)
def test_a_web_page_is_read_as_it_is_shown(page, expected):
    assert shown("a.html", page) == expected


def test_what_is_left_out_is_shown():
    _, said = opened("a.html", "<nav>Log in</nav><p>Peel<sup>7</sup><i hidden>draft</i>")
    assert all(part in said for part in ("“Log in”", "1 note mark: “7”", "“draft”"))


def test_a_books_pages_are_numbered_across_its_files():
    mark = '<span epub:type="pagebreak" title="{}"/>'.format
    pages = {
        "a.xhtml": f'<p>{mark("iv")}One govern{mark(5)}ment<span class="n">3</span></p>',
        "b.xhtml": f"<p>two {mark(6)}three</p>",
    }
    (book,), _ = opened("a.epub", epub(pages, ".n { vertical-align: super }"))
    assert book.pages == ["iv", "5", "6"]
    assert [page.split() for page in book.content.split("\f")] == [
        ["One", "government"],
        ["two"],
        ["three"],
    ]


@pytest.mark.parametrize("between", ["</p><p>", " "])
def test_unmarked_running_heads_go_by_their_repetition(between):
    lines = ["The barge lay low.", "Nobody came.", "Rain fell all night.", "So it ended."]
    pages = {
        f"page_{n}.html": f"<p>THE OLD MILL {n + 20}{between}{line}</p>"
        for n, line in enumerate(lines)
    }
    (book,), _ = opened("a.epub", epub(pages))
    assert [page.strip() for page in book.content.split("\f")] == lines
    assert book.pages == ["20", "21", "22", "23"]


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [("iso-8859-1", "cp1252", "“œuf”"), ("x-cp1251", "cp1251", "да"), ("utf-16", "utf-8", "café")],
)
def test_a_declared_charset_means_what_it_means_to_a_browser(label, codec, text):
    assert shown("a.html", f'<meta charset="{label}"><p>{text}'.encode(codec)) == text


TEI = [
    ('Peel<ref target="#n">1</ref> Fox<hi rend="sup">2</hi> M<hi rend="sup">r</hi>', "Peel Fox Mr"),
    ('see <ref target="#p">12</ref> Pe<ptr target="#n"/>el', "see 12 Peel"),
    ('a <name ref="#CREOLE">Creole</name> win<g ref="char:EOLhyphen"/>ter', "a Creole winter"),
    ("<app><rdgGrp><rdg>York</rdg><rdg>Hull</rdg></rdgGrp><rdg>Bath</rdg></app>", "York"),
    ("<app><rdg>Hull</rdg><rdgGrp><lem>Y<app><rdg>o</rdg><rdg>a</rdg></app>rk</lem></rdgGrp></app>", "York"),
    ("h<subst>\n <del>a</del>\n <add>o</add>\n</subst>me <restore><del>now</del></restore>", "home now"),
    ('Frei¬<lb/><fw>heit</fw>\n<pb n="2"/><fw>Kopf</fw><lb/>heit Freiheit', "Freiheit Freiheit"),
]  # fmt: skip


@pytest.mark.parametrize(("body", "expected"), TEI)
def test_tei_gives_one_reading_with_whole_words(body, expected):
    assert shown("a.xml", tei(body)) == expected


def test_tei_pages_keep_their_numbers():
    (text,), _ = opened("a.xml", tei('<pb n="3"/><p>a win<pb n="4" break="no"/>ter b<pb/>c</p>'))
    assert text.pages == ["3", "4", ""]
    assert [page.split() for page in text.content.split("\f")] == [["a", "winter"], ["b"], ["c"]]


@pytest.mark.parametrize(("body", "expected"), [("<p/>", "as written"), ("edited", "edited")])
def test_a_transcription_page_by_page_is_read_where_there_is_no_other_text(body, expected):
    pages = "<sourceDoc><surface><line>as</line><line>written</line></surface></sourceDoc>"
    assert shown("a.xml", tei(body, beside=pages)) == expected


@pytest.mark.parametrize(
    "header",
    [
        '<creation><date notBefore-iso="1851" notAfter-iso="1853"/></creation>',
        '<creation when="1851"/><revisionDesc><date when="1700"/></revisionDesc>',
        '<sourceDesc><event><date when="1815"/></event><date from-iso="1851-05"/></sourceDesc>',
        '<sourceDesc><date type="birth">1790</date><date>1851</date></sourceDesc>',
        '<sourceDesc><origin when="1851"/><provenance><date>1700</date></provenance></sourceDesc>',
    ],
)
def test_tei_is_dated_by_the_texts_own_date(header):
    assert opened("a.xml", tei(header=header))[0][0].date.startswith("1851")


def test_a_text_without_a_date_has_its_corpuss():
    dated = "<creation><date>{}</date></creation>".format
    corpus = f"<teiCorpus><teiHeader>{dated(1851)}</teiHeader>{tei()}{tei(header=dated(1902))}</teiCorpus>"
    assert [text.date for text in opened("a.xml", corpus)[0]] == ["1851", "1902"]


def run(text, setting=""):
    return f'<r><rPr>{setting}</rPr><t xml:space="preserve">{text}</t></r>'


def field(code, result):
    sign = '<r><fldChar w:fldCharType="{}"/></r>'.format
    return f"{sign('begin')}{code}{sign('separate')}{result}{sign('end')}"


UP, SECRET = '<vertAlign w:val="superscript"/>', '<rStyle w:val="Child"/>'
WORD = [
    ([run("a ") + run("no", SECRET) + run("b", SECRET + '<vanish w:val="0"/>')], "a b"),
    ([run("Peel") + run("1", UP) + run("2", UP) + run(" 1") + run("s", UP) + run("t", UP)], "Peel 1st"),
    (['<pPr><framePr w:dropCap="drop"/></pPr>' + run("W"), run("inter")], "Winter"),
    (['<pPr><framePr w:dropCap="drop"/></pPr>' + run("A"), run(" man")], "A man"),
    ([field("<r><instrText>IF</instrText></r>" + field("", run("no")), run("yes")) + run(" b")], "yes b"),
    ([f"<moveFrom>{run('no')}</moveFrom>{run('a')}<r><drawing><pctWidth>40000</pctWidth></drawing></r>"], "a"),
]  # fmt: skip


@pytest.mark.parametrize(("paragraphs", "expected"), WORD)
def test_a_word_file_is_read_as_it_is_shown(paragraphs, expected):
    document, saved = docx.Document(), io.BytesIO()
    parent = document.styles.add_style("Parent", WD_STYLE_TYPE.CHARACTER)
    parent.font.hidden = True
    document.styles.add_style("Child", WD_STYLE_TYPE.CHARACTER).base_style = parent
    space = document.element.nsmap["w"]
    for one in paragraphs:
        document.element.body.append(parse_xml(f'<p xmlns="{space}" xmlns:w="{space}">{one}</p>'))
    document.save(saved)
    assert shown("a.docx", saved.getvalue()) == expected


def test_an_open_document_is_read_as_it_is_shown():
    styles = '<s><style name="H"><text-properties display="none"/></style></s>'
    content = (
        '<d><style name="T1" parent-style-name="H"/>'
        '<style name="T2"><text-properties text-position="super 58%"/></style><body>'
        '<p>Peel<span style-name="T2">1</span> <span style-name="T1">no</span>'
        'M<span style-name="T2">me</span></p><section display="none"><p>no</p></section></body></d>'
    )
    assert shown("a.odt", zipped({"content.xml": content, "styles.xml": styles})) == "Peel Mme"


RTF = [
    (r"a \v no\par no\v0 b {\deleted caf\'e9}caf\'e9 \deleted no\plain  c", "a b café c"),
    (r"Peel{\super 1} 1\super st\nosupersub  \u1076?\u1072?", "Peel 1st да"),
    (r'{\field{\*\fldinst{HYPERLINK "http://a.example"}}{\fldrslt{\ul the mill}}} shut', "the mill shut"),
    (r"{\header\pard\plain Head\par}a{\footnote\plain See} b{\pict\bin2 }}} c", "a b c"),
    (r"\pard\dropcapli3 W\par\pard inter", "Winter"),
    (r"a {\shp{\*\shpinst{\sp{\sn fillColor}{\sv 255}}}} b", "a b"),
]  # fmt: skip


@pytest.mark.parametrize(("body", "expected"), RTF)
def test_rich_text_is_read_as_it_is_shown(body, expected):
    assert shown("a.rtf", r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}" + body + "}") == expected


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (["<i>It was</i>", "{\\an8}[Music] in\n1851"], "It was in 1851"),
        (["No.", "No.", "No. Never.", "Go."], "No. No. No. Never. Go."),
        (["the old", "the old\nmiller came", "miller came", "miller came\nhome"], "the old miller came home"),
        ([" \n<v Ann>a<00:00:00.100><c> b</c><00:00:00.200> &amp;", "c"], "a b & c"),
    ],
)  # fmt: skip
@pytest.mark.parametrize("kind", ["srt", "vtt"])
def test_subtitles_give_what_is_said_once(kind, cues, expected):
    srt = "{0}\n00:00:0{0},000 --> 00:00:0{0},900\n{1}\n\n"
    vtt = "NOTE checked\n\ncue-{0}\n00:0{0}.000 --> 00:0{0}.900 align:start\n{1}\n\n"
    start, block = ("", srt) if kind == "srt" else ("WEBVTT\nKind: captions\n\n", vtt)
    assert (
        shown(f"a.{kind}", start + "".join(block.format(*cue) for cue in enumerate(cues, 1)))
        == expected
    )


def tei_with(body="", source=""):
    header = f"<teiHeader><fileDesc><sourceDesc>{source}</sourceDesc></fileDesc></teiHeader>"
    return f"<TEI>{header}<text><body>{body}</body></text></TEI>"


@pytest.mark.parametrize(
    ("name", "written", "expected"),
    [
        ("a.html", "<details><summary>More</summary>Folded</details>", "More Folded"),
        (
            "a.html",
            '<article>Bread <div id="social-history">They had no privacy.</div><div id="related-acts">'
            'See the <a href="a">Reform Act</a> and <a href="b">Poor Law</a>.</div></article>',
            "Bread They had no privacy. See the Reform Act and Poor Law.",
        ),
        ("a.html", '<article>Bread</article><div id="comments">Great post</div>', "Bread"),
        ("a.md", 'A [b](http://x.org/c_(d)) <!-- e -->\n\n[f]: http://x.org "G"', "A [b]"),
        ("a.md", "[Ann]: Yes.\n[Tom]: Go home.", "[Ann]: Yes. [Tom]: Go home."),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\n<<Go>> if x < y or z > w", "<<Go>> if x < y or z > w"),
        (
            "a.rtf",
            r"{\rtf1 A{\shp{\*\shpinst\shpleft10{\sp{\sn width}{\sv 300}}{\shptxt box\par}}"
            r"{\shprslt{\*\do{\dptxbxtext box\par}}}}end}",
            "A box end",
        ),
        ("a.xml", tei_with("<div1>one</div1><div1>two</div1>"), "one two"),
        ("a.xml", tei_with("<forename>John</forename><surname>Bull</surname>'s"), "John Bull's"),
    ],
)  # fmt: skip
def test_all_that_is_shown_is_kept_in_separate_words(name, written, expected):
    assert shown(name, written).split() == expected.split()


@pytest.mark.parametrize(
    "source",
    [
        '<bibl><title>Annals of <date when="1666"/></title><date when="1851"/></bibl>',
        '<bibl><date when="1851"/><note>On the plot of <date>1605</date></note></bibl>',
        "<bibl><note>Printed in <date>1851</date></note></bibl>",
        '<bibl><date when="--05-03">3 May 1851</date></bibl>',
    ],
)
def test_a_tei_text_is_not_dated_by_its_subject(source):
    (text,), _ = opened("a.xml", tei_with("<p>Words</p>", source))
    assert "1851" in text.date
