import json
import shutil

import numpy as np
import pytest
import xlwt
from gensim.models import KeyedVectors
from made import cli, conllu, jobs_in_process, rows, stored, tables_in, tokens_of
from planted import Gendered
from scipy.stats import permutation_test

import clusterlab
from clusterlab.analyses.associations import queries, ranking
from clusterlab.analyses.associations.counts import near_counts
from clusterlab.analyses.associations.outcome import WordList
from clusterlab.analyses.associations.weat import refusal, weat
from clusterlab.embeddings.vectors import Vectors
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results
from clusterlab.text.lexicons import built_in, read_lexicon
from clusterlab.text.training import training_text

pytestmark = pytest.mark.usefixtures("in_process")
FAST = {"engine": "fast", "epochs": 15, "dim": 32}
MADE = Gendered()
LISTS = (MADE.his[:4], MADE.hers[:4], MADE.men, MADE.women)


@pytest.fixture(scope="module")
def gendered(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gendered")
    MADE.write(folder / "texts", 1851, 1861, documents=15)
    MADE.write(folder / "texts", 1871, women=False)
    with jobs_in_process():
        clusterlab.run(folder / "texts", folder / "p", dim=32)
        cli(
            "associate",
            folder / "p",
            "--words",
            ",".join(MADE.hers),
            "--weat",
            *map(",".join, LISTS),
        )
    return folder / "p"


@pytest.fixture
def copy(gendered, tmp_path):
    return shutil.copytree(gendered, tmp_path / "copy")


def test_all_five_models_rank_planted_adjectives_at_their_groups_end(gendered):
    project = clusterlab.open_project(gendered)
    table = project.table("associations")
    assert table.groupby(["slice", "model"]).ngroups == 10
    for _, own in table.groupby(["slice", "model"]):
        ranked = own.sort_values("bias")
        assert (set(ranked["word"][-7:]), set(ranked["word"][:7])) == (
            set(MADE.his),
            set(MADE.hers),
        )
        assert ranked["significant"][:7].all()
        assert (ranked["high"][:7] < 0).all()
    assert (project.table("association_agreement")[["overlap_a", "overlap_b"]] == 1).all(axis=None)
    trend = project.table("association_trends").query("status == 'ok'")
    assert len(trend) == 10
    assert (trend[["high", "pmi_high"]] < 0).all(axis=None)
    tests = project.table("weat").query("status == 'ok'")
    assert tests["significant"].all()
    assert np.allclose(tests["p"], 1 / 70)


def test_a_slice_without_a_group_gets_a_reason_and_missing_words_are_named(gendered):
    coverage = rows(gendered / "results" / "association_coverage.csv")
    assert {row["status"] for row in coverage if row["slice"] == "1870s"} == {
        "no word of “women” occurs often enough to have a vector"
    }
    assert "nephew" in coverage[0]["missing_a"].split()
    assert "he" not in coverage[0]["missing_a"].split()
    assert all(
        row["bias"] and row["slice"] != "1870s"
        for row in rows(gendered / "results" / "associations.csv")
    )
    assert "lacks 4 of its 4 words (she" in rows(gendered / "results" / "weat.csv")[-1]["status"]


def test_bias_can_be_recomputed_from_the_exported_vectors(gendered, tmp_path):
    cli("export", gendered, "--to", tmp_path, "--format", "vectors")
    for (name, model), own in (
        clusterlab.open_project(gendered).table("associations").groupby(["slice", "model"])
    ):
        vectors = KeyedVectors.load_word2vec_format(tmp_path / name / f"{model}.txt")
        a, b = (
            vectors.cosine_similarities(vectors.get_mean_vector(group), vectors[own["word"]])
            for group in (MADE.men, MADE.women)
        )
        assert np.allclose(own[["cos_a", "cos_b", "bias"]].T, [a, b, a - b], atol=1e-5)


def test_the_opening_sentence_names_planted_adjectives_on_their_own_side(gendered):
    said = queries.finding(Results(ProjectFolder(gendered)), ("men", "women"), "1850s", "glove")
    sides = said.split("to “women”")
    assert [sum(word in side for word in MADE.his) for side in sides] == [6, 0]
    assert [sum(word in side for word in MADE.hers) for side in sides] == [0, 6]


def test_swapping_the_groups_adds_rows_with_every_sign_flipped(copy):
    table = clusterlab.associate(copy, groups=("women", "men")).table("associations")
    first, second = (
        table[table["group_a"] == group].sort_values(["slice", "model", "word"])
        for group in ("men", "women")
    )
    assert len(first) == len(second) > 0
    assert np.allclose(first[["bias", "low", "pmi_bias"]], -second[["bias", "high", "pmi_bias"]])
    assert first["significant"].tolist() == second["significant"].tolist()
    alone = clusterlab.associate(
        copy, groups=(["he"], ["she", "her"]), replace=True, all_words=True
    )
    assert set(alone.table("associations")["group_b"]) == {"she, her"}
    assert set(alone.table("associations")["kind"]) == {"ADJ", ""}


def test_other_lists_of_the_same_names_add_rows(copy, tmp_path):
    for folder, words in (("v1", "he,him"), ("v2", "man,boy")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.txt").write_text(words)
        clusterlab.associate(copy, groups=(tmp_path / folder / "a.txt", "she"))
    (tmp_path / "men").mkdir()
    cli("associate", copy, "--groups", "Men", "Women", cwd=tmp_path)
    coverage = clusterlab.open_project(copy).table("association_coverage")
    assert coverage.groupby("group_a")["found_a"].max().to_dict() == {"a": 2, "a (2)": 2, "men": 4}


def test_a_skipped_slice_gets_its_reason_and_english_lists_need_english(tmp_path):
    MADE.write(tmp_path / "texts", 1851)
    MADE.write(tmp_path / "texts", 1841, sentences=3)
    clusterlab.run(tmp_path / "texts", tmp_path / "p", models="glove", language="de")
    assert "is English" in cli("associate", tmp_path / "p", status=2).stderr
    project = clusterlab.associate(tmp_path / "p", groups=("he", "she"), words=MADE.his[0])
    assert project.table("association_coverage")["status"][0].startswith(
        "it has no vectors (skipped"
    )
    assert "1840s" in project.export(tmp_path, "html")[0].read_text("utf-8")


@pytest.mark.slow
def test_with_shuffled_pronouns_next_to_nothing_is_significant(tmp_path):
    MADE.write(
        tmp_path / "texts", *range(1851, 1931, 10), shuffled=True, sentences=600, documents=15
    )
    clusterlab.run(tmp_path / "texts", tmp_path / "p", models="word2vec-sg", **FAST)
    project = clusterlab.associate(tmp_path / "p", weat=LISTS)
    table = project.table("associations")
    assert table.groupby("slice")["significant"].any().sum() <= 1
    assert table["p"].notna().all()
    assert (table["p"] <= 0.05).mean() <= 0.07
    assert project.table("weat")["significant"].sum() <= 1


def test_a_phrase_that_one_document_repeats_is_not_significant(tmp_path):
    MADE.write(tmp_path / "texts", 1851, documents=15)
    word, others = MADE.neutral[0], MADE.nouns[20:23]
    refrain = [("she", "PRON"), (word, "ADJ"), ("her", "PRON"), *((n, "NOUN") for n in others)]
    (tmp_path / "texts" / "1852_ballad.conllu").write_text(conllu([refrain] * 150))
    clusterlab.run(tmp_path / "texts", tmp_path / "p", models="word2vec-sg", **FAST)
    lists = ([MADE.neutral[1]], [word], MADE.men, MADE.women)
    project = clusterlab.associate(tmp_path / "p", words=word, weat=lists)
    table = project.table("associations").set_index("word")
    assert table["near_b"][word] > 2 * table["near_a"][word]
    assert table["p"][word] > 0.05
    assert (table["q"][MADE.hers] < 0.05).all()
    (trend,) = project.table("association_trends").to_dict("records")
    assert trend["pmi_low"] < 0 < trend["pmi_high"]
    assert project.table("weat")["counts_p"][0] > 0.05


def test_one_document_has_biases_but_no_tests_and_rare_words_are_not_ranked(tmp_path):
    MADE.write(tmp_path / "texts", 1851)
    rare = [("she", "PRON"), ("seldom", "ADJ"), ("her", "PRON")]
    with open(tmp_path / "texts" / "1851_text.conllu", "a") as file:
        file.write(conllu([rare] * 6))
    clusterlab.run(tmp_path / "texts", tmp_path / "p", models="word2vec-sg", **FAST)
    project = clusterlab.associate(tmp_path / "p", top=50, words=MADE.hers[0])
    table = project.table("associations")
    assert table["pmi_bias"].notna().all()
    assert table["p"].isna().all()
    assert not table["significant"].any()
    assert set(table["word"]) - set(project.table("association_top")["word"]) == {"seldom"}
    assert "there are none in 1850s" in project.export(tmp_path, "html")[0].read_text("utf-8")
    page = clusterlab.associate(project, min_count=5000).export(tmp_path, "html")[0]
    assert "No adjective occurs 5,000 times in 1850s" in page.read_text("utf-8")


def test_the_three_scopes_and_a_new_run_keep_the_tables_true(copy, gendered, tmp_path):
    cli("export", copy, "--to", tmp_path / "v", "--format", "vectors")
    pretrained = (tmp_path / "v" / "1850s" / "glove.txt").rename(tmp_path / "elsewhere.txt")
    (tmp_path / "kinds.csv").write_text("".join(f"{word},hers\n" for word in MADE.hers))
    corpus = gendered.parent / "texts"
    clusterlab.run(corpus, copy, models="glove", repeats=2, dim=32)
    assert set(clusterlab.open_project(copy).table("associations")["model"]) == {"glove"}
    told = []
    project = clusterlab.associate(
        copy,
        progress=told.append,
        whole_corpus=True,
        documents="1871",
        vectors=f"elsewhere={pretrained}@1850s",
        lexicon=tmp_path / "kinds.csv",
    )
    assert any("all slices, not of 1850s" in str(event) for event in told)
    table = project.table("associations").set_index(["slice", "word"]).sort_index()
    assert np.allclose(table.loc["pretrained: elsewhere", "bias"], table.loc["1850s", "bias"])
    assert table.loc["pretrained: elsewhere", "significant"].isna().all()
    coverage = project.table("association_coverage").set_index("slice")
    assert coverage["occurrences_a"]["document: 1871_text"] == coverage["occurrences_a"]["1870s"]
    by_decade = sum(table.loc[(name, MADE.hers[0]), "near_b"] for name in ("1850s", "1860s"))
    assert table.loc[("whole corpus", MADE.hers[0]), "near_b"] == by_decade
    assert (table.loc["1850s", "seeds_low"] < table.loc["1850s", "seeds_high"]).all()
    profile = project.table("association_categories").query("category == 'hers'")
    assert set(zip(profile["in_a"], profile["in_b"], strict=True)) == {(0, 7)}
    before = tables_in(copy / "results")
    pretrained.unlink()
    assert "Removed 0.0" not in cli("store", copy, "--clear").stdout
    kept = stored(copy)
    clusterlab.run(corpus, copy, models="glove", repeats=2, dim=32)
    assert (tables_in(copy / "results"), stored(copy)) == (before, kept)
    assert "Associations: men and women" in project.export(tmp_path, "html")[0].read_text("utf-8")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--groups", "men", "womn"], "no word of “womn”"),
        (["--groups", "men", "he,she"], "both have he"),
        (["--groups", "men", "gone.txt"], "cannot be read"),
        (["--document", "text"], "Several documents"),
        (["--vectors", "gone.vec"], "does not exist"),
    ],
)
def test_bad_input_is_refused_and_loses_nothing(flags, message, copy, gendered):
    assert message in cli("associate", copy, *flags, status=2).stderr
    assert tables_in(copy / "results") == tables_in(gendered / "results")


