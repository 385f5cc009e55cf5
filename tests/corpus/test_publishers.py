"""The habits of publishers, each on a small input whose reading can be worked out by eye."""

import io
import random
import string
import zipfile

import pandas as pd
import pytest
from made import read, said

from clusterlab import ClusterLabError
from clusterlab.actions.background import text_as_read
from clusterlab.embeddings.files import read_vectors
from clusterlab.pipeline.reading import problem_warnings
from clusterlab.project.settings import Settings
from clusterlab.text import lexicons, lists


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def tei(body, source="<date>1788</date>", between="", start=""):
    return (
        f'{start}<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><publicationStmt>'
        f"<date>2019</date></publicationStmt><sourceDesc><bibl>{source}</bibl></sourceDesc>"
        f"</fileDesc></teiHeader>{between}<text><body>{body}</body></text></TEI>"
    )


def play(**years):
    events = "".join(f'<event type="{kind}" when="{year}"/>' for kind, year in years.items())
    body = "<sp><speaker>Nora</speaker><p>Leave now</p></sp>"
    return tei(body, "<date>2015</date>", f"<standOff><listEvent>{events}</listEvent></standOff>")


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


ALTO = """<alto xmlns="http://www.loc.gov/standards/alto/ns-v3#"><Layout><TextBlock>
<TextLine><String CONTENT="Heavy"/><String CONTENT="rain" SUBS_TYPE="HypPart1" SUBS_CONTENT="rainfall"/><HYP/></TextLine>
<TextLine><String CONTENT="fall" SUBS_TYPE="HypPart2" SUBS_CONTENT="rainfall"/><String CONTENT="today"/></TextLine>
</TextBlock></Layout></alto>"""

ARTICLE = """{n} of 2 DOCUMENTS

The Courier

{date}

{headline}

BYLINE: Ann Lee

LENGTH: 2 words

{body}

LOAD-DATE: June 9, 2012

LANGUAGE: ENGLISH

"""
NEXIS = ARTICLE.format(n=1, date="March 3, 1991, Sunday", headline="Floods", body="Rivers rose")
NEXIS += ARTICLE.format(n=2, date="4 May 1994", headline="Drought", body="Wells failed")
IN_NEXIS = {"1991": "floods rivers rose", "1994": "drought failed wells"}
PARQUET = pd.DataFrame({"year": [1911, 1912], "text": ["red sky", "grey sea"]}).to_parquet()

