import shutil
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from made import QUICK, Themes, cli, conllu, rows, stored, tables_in
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import pdist, squareform
from scipy.stats import hypergeom
from sklearn.metrics import adjusted_rand_score, silhouette_score

import clusterlab

FAST = {"models": "word2vec-sg,glove", "engine": "fast", "epochs": 12, "dim": 32}


def table(project, name):
    return pd.read_csv(project / "results" / f"{name}.csv", keep_default_na=False)


def test_all_five_models_recover_planted_themes(corpus, themes, tmp_path, in_process):
    clusters = clusterlab.run(corpus, tmp_path / "p", slices="1850s").table("clusters")
    assert clusters["model"].nunique() == 5
    for _, own in clusters.groupby("model"):
        assert len(own) == 96
        assert adjusted_rand_score(own["cluster"], own["word"].map(themes.theme_of)) >= 0.9


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    done = cli(
        "demo",
        "--out",
        folder / "p",
        "--preset",
        "paper",
        "--slices",
        "1790s,1950s",
        "--buckets",
        "0",
    )
    cli("export", folder / "p", "--to", folder / "vectors", "--format", "vectors")
    return folder / "p", folder / "vectors", done


def test_the_paper_preset_is_flagged_on_the_sample(demo):
    project, _, done = demo
    for row in rows(project / "results" / "metrics.csv"):
        assert ("untrained" in row["warnings"]) == (row["model"] == "glove")
        assert "collapsed" in row["warnings"] or "cbow" not in row["model"]
    for title in ("Dunn index", "Cluster balance", "Jaccard similarity", "untrained 2/2"):
        assert title in done.stdout
    assert "Train for more epochs" in done.stderr


def test_every_metric_can_be_recomputed_from_the_exported_vectors(demo):
    project, vectors, _ = demo
    clusters, metrics = table(project, "clusters"), table(project, "metrics")
    assert len(metrics) == 10
    for row in metrics.to_dict("records"):
        own = clusters[(clusters["slice"] == row["slice"]) & (clusters["model"] == row["model"])]
        keyed = KeyedVectors.load_word2vec_format(vectors / row["slice"] / f"{row['model']}.txt")
        matrix, labels = keyed[list(own["word"])].astype(float), own["cluster"].to_numpy()
        tree = linkage(matrix / np.linalg.norm(matrix, axis=1, keepdims=True), "ward")
        assert adjusted_rand_score(fcluster(tree, 8, "maxclust"), labels) == 1
        distances, together = squareform(pdist(matrix, "cosine")), labels[:, None] == labels
        names, shares = (own["kind"] == "PROPN").to_numpy(), np.bincount(labels)[1:] / len(own)
        logs = np.log(own["count"])
        gap, diameter = distances[~together].min(), distances[together].max()
        expected = {
            "dunn": gap / diameter,
            "gap": gap,
            "diameter": diameter,
            "words": len(own),
            "min_share": shares[-1],
            "mean_share": 1 / 8,
            "max_share": shares[0],
            "silhouette": silhouette_score(matrix, labels, metric="cosine"),
            "mean_cosine": 1 - pdist(matrix, "cosine").mean(),
            "mixing": together[names][:, ~names].mean()
            / together[np.triu_indices(len(own), 1)].mean(),
            "frequency_share": logs.groupby(labels).transform("mean").var() / logs.var(),
        }
        assert {name: row[name] for name in expected} == pytest.approx(expected, rel=1e-5, abs=1e-9)


def test_every_agreement_can_be_recomputed_from_the_clusters(demo):
    clusters, jaccard = table(demo[0], "clusters"), table(demo[0], "jaccard")
    assert len(jaccard) == 20
    for row in jaccard.to_dict("records"):
        labels = clusters[clusters["slice"] == row["slice"]].pivot(
            index="word", columns="model", values="cluster"
        )
        first, second = labels[row["model_a"]], labels[row["model_b"]]
        left, right = (
            [set(side.index[side == n]) for n in range(1, 9)] for side in (first, second)
        )
        scores = np.array([[len(a & b) / len(a | b) for b in right] for a in left])
        chance = sum(
            hypergeom.pmf(shared, len(labels), a, b) @ (shared / (a + b - shared))
            for a in map(len, left)
            for b in map(len, right)
            for shared in [np.arange(min(a, b) + 1)]
        )
        expected = {
            "jaccard": scores.sum() / 8,
            "jaccard_all_pairs": scores.mean(),
            "jaccard_chance": chance / 8,
            "jaccard_matched": scores[linear_sum_assignment(-scores)].mean(),
            "ari": adjusted_rand_score(first, second),
        }
        assert {name: row[name] for name in expected} == pytest.approx(expected)


