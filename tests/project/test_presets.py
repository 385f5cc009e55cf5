"""Presets, and the settings that choose words and models."""

import pytest
from made import conllu

import clusterlab

pytestmark = pytest.mark.usefixtures("in_process")


def groups(table, column="theme"):
    return {frozenset(own["word"]) for _, own in table.groupby(column)}


def planted(themes):
    return {frozenset(word for word, tag in own if tag != "NOUN") for own in themes.themes}


def test_words_that_are_not_names_are_left_out_only_when_asked(tmp_path):
    names = ["mr", "council", "tuesday", "xiv", "ahab"]
    (tmp_path / "1851.conllu").write_text(conllu([[(name, "PROPN") for name in names]] * 6))

    def chosen(**switches):
        words = clusterlab.run(
            tmp_path / "1851.conllu", tmp_path / "p", models="none", **switches
        ).table("words")
        return set(words[words["selected"]]["word"])

    assert chosen() == set(names)
    for kind, name in zip(("titles", "institutions", "dates", "numerals"), names, strict=False):
        assert chosen(**{f"skip_{kind}": True}) == set(names) - {name}


def test_count_vectors_as_a_model_and_the_ready_emotions(corpus, themes, tmp_path):
    project = clusterlab.run(corpus, tmp_path / "p", models="ppmi-svd", dim=20, lexicon="plutchik")
    assert groups(project.table("clusters").query("slice == '1850s'"), "cluster") == planted(themes)
    assert "enrichment" in project.table_names


def test_thorough_fills_in_only_what_is_not_given():
    for made in (
        clusterlab.Settings(preset="thorough", repeats=2),
        clusterlab.Settings().changed(preset="thorough", repeats=2),
    ):
        assert (made.engine, made.repeats, made.control, made.join_names) == ("fast", 2, True, True)
        assert made.changed(preset="recommended") == clusterlab.Settings()


def test_a_small_vocabulary_is_trained_less_and_a_project_keeps_its_schedule(corpus, tmp_path):
    def epochs(out, **settings):
        project = clusterlab.run(
            corpus, tmp_path / out, models="word2vec-cbow", dim=8, engine="fast", **settings
        )
        return set(project.table("metrics")["epochs"])

    assert max(epochs("new")) <= 15
    assert epochs("old", epoch_schedule={"word2vec-cbow": [[1, 30]]}) == epochs("old") == {30}