# Files, each year's words in order of the alphabet, and what must be said.
CASES = {
    "print before premiere": ({"a.xml": play(print=1879, premiere=1880)}, {"1879": "leave now"}, "speaker label"),
    "written long before": ({"a.xml": play(written=1837, print=1879)}, {"1837": "leave now"}, ""),
    "written shortly before": ({"a.xml": play(written=1877, premiere=1880)}, {"1880": "leave now"}, ""),
    "created, not collected": (
        {"a.conllu": "# meta::dateCollected = 2017-09-13\n# meta::dateCreated = 1925-04-10\n1\tfog\t_\tNOUN\t_\t_\t0\troot\t_\t_\n"},
        {"1925": "fog"}, "",
    ),
    "NA falls through": (
        {"a.xml": tei("<p>fog</p>"), "metadata.csv": "file,year\na.xml,NA\n"}, {"1788": "fog"}, "",
    ),
    "an exact year within a range": (
        {"1853_a.txt": "fog", "metadata.csv": "file,year\n1853_a.txt,1850-1859\n"}, {"1853": "fog"}, "",
    ),
    "sources that disagree": ({"1790_a.xml": tei("<p>fog</p>")}, {"1788": "fog"}, "dates disagree"),
    "an issue's folder beats a frame's number": ({"1874060501/1622.txt": "fog"}, {"1874": "fog"}, ""),
    "timestamps": (
        {"a.jsonl": '{"created_utc": 1000000000, "text": "fog"}\n{"created_utc": 1500000000000, "text": "rain"}\n'},
        {"2001": "fog", "2017": "rain"}, "",
    ),
    "before Christ": (
        {"a.csv": "date,text\n1200 v. Chr.,alpha\n1100 av. J.-C.,beta\n1150 a.C.,gamma\n1300 BCE,delta\n1500,late\n"},
        {"1500": "late"}, "before Christ",
    ),
    "breaks in TEI": (
        {"a.xml": tei('<p>Ge⸗<lb/>walt Frei¬<pb/>heit win<lb break="no"/>ter</p>')},
        {"1788": "freiheit gewalt winter"}, "",
    ),
    "the corpus settles a hyphen": (
        {"1900_a.txt": "to-\nmorrow well-\nknown", "1901_b.txt": "tomorrow well-known"},
        {"1900": "tomorrow well-known", "1901": "tomorrow well-known"}, "",
    ),
    "ALTO": ({"1902-03-04/0007.xml": ALTO}, {"1902": "heavy rainfall today"}, ""),
    "Nexis as text": ({"news2012-06-09.txt": NEXIS}, IN_NEXIS, "Nexis"),
    "Nexis with old line ends": ({"news.txt": NEXIS.replace("\n", "\r")}, IN_NEXIS, "Nexis"),
    "Nexis as RTF": ({"news.rtf": "{\\rtf1\\ansi " + NEXIS.replace("\n\n", "\\par\n") + "}"}, IN_NEXIS, "Nexis"),
    "RTF": ({"1920.rtf": r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}\f0 caf\'e9 {\b open}\par}"}, {"1920": "café open"}, ""),
    "Parquet": ({"a.parquet": PARQUET}, {"1911": "red sky", "1912": "grey sea"}, ""),
    "word/tag": ({"1961.txt": "The/at old/jj Tom/np left/vbd ./."}, {"1961": "left old the tom"}, ""),
    "word_TAG": ({"1961.txt": "The_DT old_JJ Tom_NNP left_VBD ._."}, {"1961": "left old the tom"}, ""),
    "ids before speeches": (
        {"2018.txt": "Parl-GB_2018.u1\tOrder\nParl-GB_2018.u2\tHear\n"}, {"2018": "hear order"}, "The id",
    ),
    "vertical speeches": (
        {"a.vert": '<speech date="2015-01-05">\nOrder\tNN\n</speech>\n<speech date="2016-01-05">\nHear\tVB\n</speech>\n'},
        {"2015": "order", "2016": "hear"}, "",
    ),
    "odd ids": ({"a.xml": tei('<p xml:id="1">fog</p><p xml:id="1">rain</p>')}, {"1788": "fog rain"}, ""),
    "an undefined entity": ({"a.xml": tei("<p>caf&eacute; &own; fog</p>")}, {"1788": "café fog"}, "&own;"),
    "unclosed tags": ({"1999.html": "<html><body>" + "<font><b>" * 1500 + "deep fog"}, {"1999": "deep fog"}, ""),
    "encoded twice": ({"1930.txt": "naïve café".encode().decode("cp1252")}, {"1930": "café naïve"}, "encoded twice"),
    "COHA's database": (
        {"db_fic_1850.txt": "".join(f"7001\t{n}\t{n + 40}\n" for n in range(900, 930))}, {}, "wlp",
    ),
}  # fmt: skip


@pytest.mark.parametrize("case", CASES)
def test_it_is_read_as_its_maker_meant(case, tmp_path):
    files, words, remark = CASES[case]
    catalogue, counts = read(put(tmp_path / "c", files), slice_by="year")
    found = {year: " ".join(sorted(own.elements())) for year, own in counts.items()}
    assert found == words, said(catalogue)
    assert remark in said(catalogue)


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("it", "L'Italia dell’impero", {"italia", "impero"}),
        ("tr", "İSTANBUL IRMAK", {"istanbul", "ırmak"}),
    ],
)
def test_words_follow_the_language(language, text, words, tmp_path):
    _, counts = read(put(tmp_path / "c", {"1930.txt": text}), language=language)
    assert words <= set(counts["1930s"])


def test_the_user_picks_the_source_of_all_dates(tmp_path):
    folder = put(tmp_path / "c", {"1600s/1790_a.xml": tei("<p>fog</p>")})
    picked = {
        one: [*read(folder, date_from=one)[1]] for one in ("document", "name", "folder", "none")
    }
    assert picked == {"document": ["1780s"], "name": ["1790s"], "folder": ["1600s"], "none": []}