def test_a_followed_list_outlives_its_file(copy, tmp_path):
    (path := tmp_path / "hers.txt").write_text("\n".join(MADE.hers))
    clusterlab.associate(copy, words=[path])
    path.unlink()
    results, pair = Results(ProjectFolder(copy)), ("men", "women")
    (followed,) = queries.scopes(results, pair)[2]
    assert max(queries.trend(results, pair, followed).columns["words"]) == len(MADE.hers)


def test_a_request_that_cannot_be_answered_keeps_its_lexicon(copy, gendered, tmp_path):
    (kinds := tmp_path / "kinds.csv").write_text("".join(f"{word},hers\n" for word in MADE.hers))
    clusterlab.associate(copy, lexicon=kinds)
    corpus, quick = gendered.parent / "texts", {"models": "glove", "dim": 32}
    assert not clusterlab.run(corpus, copy, slices="1870s", **quick).complete
    kinds.unlink()
    ProjectFolder(copy).clear_unused()
    again = clusterlab.run(corpus, copy, **quick)
    assert "hers" in set(again.table("association_categories")["category"])


def test_counts_on_a_worked_example():
    text = training_text(
        tokens_of("He is brave brave. She is kind. He and she are kind. Kind. He. Her kind aunt.")
    )
    counts = near_counts(text, ["he"], ["she", "her"], 3).sums()
    assert [counts[text.rows[word]].tolist() for word in ("brave", "kind", "and")] == [
        [1, 0],
        [0, 3],
        [0, 0],
    ]


