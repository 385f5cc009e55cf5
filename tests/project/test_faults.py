import ctypes
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest
from made import QUICK, cli, command, stored, tables_in, wait_for

import clusterlab
from clusterlab.analyses.clusters.names import name_cluster
from clusterlab.analyses.clusters.stored import clustering_of
from clusterlab.jobs.executors import LocalPool
from clusterlab.jobs.job import Job
from clusterlab.jobs.store import Entry
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results


def alive(processes):
    return [p for p in processes if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]


def in_mid_run(corpus, out, *flags):
    # A shell makes its background jobs ignore Ctrl+C, and children would inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    run = psutil.Popen(
        command("run", corpus, "--out", out, *QUICK, *flags), stderr=subprocess.PIPE, text=True
    )
    signal.signal(signal.SIGINT, before)
    wait_for(lambda: stored(out))
    return run


@pytest.mark.parametrize("how", ["killed", pytest.param("interrupted", marks=pytest.mark.slow)])
def test_a_stopped_run_leaves_no_process_and_resumes(how, corpus, finished, tmp_path, in_process):
    if how == "interrupted" and sys.platform == "win32":
        pytest.skip("Wine has no console here to send Ctrl+C through")
    run = in_mid_run(corpus, out := tmp_path / "p")
    workers = run.children(recursive=True)
    run.kill() if how == "killed" else run.send_signal(signal.SIGINT)
    assert "Traceback" not in run.communicate()[1]
    wait_for(lambda: not alive(workers))
    kept = stored(out)
    assert 0 < len(kept) < 10
    assert not list(out.glob("results/*.csv"))
    clusterlab.run(corpus, out, epochs=12, dim=32)
    assert stored(out).items() >= kept.items()
    assert tables_in(out / "results") == tables_in(finished / "results")


@pytest.mark.slow
def test_a_run_killed_at_random_moments_ends_with_the_same_tables_and_names(
    corpus, project, finished
):
    results = Results(ProjectFolder(project))
    name_cluster(results, clustering_of(results, "1850s", "word2vec-sg"), 8, 0, "kept")
    lost = shutil.ignore_patterns("read", "tokens", "vectors", "tree", "cuts", "rows")
    project = shutil.copytree(project, project.with_name("partial"), ignore=lost)
    draw, quiet = random.Random(0), {"stderr": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
    for _ in range(6):
        run = psutil.Popen(command("run", corpus, "--out", project, *QUICK), **quiet)
        time.sleep(draw.uniform(0.3, 3))
        run.kill()
        run.wait()
        assert "kept" in (project / "annotations.json").read_text()
        assert clusterlab.open_project(project).settings.dim == 32
    cli("run", corpus, "--out", project, *QUICK)
    tables = tables_in(project / "results")
    assert tables["clusters.csv"].count(b",kept,") == 12
    tables["clusters.csv"] = tables["clusters.csv"].replace(b",kept,", b",,")
    tables["cluster_names.csv"] = tables["cluster_names.csv"].splitlines(True)[0]
    assert tables == tables_in(finished / "results")


@pytest.mark.slow
@pytest.mark.skipif(
    not sys.platform.startswith("linux"),
    reason="others, Wine too, lack Linux's limits on file size",
)
def test_a_full_disk_and_a_read_only_folder_lose_nothing(corpus, project, finished, tmp_path):
    import resource

    def full():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2_000, 2_000))

    def unprivileged():
        ctypes.CDLL(None).prctl(24, 1)  # root may then no longer write anywhere

    flags = "run", corpus, "--out", project, *QUICK
    assert "space" in cli(*flags, "--dim", "16", status=2, preexec_fn=full).stderr
    for path in (project, *project.rglob("*")):
        path.chmod(0o555)
    assert "Cannot write to" in cli(*flags, status=2, preexec_fn=unprivileged).stderr
    cli("export", project, "--to", tmp_path / "x", preexec_fn=unprivileged)
    for path in (project, *project.rglob("*")):
        path.chmod(0o755)
    assert (
        tables_in(tmp_path / "x")
        == tables_in(project / "results")
        == tables_in(finished / "results")
    )


