import io

from hypothesis import given
from hypothesis import strategies as st
from made import read, said

from clusterlab.corpus.formats import coha
from clusterlab.corpus.sources import Source
from clusterlab.errors import ClusterLabError

WORDS = st.from_regex(r"[A-Za-zé]{1,6}|[0-9]{1,4}|[.,\"]", fullmatch=True).filter(
    lambda w: w != "txt"
)
TEXTS = st.lists(
    st.lists(st.lists(WORDS, min_size=1, max_size=6), min_size=1, max_size=3),
    min_size=1,
    max_size=3,
)


def sentences(content, name="wlp_fic_1820.txt"):
    source = Source(name, io.BytesIO(content if isinstance(content, bytes) else content.encode()))
    return {text.part: list(text.content) for text in coha.read(source)}


@given(TEXTS, st.sampled_from([None, 0, 1, 2]))
def test_no_word_is_lost_and_no_sentence_crosses_a_redaction(texts, ids):
    content = ""
    for number, stretches in enumerate(texts, 1):
        words = [f"@@{number}", *(word for stretch in stretches for word in stretch + ["@"] * 10)]
        front = "".join([f"{number}\t", "77\t"][2 - (ids or 0) :])
        content += (
            " ".join(words) + "\n"
            if ids is None
            else "".join(f"{front}{w}\tx\tnp1\n" for w in words)
        )
    found = sentences(content)
    for number, stretches in enumerate(texts, 1):
        own = [sentence.forms for sentence in found[str(number)]]
        for stretch in stretches:
            taken = []
            while len(taken) < len(stretch):
                taken += own.pop(0)
            assert taken == stretch
        assert not own


@given(st.binary(max_size=200) | st.text("@#12\t\n a<p>&;\0", max_size=80).map(str.encode))
def test_any_bytes_give_sentences_or_our_own_error(content):
    try:
        found = sentences(b"@@1\n" + content)
    except ClusterLabError as error:
        assert str(error)
    else:
        assert all("@" not in sentence.forms for text in found.values() for sentence in text)


def test_claws_tags():
    tags = ["np1", "np2%", "jj_nn1", "jjr@", "jk", "nn1_jj", "npd1"]
    (sentence,) = sentences("@@1\t\t\n" + "".join(f"w\tw\t{tag}\n" for tag in tags))["1"]
    assert sentence.tags == ["PROPN", "PROPN", "ADJ", "ADJ", "ADJ", "X", "X"]


def test_the_sources_table_dates_texts_and_a_doubled_corpus_counts_once(tmp_path):
    (folder := tmp_path / "coha").mkdir()
    (folder / "text_fic_1820.txt").write_text("@@7 One &amp; two .\n@@8 Three .\n")
    (folder / "wlp_fic_1820.txt").write_text(
        "@@7\t\t\nOne\tone\tmc\ntwo\ttwo\tmc\n@@8\t\t\nThree\tthree\tmc\n"
    )
    (folder / "sources.txt").write_text(
        "textID\t# words\tgenre\tyear\ttitle\n7\t2\tFIC\t1821\tA\n8\t1\tFIC\t1829\tB\n"
    )
    catalogue, counts = read(folder, slice_by="year")
    assert counts == {"1821": {"one": 1, "two": 1}, "1829": {"three": 1}}
    assert "duplicate tagged" in said(catalogue)