def test_weat_agrees_with_wefe_and_with_scipys_permutation_test():
    words = [f"w{number}" for number in range(24)]
    vectors = Vectors(words, np.sin(np.arange(240) ** 2).reshape(24, 10).astype("f4"), np.ones(24))
    lists = [WordList(name, words[6 * n : 6 * n + 6]) for n, name in enumerate("XYAB")]
    found = weat(vectors, lists)
    # WEFE 1.0.1 gives this on these vectors. It divides by the population's standard deviation.
    assert found.effect_size * np.sqrt(12 / 11) == pytest.approx(0.018374, abs=1e-5)
    points = vectors.matrix / np.linalg.norm(vectors.matrix, axis=1, keepdims=True)
    scores = (points[:12] @ points[12:18].T).mean(axis=1) - (points[:12] @ points[18:].T).mean(
        axis=1
    )
    exact = permutation_test(
        (scores[:6], scores[6:]), lambda x, y: x.sum() - y.sum(), alternative="greater"
    )
    assert found.p == pytest.approx(exact.pvalue)
    assert found.p_two_sided == pytest.approx(2 * exact.pvalue)  # lists of one size are symmetric
    assert not refusal(vectors, [WordList("X", [*words[:4], "gone"])])
    assert "(gone)" in refusal(vectors, [WordList("X", [*words[:3], "gone"])])


