"""Themes of a made corpus, in which one subject peaks in 1860 and the others are level."""

import csv
import io
import shutil

import numpy as np
import pandas as pd
import pytest
import subjects
from made import cli, jobs_in_process
from scipy.stats import binomtest
from sklearn.metrics import adjusted_rand_score
from subjects import MADE

import clusterlab
from clusterlab.analyses.themes.trends import years_covered
from clusterlab.statistics.shares import observations_per_document, share_intervals
from clusterlab.statistics.trends import shapes

pytestmark = pytest.mark.usefixtures("in_process")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("subjects")
    planted = subjects.write(
        folder / "texts", weights=lambda y: [12 if y == 1860 else 0.4, 1, 1, 1]
    )
    with jobs_in_process():
        project = clusterlab.run(folder / "texts", folder / "p", models="none", themes=4)
    passages = subjects.with_subjects(project, planted)
    theme_of = passages.groupby("subject")["theme"].agg(lambda own: own.mode()[0])
    return project, passages, theme_of


def test_the_planted_subjects_are_found_and_named_by_their_own_words(study):
    project, passages, theme_of = study
    assert len(passages) == 48 * 12 and set(passages["words"]) == {150}
    assert adjusted_rand_score(passages["subject"], passages["theme"]) > 0.98
    words = project.table("theme_words").query("rank <= 10")
    listed = project.table("themes").query("slice == 'all'").set_index("theme")
    for subject, theme in theme_of.items():
        own = words[words["theme"] == theme]
        assert set(own["word"].map(MADE.theme_of)) == {subject}
        assert set(own["slice"]) == {"all", "1850s", "1860s", "1870s"}
        label = listed.loc[theme, "label"].lower().replace(",", "").split()
        assert {MADE.theme_of[word] for word in label} == {subject}
    assert set(listed["verdict"]) == {"stable"}
    assert listed["share"].sum() == pytest.approx(1)


def test_shares_by_a_field_are_those_of_the_passages(study):
    project, passages, _ = study
    passages = passages.merge(project.table("documents")[["document", "bloc", "slice"]])
    printed = cli("themes", project.path, "--by", "bloc", "--in", "1850s").stdout
    table = pd.read_csv(io.StringIO(printed)).set_index(["value", "theme"])
    wanted = (
        passages.query("slice == '1850s'").groupby("bloc")["theme"].value_counts(normalize=True)
    )
    assert np.allclose(table.loc[wanted.index, "share"], wanted)
    assert ((table["low"] < table["share"]) & (table["share"] < table["high"])).all()
    trends = project.table("theme_trends").set_index(["slice", "theme"])
    wanted = passages.groupby("slice")["theme"].value_counts(normalize=True)
    assert np.allclose(trends.loc[wanted.index, "per_million"], 1e6 * wanted)
    by_document = project.table("theme_documents").groupby("document")["share"].sum()
    assert len(by_document) == 48 and np.allclose(by_document, 1)


def test_a_planted_peak_is_announced_at_its_year(study):
    project, _, theme_of = study
    notes = project.table("theme_trends").groupby("theme")["note"].first()
    assert notes[theme_of[0]].startswith("It peaked at") and "in 1860," in notes[theme_of[0]]
    assert not notes.drop(theme_of[0]).any()


@pytest.mark.parametrize(
    ("years", "said"),
    [
        ([1959, 1950, 1955], "1950–1959"),
        ([1950, 1959, 1980, 1989, 2020], "1950–1959, 1980–1989 and 2020"),
        ([1700, 1750, 1800, 1850], "the texts from 1700 to 1850"),
    ],
)
def test_a_span_of_years_does_not_claim_decades_that_the_corpus_lacks(years, said):
    assert years_covered(np.array(years), np.array(years)) == said


def test_passages_are_quoted_whole_and_a_theme_is_found_by_a_word_of_its_label(study):
    project, passages, theme_of = study
    label = project.table("themes").set_index("theme")["label"][theme_of[1]].iloc[0]
    printed = cli("passages", project.path, label.split(",")[0], "--in", "1860s").stdout
    listed = list(csv.DictReader(io.StringIO(printed)))
    wanted = passages[(passages["theme"] == theme_of[1]) & passages["document"].str.match("186")]
    assert len(listed) == len(wanted) and {len(row["text"].split()) for row in listed} == {150}
    confidences = [float(row["confidence"]) for row in listed]
    assert confidences == sorted(confidences, reverse=True)
    assert label in cli("passages", project.path, "atlantis", status=2).stderr


def test_another_number_of_themes_reuses_the_passages_and_their_space(study, tmp_path):
    project = study[0]
    shutil.copytree(project.path, copy := tmp_path / "p")
    again = clusterlab.run(project.path.parent / "texts", copy, models="none", themes=6)
    assert set(again.table("themes")["theme"]) - {0} == set(range(1, 7))
    made = {kind: len(list(copy.glob(f"store/{kind}/*"))) for kind in ("passage-space", "themes")}
    assert made == {"passage-space": 1, "themes": 2}