def test_the_summaries_are_means_over_slices(finished):
    metrics, jaccard = table(finished, "metrics").groupby("model"), table(finished, "jaccard")
    dunn, balance, square = (
        table(finished, n).set_index("model")
        for n in ("dunn_summary", "balance_summary", "jaccard_matrix")
    )
    assert len(dunn) > 1 and not dunn["left_out"].any()
    assert dict(dunn["mean"]) == pytest.approx(dict(metrics["dunn"].mean()))
    assert dict(dunn["sd"]) == pytest.approx(dict(metrics["dunn"].std(ddof=1)))
    assert dict(balance["max_share"]) == pytest.approx(dict(metrics["max_share"].mean()))
    assert np.diag(square[square.index]).tolist() == [1] * len(square)
    for a, b in combinations(square.index, 2):
        mean = jaccard[(jaccard["model_a"] == a) & (jaccard["model_b"] == b)]["jaccard"].mean()
        assert square.loc[a, b] == square.loc[b, a] == pytest.approx(mean)


@pytest.mark.slow
def test_one_job_gives_the_tables_of_two(corpus, finished, tmp_path):
    cli(
        "run",
        corpus,
        "--out",
        tmp_path / "p",
        "--settings",
        finished / "project.json",
        "--jobs",
        "1",
    )
    assert tables_in(tmp_path / "p" / "results") == tables_in(finished / "results")


def test_a_rerun_a_new_k_and_word_choices_train_nothing(corpus, project, tmp_path, in_process):
    vectors, trees = stored(project), stored(project, "tree")
    clusterlab.run(corpus, project, epochs=12, dim=32)
    clusterlab.run(corpus, project, epochs=12, dim=32, k=25)
    assert (stored(project), stored(project, "tree")) == (vectors, trees)
    assert table(project, "clusters")["cluster"].max() == 25
    word = table(project, "clusters")["word"][0]
    (tmp_path / "list.txt").write_text(word.upper())
    cli("run", corpus, "--out", project, *QUICK, "--exclude-words", tmp_path / "list.txt")
    clusterlab.run(corpus, project, epochs=12, dim=32, centre=True, min_documents=2)
    assert stored(project) == vectors
    assert word not in set(table(project, "clusters")["word"])


@pytest.mark.slow
def test_a_new_book_redoes_one_decade_and_repeats_reuse_what_is_trained(
    corpus, tmp_path, in_process
):
    own, out = shutil.copytree(corpus, tmp_path / "c"), tmp_path / "p"
    first, before = clusterlab.run(own, out, **FAST).table("metrics"), stored(out)
    Themes().write(own, years=[1869], documents=1, sentences=50)
    (own / "1700_tiny.conllu").write_text(conllu([[("Ann", "PROPN")] * 6]))
    project = clusterlab.run(own, out, **FAST)
    assert len(stored(out)) == 4 + 2
    assert project.complete
    assert (
        "it has 1 proper nouns and adjectives seen 5 times" in project.table("slices")["status"][0]
    )
    project = clusterlab.run(own, out, repeats=3, **FAST)
    assert len(stored(out)) == 6 + 8
    assert stored(out).items() >= before.items()
    assert project.table("metrics")["dunn"][:2].tolist() == first["dunn"][:2].tolist()
    spread = project.table("repeats").groupby(["slice", "model"], sort=False)["dunn"].std()
    assert project.table("stability")["dunn_sd"].tolist() == pytest.approx(spread.tolist())
    assert (project.table("stability")["self_ari"] > 0.9).all()