def test_a_changed_or_removed_file_redoes_its_slice_and_clearing_keeps_the_results(
    corpus, project, tmp_path, in_process
):
    own, before = shutil.copytree(corpus, tmp_path / "c"), stored(project)
    rerun = partial(clusterlab.run, own, project, models="glove", epochs=12, dim=32)
    with (own / "1851_texta.conllu").open("a") as file:
        file.write("1\tmore\t_\tADJ\t_\t_\t0\troot\t_\t_\n")
    rerun()
    (own / "1861_textb.conllu").unlink()
    rerun()
    assert len(stored(project).items() - before.items()) == 2
    tables = tables_in(project / "results")
    assert "do not use" in cli("store", project).stdout
    assert "use all of it" in cli("store", project, "--clear").stdout
    assert len(kept := stored(project)) == 2
    cli("export", project, "--to", tmp_path / "x")
    rerun()
    assert (stored(project), tables_in(tmp_path / "x")) == (kept, tables)


def test_an_unexpected_error_gives_a_sentence_and_a_log(project, tmp_path):
    description = json.loads((project / "project.json").read_text())
    description["results"]["slices"][0]["facts"] = {}
    (project / "project.json").write_text(json.dumps(description))
    said = cli("export", project, "--to", tmp_path, "--format", "html", status=1).stderr
    assert len(said.splitlines()) == 1
    with open(said.split("Details are in ")[1].removesuffix(".\n"), encoding="utf-8") as log:
        assert "KeyError" in log.read()


@pytest.mark.slow
def test_a_killed_worker_fails_one_job_and_the_others_finish(corpus, finished, tmp_path):
    killed = []

    def kill(event):
        if event.kind == "running" and event.fraction > 0 and not killed:
            killed.extend(set(psutil.Process().children()) - others)
            killed[0].kill()

    others, options = set(psutil.Process().children()), {"epochs": 12, "dim": 32, "jobs": 1}
    project = clusterlab.run(corpus, tmp_path / "p", progress=kill, **options)
    assert not project.complete
    assert len(project.table("metrics")) == 9
    assert "stopped unexpectedly" in project.table("problems")["problem"].iloc[-1]
    assert clusterlab.run(corpus, tmp_path / "p", **options).complete
    assert tables_in(tmp_path / "p" / "results") == tables_in(finished / "results")


def test_damaged_files_are_noticed_and_made_again(corpus, project, finished, tmp_path, in_process):
    os.truncate(next(project.glob("store/tokens/*/ids.npy")), 500)
    path = next(project.glob("store/vectors/*/matrix.npy"))
    path.write_bytes(path.read_bytes()[:-4] + b"\1\1\1\1")
    assert (
        "damaged"
        in cli("export", project, "--to", tmp_path / "x", "--format", "vectors", status=2).stderr
    )
    assert cli("run", corpus, "--out", project, *QUICK).stderr.count("made again") == 2
    assert tables_in(project / "results") == tables_in(finished / "results")


def test_a_second_writer_a_newer_format_and_a_foreign_folder_are_refused(corpus, project, tmp_path):
    with ProjectFolder(project).writing():
        assert "in use" in cli("run", corpus, "--out", project, status=2).stderr
    (project / "project.json").write_text(json.dumps({"clusterlab_format": 99}))
    assert "format 99" in cli("run", corpus, "--out", project, status=2).stderr
    before = sorted(corpus.parent.iterdir())
    assert "not empty" in cli("run", corpus, "--out", corpus.parent, status=2).stderr
    assert sorted(corpus.parent.iterdir()) == before


def test_a_refused_run_leaves_the_results_as_they_were(corpus, project, finished, in_process):
    assert (
        "too few for 500 clusters"
        in cli("run", corpus, "--out", project, "--k", "500", status=2).stderr
    )
    assert tables_in(project / "results") == tables_in(finished / "results")
    assert clusterlab.open_project(project).settings.k == 8


def test_a_project_opens_without_its_corpus_and_holds_no_pickle(corpus, tmp_path, in_process):
    own = shutil.copytree(corpus, tmp_path / "c")
    clusterlab.run(own, tmp_path / "p", models="glove")
    shutil.rmtree(own)
    moved = (tmp_path / "p").rename(tmp_path / "elsewhere")
    cli("export", moved, "--to", tmp_path / "x")
    assert tables_in(tmp_path / "x") == tables_in(moved / "results")
    assert {path.suffix for path in (moved / "store").rglob("*") if path.is_file()} == {
        ".npy",
        ".json",
    }


def test_jobs_wait_for_memory(tmp_path):
    pool = LocalPool(tmp_path, 4, None, memory=3 << 30)
    large, small = (Job(Entry(f"a/{size}"), print, {}, memory=size) for size in (2 << 30, 0))
    assert pool.has_room(large)
    pool.start(large)
    assert (pool.has_room(large), pool.has_room(small)) == (False, True)
    pool.close()
