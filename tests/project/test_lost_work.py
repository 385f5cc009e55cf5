"""Finished results, corrections and the user's own files outlive whatever happens next."""

import random
import subprocess
import time

import psutil
import pytest
from made import QUICK, cli, command, conllu, rows, tables_in, wait_for

import clusterlab
from clusterlab.analyses.clusters.names import name_cluster
from clusterlab.analyses.clusters.stored import clustering_of
from clusterlab.project.choices import Choices
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@pytest.mark.slow
def test_a_killed_second_run_leaves_the_first_whole(corpus, project, finished, tmp_path):
    run = psutil.Popen(command("run", corpus, "--out", project, "--dim", "16"), **QUIET)
    wait_for(lambda: len(ProjectFolder(project).latest().results.row_entries()) == 1)
    run.kill()
    run.wait()
    first = tables_in(finished / "results")
    assert tables_in(project / "results") == first
    cli("store", project, "--clear")
    assert "unfinished" in cli("export", project, "--to", tmp_path / "x").stderr
    assert tables_in(tmp_path / "x") == first

    assert "cover 1 of 2" in cli("export", project, "--to", tmp_path / "y", "--unfinished").stderr
    assert len(rows(tmp_path / "y" / "metrics.csv")) == 5
    cli("revert", project)
    cli("store", project, "--clear")
    back = clusterlab.open_project(project, unfinished=True)
    assert (back.complete, back.vectors("1860s", "glove").vector_size) == (True, 32)
    assert "nothing to go back to" in cli("revert", project, status=2).stderr


def test_an_export_replaces_an_export_and_nothing_else(finished, tmp_path, in_process):
    (own := tmp_path / "documents.csv").write_text("my,own\n")
    assert str(own) in cli("export", finished, "--to", tmp_path, status=2).stderr
    assert (list(tmp_path.iterdir()), own.read_text()) == ([own], "my,own\n")
    own.unlink()
    for _ in range(2):
        assert "Warning" not in cli("export", finished, "--to", tmp_path).stderr
    own.write_text("edited by me\n")
    assert "earlier 1" in cli("export", finished, "--to", tmp_path).stderr
    assert (tmp_path / "earlier 1" / "documents.csv").read_text() == "edited by me\n"


def test_a_name_that_lost_its_cluster_is_listed(corpus, project, in_process):
    results = Results(ProjectFolder(project))
    name_cluster(results, clustering_of(results, "1850s", "glove"), 8, 0, "the sea")
    assert "“the sea”" in cli("run", corpus, "--out", project, *QUICK, "--k", "2").stderr.replace(
        "\n", " "
    )
    (name,) = rows(project / "results" / "cluster_names.csv")
    assert (name["name"], name["cluster"], len(name["words"].split())) == ("the sea", "", 12)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0])
def test_a_random_history_loses_nothing_and_mixes_nothing(seed, themes, tmp_path):
    corpus, out = themes.write(tmp_path / "c", sentences=60), tmp_path / "p"
    draw, excluded = random.Random(seed), set()
    spare = [word for word, tag in themes.themes[0] + themes.themes[1] if tag != "NOUN"]
    clusterlab.run(corpus, out, models="glove", epochs=2)
    exported = tables_in(out / "results")

    def start():
        (listed := tmp_path / "words.txt").write_text(word := spare.pop())
        settings = "--k", draw.randint(2, 9), "--epochs", draw.randint(3, 40), "--models", "glove"
        arguments = command("run", corpus, "--out", out, "--exclude-words", listed, *settings)
        run = psutil.Popen(arguments, **QUIET)
        wait_for(lambda: word in ProjectFolder(out).corrections().words)
        excluded.add(word)
        return run

    def correct():
        excluded.add(word := spare.pop())
        ProjectFolder(out).update_corrections(
            lambda a: a.with_choices(a.merged_with(Choices(words={word: "exclude"})))
        )

    steps = ["run", "kill", "kill", "edit", "clear"] * 3
    draw.shuffle(steps)
    for step in steps:
        before = clusterlab.open_project(out).settings
        if step in ("run", "kill"):
            run = start()
            correct()
            if step == "kill":
                time.sleep(draw.uniform(0, 2.5))
                run.kill()
            assert run.wait() == 0 or step == "kill"
        elif step == "edit":
            with draw.choice(sorted(corpus.iterdir())).open("a") as file:
                file.write(conllu([themes.sentence()]))
        else:
            ProjectFolder(out).clear_unused()

        project = clusterlab.open_project(out)
        project.export(tmp_path / "x")
        now = tables_in(tmp_path / "x")
        assert project.complete
        assert set(ProjectFolder(out).corrections().words) == excluded
        assert now == exported or (step in ("run", "kill") and project.settings != before)
        assert all(now[path.name] == path.read_bytes() for path in out.glob("results/*.csv"))
        assert set(project.table("metrics")["k"]) == {project.settings.k}
        assert project.table("clusters")["cluster"].max() == project.settings.k
        assert set(project.table("metrics")["epochs"]) == {project.settings.epochs}
        exported = now