def test_agreement_on_a_worked_example():
    first = {"a": 0.4, "b": 0.3, "c": 0.1, "d": -0.2, "e": -0.5}
    found = ranking.agreement(first, first | {"b": 0.1, "c": 0.3, "f": 0.9}, 2)
    assert found == {
        "words": 5,
        "overlap_a": 0.5,
        "overlap_b": 1,
        "rank_correlation": pytest.approx(0.9),
    }


@pytest.mark.parametrize("suffix", ["xls", "csv", "txt"])
def test_the_general_inquirer_with_its_senses_merged(suffix, tmp_path):
    table = [
        ["Entry", "Source", "Positiv", "Negativ", "Strong", "Othtags", "Defined"],
        ["FAIR#1", "H4Lvd", "Positiv", "", "", "Modif", "| 60% adjective: just"],
        ["FAIR#2", "H4Lvd", "", "", "Strong", "Noun", ""],
        [False, "H4", "", "Negativ", "", "Modif", ""],
        ["TABLE", "H4", "", "", "", "Noun", ""],
    ]
    path = tmp_path / f"inquirerbasic.{suffix}"
    if suffix == "xls":
        sheet = (book := xlwt.Workbook()).add_sheet("basic")
        for (line, place), _ in np.ndenumerate(np.zeros((5, 7))):
            sheet.write(line, place, table[line][place])
        book.save(path)
    else:
        path.write_text(
            "\n".join(("," if suffix == "csv" else "\t").join(map(str, line)) for line in table)
        )
    assert read_lexicon(path, "en") == {
        "": ["fair", "false", "table"],
        "Negative": ["false"],
        "Positive": ["fair"],
        "Strong": ["fair"],
    }


@pytest.mark.parametrize(
    "text",
    [
        "category,word\njoy,glad\n",
        "Word;Category;Note\nglad;joy;checked\n",
        "My lexicon\n\nword,category\nglad,joy\n",
    ],
)
def test_a_lexicons_columns_are_found_by_name(text, tmp_path):
    (tmp_path / "lexicon.csv").write_text(text)
    assert read_lexicon(tmp_path / "lexicon.csv", "en") == {"joy": ["glad"]}


def test_the_built_in_categories():
    found = built_in()
    words = ("good", "cruel", "pretty", "clever")
    assert all(word in found[name] for word, name in zip(words, found, strict=True))
    assert "good" not in found["negative"]


def test_tops_within_categories_and_the_spread_on_a_worked_example():
    biases = {"fair": -0.3, "tall": 0.1, "stout": 0.2, "brave": 0.4, "slim": -0.1}
    lexicon = {"looks": ["fair", "tall", "stout", "slim", "unseen"], "virtue": ["brave"]}
    assert list(ranking.category_tops(biases, lexicon, 1)) == [
        ("looks", 0, 1, "stout"),
        ("looks", 1, 1, "fair"),
        ("virtue", 0, 1, "brave"),
    ]
    assert ranking.spread(biases)["sd"] == pytest.approx((0.292 / 4) ** 0.5)


def test_mohans_preset_has_her_settings(themes, tmp_path):
    corpus = themes.write(tmp_path / "c", years=[1851], sentences=30)
    project = clusterlab.run(corpus, tmp_path / "p", preset="mohan", engine="fast", dim=8)
    runs = json.loads((project.path / "project.json").read_text())["results"]["slices"][0]["runs"]
    assert {run["model"]: (run["epochs"], run["window"], run["min_count"]) for run in runs} == {
        "word2vec-cbow": (5, 5, 1),
        "word2vec-sg": (5, 10, 1),
        "glove": (50, 5, 1),
        "fasttext-cbow": (10, 5, 1),
        "fasttext-sg": (10, 5, 1),
    }
