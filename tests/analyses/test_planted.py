"""Whole runs on corpora with known answers."""

import pytest
from made import Themes, jobs_in_process

import clusterlab


@pytest.fixture(scope="module")
def paired(tmp_path_factory):
    """Three pairs each have contexts of their own, against a background of themes."""
    themes, folder = Themes(), tmp_path_factory.mktemp("paired")
    pairs = [("anneq", "wisek"), ("borisx", "tallj"), ("chloez", "meekv")]

    def plant(_, sentence):
        if themes.random.random() > 0.15:
            return sentence
        number = themes.random.randrange(3)
        own = [
            *zip(pairs[number], ("PROPN", "ADJ"), strict=True),
            *((c * (number + 3), "NOUN") for c in "uwy"),
        ]
        return themes.random.choices(own, k=6) + sentence[:2]

    corpus = themes.write(folder / "c", years=[1851], change=plant)
    with jobs_in_process():
        return clusterlab.run(corpus, folder / "p", engine="fast", repeats=2, dim=32), pairs, themes


def test_planted_pairs_head_the_robust_pairs(paired):
    project, pairs, _ = paired
    head = project.table("robust_pairs").head(3)
    assert sorted(zip(head["proper_noun"], head["adjective"], strict=True)) == pairs
    assert head[["runs", "same_cluster", "near"]].eq(10).all(axis=None)
    assert (head[["shared_documents", "meeting_documents"]] == 3).all(axis=None)


def test_unrelated_words_are_no_robust_pair(paired):
    project, _, themes = paired
    constant = project.table("robust_pairs").query("near == 10 and same_cluster == 10")
    themed = [
        (a, b)
        for a, b in constant[["proper_noun", "adjective"]].to_numpy()
        if a in themes.theme_of and b in themes.theme_of
    ]
    assert len(themed) > 100
    assert all(themes.theme_of[a] == themes.theme_of[b] for a, b in themed)