def test_one_text_at_two_levels_counts_once(tmp_path):
    draw = random.Random(0)
    words = ["".join(draw.choices(string.ascii_lowercase, k=6)) for _ in range(400)]
    tagged = "".join(f'<w pos="NOUN">{word}</w>' for word in words[3:])
    files = {
        "level1/a.xml": tei(f"<p>{' '.join(words)}</p>"),
        "level2/a.xml": tei(f"<p>{tagged}</p>"),
    }
    catalogue, counts = read(put(tmp_path / "c", files))
    assert set(counts["1780s"].values()) == {1}
    assert "level1" in said(catalogue)


def test_tags_of_an_unknown_scheme_are_not_taken_for_no_names(tmp_path):
    text = '<text year="1900">\n' + "we\tZQ1\nsaw\tZQ2\nParis\tZQ3\n.\tZQ4\n" * 5 + "</text>\n"
    catalogue, _ = read(put(tmp_path / "c", {"a.vrt": text}))
    assert not catalogue.documents[0].found.tagged


def test_a_long_text_node_is_read_and_an_entity_bomb_is_not(tmp_path):
    entities = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 12))
    bomb = tei("<p>&e11;</p>", start=f'<!DOCTYPE TEI [<!ENTITY e0 "ha ">{entities}]>')
    files = {"long.xml": tei(f"<p>{'circumnavigation ' * 650_000}</p>"), "bomb.xml": bomb}
    catalogue, counts = read(put(tmp_path / "c", files))
    assert counts == {"1780s": {"circumnavigation": 650_000}}
    assert "bomb.xml: Skipped" in said(catalogue)


def test_a_zip_keeps_unflagged_names_and_names_deflate64(tmp_path):
    unflagged = zipped({"1900_XXcole.txt": "fog"}).replace(b"XX", "é".encode())
    other = bytearray(zipped({"1901.txt": "rain"}))
    other[8] = other[other.index(b"PK\1\2") + 10] = 9
    catalogue, _ = read(put(tmp_path / "c", {"a.zip": unflagged, "b.zip": bytes(other)}))
    assert "école" in catalogue.documents[0].name
    assert "Deflate64" in said(catalogue)


def test_a_zip_of_several_vector_files_asks_which(tmp_path):
    put(tmp_path, {"v.zip": zipped({"glove.50d.txt": "a 1 2\n", "glove.100d.txt": "a 1 2 3\n"})})
    with pytest.raises(ClusterLabError, match=r"glove\.100d\.txt"):
        read_vectors(tmp_path / "v.zip", {"a"})


def test_lists_are_read_by_their_headers(tmp_path):
    files = {
        "spellings.csv": "form,variant\nshow,shew\n",
        "vad.tsv": "word\tvalence\tarousal\nwar\t0.07\t0.95\ncalm\t0.88\t0.1\n",
        "kinds.csv": "word,category\nwar,Négatif\nfear,NE\u0301GATIF.\n",
    }
    put(tmp_path, files)
    assert lists.read_spellings(tmp_path / "spellings.csv", "en") == {"shew": "show"}
    assert len(lexicons.read_lexicon(tmp_path / "kinds.csv", "en")) == 1
    with pytest.raises(ClusterLabError, match="numbers"):
        lexicons.read_lexicon(tmp_path / "vad.tsv", "en")


def test_the_preview_is_the_text_as_it_will_be_analysed(tmp_path):
    folder = put(tmp_path / "c", {"a.xml": play(print=1879)})
    identity = read(folder)[0].documents[0].identity
    (tmp_path / "s").mkdir()
    assert text_as_read(str(folder), Settings(), str(tmp_path / "s"), identity) == "Leave now"


def test_repairs_of_one_kind_are_summed_into_a_line(tmp_path):
    (tmp_path / "1851 a.txt").write_text("A beautiful and beauti-\nful day.")
    (tmp_path / "1852 b.txt").write_text("A wonderful, wonder-\nful, wonder-\nful day.")
    catalogue, _ = read(tmp_path)
    (line,) = problem_warnings(catalogue.problems)
    assert line.startswith("1851 a.txt and 1 more: Joined 3 words")
