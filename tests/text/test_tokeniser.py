import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made import read, tokens_of, words_in

from clusterlab import ClusterLabError
from clusterlab.text import lexicons, lists
from clusterlab.text.tokens import sample_sentences
from clusterlab.text.training import training_text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Can't, WON’T; shan't, isn't", "can not will not shall not is not"),
        ("He'd go; she'll, we're, I've, I'm; Tom's", "he go she will we are i have i am tom"),
        ("the 19th B2B 3.5 mid-1850s x", "the x"),
        ("good-natured O’Brien—and--so – on", "good-natured o'brien and so on"),
        ("ﬁne ſea Cafe\u0301 Straße हिन्दी", "fine sea café straße हिन्दी"),
        ("Mr. Smith of the U.S. saw a ca and a wo", "mr smith of the u.s. saw a ca and a wo"),
        ("'tis the boys' 'dog'", "tis the boys dog"),
    ],
)
def test_normalising(text, words):
    assert words_in(text) == words.split()


def test_sentences():
    tokens = tokens_of("Mr. J. Smith came. “Who?” she asked. So did\nI. A title\n\nand more")
    bounds = tokens.sentences.tolist()
    assert [tokens.text(a, b) for a, b in zip(bounds, bounds[1:], strict=False)] == [  # noqa: RUF007
        *("Mr. J. Smith came.", "“Who?” she asked.", "So did I.", "A title", "and more")
    ]


@given(
    st.lists(
        st.tuples(
            st.text("abcéñж", min_size=1),
            st.sampled_from([" ", ", ", ".\n\n", "—", "/", "_", "!”\t"]),
        )
    )
)
def test_no_word_is_lost(pairs):
    assert words_in("".join(word + gap for word, gap in pairs)) == [word for word, _ in pairs]


@given(st.text())
def test_any_text_gives_words_without_digits_or_spaces(text):
    assert all(
        word and not any(c.isdigit() or c.isspace() for c in word) for word in words_in(text)
    )


def test_french_elisions_come_off():
    assert training_text(tokens_of("l’Europe", language="fr")).vocabulary == ["europe", "l"]


def test_names_are_joined_and_spellings_mapped():
    text = "We saw New York. I shew Mr. Brown New York. New York is new. They like Old York."
    words = words_in(text + " So in New York.", join_names_from=2, spellings={"shew": "show"})
    assert " ".join(words) == (
        "we saw new_york i show mr brown new_york new_york is new they like old york so in new_york"
    )


def test_counts_of_words_and_of_their_documents():
    tokens = tokens_of("A cat’s life. The Cat, again.", "No dog.", "One cat and a dog.")
    text = training_text(tokens)
    cat = text.rows["cat"]
    assert (text.counts[cat], text.document_counts[cat]) == (3, 2)


def test_thinning_and_resampling_keep_whole_sentences_and_documents():
    tokens = tokens_of(*(f"{letter} {letter} {letter}. " * 10 for letter in "abcdefgh"))
    assert len(training_text(sample_sentences(tokens, 60, 0)).ids) == 60
    counts = training_text(tokens).resampled(1).counts
    assert counts.sum() == 240
    assert len(counts) < 8
    assert not np.any(counts % 30)


def test_the_users_lists(tmp_path):
    def read(reader, text):
        (tmp_path / "list.txt").write_text(text, encoding="utf-8-sig")
        return reader(tmp_path / "list.txt", "en")

    assert read(lists.read_words, "word\r\nMrs.\r\n\r\nNew York\r\n") == ["mrs", "new_york"]
    assert read(lists.read_spellings, "shew;show\nbe -> am, is") == {
        "shew": "show",
        "am": "be",
        "is": "be",
    }
    nrc = "About this lexicon\n\nglad\tjoy\t1\nglad\tfear\t0\ntable\tjoy\t0\n"
    assert read(lexicons.read_lexicon, nrc) == {"": ["glad", "table"], "joy": ["glad"]}
    with pytest.raises(ClusterLabError, match="Line 2"):
        read(lexicons.read_lexicon, "glad,joy\nalone")


def test_tags_without_heads_are_not_parses(tmp_path):
    for year, head in ((1851, "0"), (1861, "_")):
        (tmp_path / f"{year}.conllu").write_text(f"1\tfog\t_\tNOUN\t_\t_\t{head}\t_\t_\t_\n")
    assert [one.found.parsed for one in read(tmp_path)[0].documents] == [True, False]


def test_the_word_that_opens_a_sentence_is_no_part_of_a_name():
    text = "The United States agreed. " * 40 + "We agreed, The United States did. " * 5
    words = words_in(text + "We met the United States at The Hague. " * 5, join_names_from=5)
    assert (words.count("united_states"), words.count("the_hague")) == (50, 5)