def test_a_long_book_with_its_own_cast_is_no_theme(tmp_path):
    planted = subjects.write(tmp_path / "texts", documents=8, passages=140)
    for number, path in enumerate(sorted((tmp_path / "texts").glob("*.conllu"))):
        for word, _ in MADE.themes[5]:
            path.write_text(path.read_text().replace(word[1:], f"{'abcdefgh'[number]}{word[1:]}"))
    project = clusterlab.run(tmp_path / "texts", tmp_path / "p", models="none", themes=4)
    passages = subjects.with_subjects(project, planted)
    assert adjusted_rand_score(passages["subject"], passages["theme"]) > 0.9


def test_one_document_has_themes_with_a_remark_and_no_intervals(tmp_path):
    planted = subjects.write(tmp_path / "texts", documents=1, passages=160)
    project = clusterlab.run(tmp_path / "texts", tmp_path / "p", models="none", themes=4)
    passages = subjects.with_subjects(project, planted)
    assert adjusted_rand_score(passages["subject"], passages["theme"]) > 0.9
    assert project.table("problems")["problem"].str.contains("theirs alone").any()
    assert project.themes()["low"].isna().all()


def test_documents_of_ten_words_have_themes_and_one_without_content_is_shown(tmp_path):
    draw = np.random.default_rng(0)
    nouns = [
        ["ship", "sail", "mast", "harbour", "anchor", "sailor", "voyage", "cargo", "deck", "storm"],
        [
            "wheat",
            "barley",
            "farmer",
            "harvest",
            "field",
            "cattle",
            "barn",
            "meadow",
            "orchard",
            "plough",
        ],
        [
            "judge",
            "jury",
            "lawyer",
            "verdict",
            "court",
            "prisoner",
            "witness",
            "sentence",
            "trial",
            "crime",
        ],
    ]
    texts = ["The " + " ".join(draw.choice(nouns[n % 3], 9)) + "." for n in range(150)]
    table = pd.DataFrame({"id": range(151), "year": 1900, "text": [*texts, "Of the and to."]})
    table.to_csv(tmp_path / "t.csv", index=False)
    project = clusterlab.run(tmp_path / "t.csv", tmp_path / "p", models="none", themes=3)
    themes = project.table("theme_passages")["theme"].tolist()
    assert adjusted_rand_score(np.arange(150) % 3, themes[:150]) > 0.95 and themes[150] == 0
    assert project.table("themes").query("theme == 0")["label"].iloc[0] == "No theme"


def test_a_corpus_too_small_for_themes_gets_a_reason_and_its_clusters(tmp_path):
    subjects.write(tmp_path / "texts", documents=2, passages=6)
    project = clusterlab.run(tmp_path / "texts", tmp_path / "p", models="glove", epochs=2)
    assert project.complete and len(project.table("clusters")) and project.table("themes").empty
    assert "too small for themes" in cli("themes", project.path, status=2).stderr


def test_documents_that_are_each_of_one_theme_give_the_binomial_interval():
    parts = np.array([[100.0, 0]] * 300 + [[0, 100.0]] * 700)
    _, low, high = share_intervals(parts, 10**6, observations_per_document(parts))
    wanted = binomtest(300, 1000).proportion_ci()
    assert (low[0], high[0]) == pytest.approx((wanted.low, wanted.high), abs=2e-4)


def test_intervals_hold_the_share_of_documents_that_differ_in_length_and_in_subject():
    random, held = np.random.default_rng(0), 0
    for _ in range(400):
        sizes = 1 + random.lognormal(2.5, 0.8, 25).astype(int)
        own = random.binomial(sizes, random.beta(0.5, 4.5, 25))
        parts = np.column_stack([own, sizes - own]).astype(float)
        _, low, high = share_intervals(parts, sizes.sum(), observations_per_document(parts))
        held += low[0] <= 0.1 <= high[0]
    assert 0.9 <= held / 400 < 1


@pytest.mark.slow
def test_years_at_random_seldom_have_a_shape_and_a_step_is_found_where_it_is():
    random, periods = np.random.default_rng(0), np.arange(60) % 6
    alarms = 0
    for _ in range(40):
        found = shapes(np.sqrt(random.dirichlet(np.full(12, 0.2), 60)), periods)
        alarms += min(min(one.step_p, one.peak_p) for one in found) <= 0.02
    assert alarms <= 2
    (falling,) = shapes(random.normal(-3.0 * (periods >= 4))[:, None], periods)
    assert (falling.step, falling.rises) == (4, False)
    assert falling.step_p <= 0.02 < falling.peak_p
