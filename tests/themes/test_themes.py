"""Themes, against corpora in which they were planted."""

import random

import numpy as np
import pytest
from made import Themes, cli, conllu, rows, stored

import clusterlab
from clusterlab.analyses.themes.queries import listing, overview
from clusterlab.analyses.themes.spaces import leading_axes
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results

pytestmark = pytest.mark.usefixtures("in_process")


def groups(table, column="theme"):
    return {frozenset(own["word"]) for _, own in table.groupby(column)}


def planted(themes):
    return {frozenset(word for word, tag in own if tag != "NOUN") for own in themes.themes}


def test_planted_themes_are_found_whole_linked_and_backed_by_the_models(finished, themes):
    project = clusterlab.open_project(finished)
    for _, words in project.table("theme_words").groupby("slice"):
        assert groups(words[words["core"]]) == planted(themes)
    table, words = (
        project.table("themes"),
        project.table("theme_words").set_index(["slice", "theme"]),
    )
    assert (table["models"] == 5).all() and table["models_agreeing"].min() >= 4
    for row in table.query("slice == '1850s'").itertuples():
        own = words.sort_index().loc["1850s", row.theme]
        assert set(own["word"]) == set(words.sort_index().loc["1860s", row.next_theme]["word"])
        assert row.label.lower().split(", ") == own.nlargest(4, "count")["word"].tolist()


def test_shuffled_text_has_no_core_and_seeds_give_it_none(tmp_path):
    made = Themes(size=20)
    tokens = [token for _ in range(8_000) for token in made.sentence()]
    random.Random(0).shuffle(tokens)
    (tmp_path / "texts").mkdir()
    for number in range(10):
        own = tokens[number::10]
        text = conllu(own[at : at + 10] for at in range(0, len(own), 10))
        (tmp_path / "texts" / f"1851_{'abcdefghij'[number]}.conllu").write_text(text)
    seeds = clusterlab.Choices(theme_seeds={word: "mine" for word, _ in made.themes[0][:9]})
    for choices in (None, seeds):
        project = clusterlab.run(tmp_path / "texts", tmp_path / "p", models="none", choices=choices)
        assert not project.table("theme_words")["core"].any()
    assert "Nothing is stable" in " ".join(project.table("problems")["problem"])


def test_a_seeded_theme_gathers_its_fellows_and_a_bad_line_is_named(corpus, themes, tmp_path):
    name, noun, other = themes.themes[3][0][0], themes.themes[3][-1][0], themes.themes[5][0][0]
    seeds, out = tmp_path / "seeds.csv", tmp_path / "p"
    clusterlab.run(corpus, out, models="none")
    before, arguments = stored(out, "samples"), ("run", corpus, "--out", out, "--models", "none")
    seeds.write_text(f"word,theme\n{name.title()},Sea\n{noun},sea\n{other},Land\n")
    assert "Sea" in cli(*arguments, "--theme-seeds", seeds).stdout
    project = clusterlab.open_project(out)
    (sea,) = project.table("themes").query("slice == 'all' and label == 'Sea'")["theme"]
    words = project.table("theme_words").query(f"slice == 'all' and theme == {sea}")
    assert set(words["word"]) == {word for word, tag in themes.themes[3] if tag != "NOUN"} | {noun}
    assert set(words[words["seeded"]]["word"]) == {name, noun}
    assert stored(out, "samples") == before
    for text in (f"{name},Sea\n{other}\n", f"{name},Sea\n{name},Land\n"):
        seeds.write_text(text)
        assert "Line 2 of" in cli(*arguments, "--theme-seeds", seeds, status=2).stderr


def test_a_theme_that_doubles_rises_through_its_own_words(tmp_path):
    made = Themes()

    def change(year, sentence):
        """In the later decade, one sentence in eight gives way to the first theme."""
        gives_way = year == 1861 and made.random.random() < 1 / 8
        while gives_way:
            other = made.sentence()
            if sum(token in made.themes[0] for token in other) > 4:
                return other
        return sentence

    texts = made.write(tmp_path / "texts", documents=8, sentences=300, change=change)
    project = clusterlab.run(texts, tmp_path / "p", models="none")
    words, trends = (
        project.table("theme_words").query("slice == 'all'"),
        project.table("theme_trends"),
    )
    (theme,) = words[words["word"] == made.themes[0][0][0]]["theme"]
    early, late = (row for _, row in trends[trends["theme"] == theme].iterrows())
    own = set(words[(words["theme"] == theme) & words["core"]]["word"])
    assert own and own <= {word for word, _ in made.themes[0]}
    forms = [
        line.split("\t")[1].lower()
        for p in texts.glob("1861*")
        for line in p.read_text().splitlines()
        if line
    ]
    assert late["per_million"] == pytest.approx(
        1e6 * sum(form in own for form in forms) / len(forms)
    )
    assert early["low"] < early["per_million"] < early["high"] < late["low"]
    assert set(late["rising_words"].lower().split(", ")) <= own


def test_one_document_one_slice_and_too_few_words_give_reasons(themes, tmp_path):
    texts = themes.write(tmp_path / "texts", years=[1851], documents=1, sentences=1500)
    trends = clusterlab.run(texts, tmp_path / "p", models="none").table("theme_trends")
    assert len(trends) == 8 and trends["low"].isna().all()
    assert all("one document" in note and "One slice" in note for note in trends["note"])
    (tmp_path / "1851 few.txt").write_text("Old Ahab saw a white whale.")
    assert (
        "8 themes need 24"
        in cli("run", tmp_path / "1851 few.txt", "--out", tmp_path / "q", "--models", "none").stderr
    )
    assert rows(tmp_path / "q" / "results" / "themes.csv") == []
    with pytest.raises(clusterlab.ClusterLabError, match=r"whole corpus has no themes.*need 24"):
        listing(Results(ProjectFolder(tmp_path / "q")), "all")


@pytest.mark.parametrize(
    ("documents", "slice_by", "said"),
    [
        (3, "decade", "No theme is clearly"),
        (1, "decade", "cannot be told"),
        (3, "100y", "One period"),
        (3, "column:letter", "not periods"),
    ],
)
def test_no_change_is_claimed_only_where_one_could_be_found(
    themes, tmp_path, documents, slice_by, said
):
    texts = themes.write(tmp_path / "texts", documents=documents)
    clusterlab.run(
        texts, tmp_path / "p", models="none", slice_by=slice_by, name_fields="{year}_{letter}"
    )
    found = overview(Results(ProjectFolder(tmp_path / "p")))
    assert not found.movements and said in found.why_still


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


def test_the_leading_axes_are_those_of_a_full_svd():
    draw = np.random.default_rng(1)
    matrix = draw.normal(size=(200, 6)) * [9, 8, 7, 6, 5, 4] @ draw.normal(size=(6, 90))
    matrix = (matrix + draw.normal(size=matrix.shape)).astype(np.float32)
    exact = np.linalg.svd(matrix)[2][:6]
    np.testing.assert_allclose(np.abs(leading_axes(matrix, 6) @ exact.T), np.eye(6), atol=1e-3)


def test_a_new_k_draws_no_new_samples(project, corpus):
    before = set(project.glob("store/samples/*"))
    again = clusterlab.run(corpus, project, models="none", k=5)
    assert set(project.glob("store/samples/*")) == before
    assert again.table("themes")["theme"].max() == 5
