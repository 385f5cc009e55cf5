"""A run whose vectors mean nothing stays in its slice's tables, and enters nothing else."""

import numpy as np
import pytest
from made import Themes, cli, jobs_in_process

import clusterlab
from clusterlab.analyses.clusters import charts, queries
from clusterlab.analyses.clusters.comparison.queries import comparison
from clusterlab.output.figures import printed
from clusterlab.output.pictures import FigureOptions, chart
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results

OFFSETS = {"good": (0, 0), "half": (0, 30), "bad": (30, 30)}
"""For each model, what is added to all its vectors in each slice. An offset collapses them."""
NOTE = "Left out as unsound: 3 of 6 clusterings (collapsed)."


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    themes, folder = Themes(), tmp_path_factory.mktemp("mixed")
    random, attached = np.random.default_rng(0), []
    for model, offsets in OFFSETS.items():
        for name, offset in zip(("1850s", "1860s"), offsets, strict=True):
            (file := folder / f"{model}{name}.txt").write_text(
                "\n".join(
                    f"{word} {' '.join(map(str, offset + random.normal(np.eye(8)[theme], 0.1)))}"
                    for word, theme in themes.theme_of.items()
                )
            )
            attached.append(f"{model}={file}@{name}")
    (lexicon := folder / "lexicon.csv").write_text(
        "".join(f"{word},theme {theme}\n" for word, theme in themes.theme_of.items())
    )
    corpus = themes.write(folder / "c", sentences=200)
    with jobs_in_process():
        return clusterlab.run(
            corpus, folder / "p", models="none", vectors=attached, lexicon=lexicon
        )


def test_means_are_those_of_the_sound_runs(mixed):
    metrics = mixed.table("metrics").set_index(["model", "slice"])
    assert metrics["warnings"].str.contains("collapsed").sum() == 3
    assert metrics["dunn"].notna().all()
    for name, column, measure in (
        ("dunn_summary", "mean", "dunn"),
        ("balance_summary", "max_share", "max_share"),
    ):
        summary = mixed.table(name).set_index("model")
        expected = [metrics[measure]["good"].mean(), metrics[measure]["half", "1850s"], np.nan]
        assert summary[column].tolist() == pytest.approx(expected, nan_ok=True)
        assert summary[["slices", "left_out"]].to_numpy().tolist() == [[2, 0], [1, 1], [0, 2]]


def test_comparisons_are_those_of_the_sound_runs(mixed):
    pair = "model_a == 'good' and model_b == 'half'"
    sound, _ = mixed.table("jaccard").query(pair)["jaccard"]
    square = mixed.table("jaccard_matrix").set_index("model")
    assert square["good"]["half"] == sound
    assert np.isnan(square["good"]["bad"])
    assert square["warnings"].str.contains("collapsed").tolist() == [False, True, True]
    for name in ("jaccard_summary", "model_differences"):
        assert mixed.table(name).query(pair)[["slices", "left_out"]].eq(1).all(axis=None)


def test_panes_give_no_agreement_with_an_unsound_run(mixed):
    panes = [("1850s", model) for model in OFFSETS]
    _, sound, unsound = comparison(Results(ProjectFolder(mixed.path)), panes, "ABC")
    assert "Jaccard with A: 1.00" in sound.summary
    assert unsound.summary.startswith("No Jaccard with A")


def test_pairs_and_verdicts_rest_on_the_sound_runs(mixed):
    pairs = mixed.table("robust_pairs").groupby("slice")[["runs", "unsound_runs"]].max()
    assert pairs.to_numpy().tolist() == [[2, 1], [1, 2]]
    found = mixed.table("enrichment").groupby(["model", "slice"])["significant"].any()
    assert set(found[found].index) == {("good", "1850s"), ("good", "1860s"), ("half", "1850s")}


def test_untrained_seeds_give_no_stability(corpus, tmp_path, in_process):
    project = clusterlab.run(
        corpus, tmp_path, models="glove", epochs=1, learning_rate=0.001, repeats=2
    )
    stability = project.table("stability")
    assert stability["warnings"].str.contains("untrained").all()
    assert stability[["dunn_mean", "self_ari"]].isna().all(axis=None)
    assert stability["left_out"].tolist() == [2, 2]
    assert project.table("k_sweep")["dunn_high"].isna().all()
    *_, square = queries.summaries(Results(ProjectFolder(project.path)))[0].values()
    assert square.columns["glove"] == [""]
    assert project.table("findings")["left_out"].max() == 4
    assert (
        "4 of 4 clusterings (untrained)"
        in cli("run", corpus, "--out", tmp_path, "--settings", tmp_path).stdout
    )


def test_the_window_the_report_and_the_figures_say_how_many_are_left_out(mixed, tmp_path):
    results = Results(ProjectFolder(mixed.path))
    assert NOTE in queries.agreement_note(results)
    assert all(NOTE in grid.note for grid in queries.summaries(results)[0].values())
    assert mixed.export(tmp_path, "html")[0].read_text("utf-8").count(NOTE) >= 4
    for draw in (charts.by_slice, charts.by_size, charts.cluster_sizes, charts.between_models):
        figure = printed(results, chart(draw), "svg", 100, FigureOptions((40, 15)))
        assert "3 of 6 clusterings" in figure.caption
        assert draw is charts.between_models or "<!-- bad -->" not in figure.data.decode()