@pytest.mark.slow
def test_fair_comparisons(tmp_path, in_process):
    themes = Themes()
    themes.write(tmp_path / "c", years=[1851], sentences=300)
    del themes.themes[0][:3]
    themes.write(tmp_path / "c", years=[1861], sentences=600)
    run = lambda **options: clusterlab.run(tmp_path / "c", tmp_path / "p", **FAST, **options)  # noqa: E731
    assert run().table("metrics")["words"].tolist() == [96, 96, 93, 93]
    assert set(run(equal_words=True).table("metrics")["words"]) == {93}
    assert run(shared_vocabulary=True).table("clusters")["word"].nunique() == 93
    assert run(equal_tokens=True).table("slices")["tokens"].tolist() == [9000, 9000]
    project = run(control=True, repeats=2, resample=True)
    assert project.table("control_metrics")["tokens"].tolist() == [9000, 9000, 18000, 18000]
    assert project.table("slice_jaccard")["words"].tolist() == [93, 93]
    assert project.table("slice_jaccard").set_index("model")["ari"]["word2vec-sg"] > 0.8


def test_attached_vectors_and_a_lexicon(corpus, themes, tmp_path, in_process):
    covered = [
        word for word, theme in themes.theme_of.items() if word not in dict(themes.themes[0][:3])
    ]
    lines = (
        f"{w} {' '.join(map(str, np.eye(8)[themes.theme_of[w]] + n / 1e4))}"
        for n, w in enumerate(covered)
    )
    (tmp_path / "ideal.txt").write_text("\n".join(lines))
    (tmp_path / "lexicon.csv").write_text(
        "\n".join(f"{w},t{n}" for w, n in themes.theme_of.items())
    )
    options = {
        "vectors": f"ideal={tmp_path / 'ideal.txt'}@1860s",
        "lexicon": tmp_path / "lexicon.csv",
    }
    project = clusterlab.run(corpus, tmp_path / "p", **FAST, **options)
    (row,) = project.table("metrics").query("model == 'ideal'").to_dict("records")
    assert (row["slice"], row["words"], row["coverage"]) == ("1860s", 93, 93 / 96)
    assert project.table("jaccard").query("model_b == 'ideal'")["ari"].min() > 0.9
    assert len(project.table("enrichment").query("model == 'ideal' and significant")) == 8


def test_a_pair_is_averaged_whatever_the_order_of_attaching(corpus, themes, tmp_path, in_process):
    random, attached = np.random.default_rng(0), []
    for name, where in (("a", "1850s"), ("b", "1850s"), ("b", "1860s"), ("a", "1860s")):
        lines = (f"{w} {' '.join(map(str, random.normal(size=8)))}" for w in themes.theme_of)
        (file := tmp_path / f"{name}{where}.txt").write_text("\n".join(lines))
        attached.append(f"{name}={file}@{where}")
    project = clusterlab.run(corpus, tmp_path / "p", **FAST, vectors=attached)
    pair = "model_a in ['a', 'b'] and model_b in ['a', 'b']"
    first, second = project.table("jaccard").query(pair)["jaccard"]
    (mean,) = project.table("jaccard_summary").query(pair)["jaccard"]
    assert first != second
    assert mean == pytest.approx((first + second) / 2)


def test_training_that_breaks_down_is_flagged_and_not_measured(corpus, tmp_path, in_process):
    project = clusterlab.run(
        corpus, tmp_path / "p", models="fasttext-cbow", engine="fast", learning_rate=100
    )
    metrics = project.table("metrics")
    assert metrics["warnings"].str.contains("nonfinite").all()
    assert metrics["dunn"].isna().all()
    assert len(project.export(tmp_path / "report", "html")) == 1


def test_texts_that_are_dated_outside_the_chosen_slices_are_not_tokenised(tmp_path, in_process):
    (corpus := tmp_path / "c").mkdir()
    for name, word in (
        ("a", "alpha"),
        ("1855_b", "beta"),
        ("1861_c", "gamma"),
        ("1850_d", "delta"),
    ):
        (corpus / f"{name}.txt").write_text(f"We met old {word}. " * 9)
    (corpus / "metadata.csv").write_text("file,year\na,1851\n1850_d,1871\n")
    project = clusterlab.run(corpus, tmp_path / "p", slices="1850s", models="none")
    assert list(project.table("documents")["document"]) == ["a", "1855_b"]
    forms = "".join(path.read_text() for path in tmp_path.glob("p/store/read/*/forms.json"))
    assert [word in forms for word in ("alpha", "beta", "gamma", "delta")] == [
        True,
        True,
        False,
        False,
    ]
    assert "matched no" not in " ".join(project.table("problems")["problem"])
