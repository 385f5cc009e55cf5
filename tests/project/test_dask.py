"""Real scheduler and worker processes, on loopback."""

import json
import os
import runpy
import shutil
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest
from made import ROOT, jobs_in_process, stored, tables_in, wait_for
from planted import TINY_MODEL

import clusterlab
from clusterlab.jobs import dask_cluster
from clusterlab.jobs.job import Job
from clusterlab.jobs.store import Entry
from clusterlab.pipeline import costs
from clusterlab.pipeline.model_speed import ModelSpeed
from clusterlab.text.taggers import stanza

distributed = pytest.importorskip("distributed")


@pytest.fixture
def cluster(tmp_path):
    """Starts a scheduler with so many workers, and gives its address and the processes."""
    note, started = tmp_path / "scheduler.json", []
    shared = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

    def launch(*arguments):
        whole = [sys.executable, "-m", "dask", *arguments, *shared, "--scheduler-file", note]
        started.append(psutil.Popen(whole, stderr=subprocess.DEVNULL))

    def start(workers, threads=1):
        launch("scheduler", "--port", "0")
        wait_for(lambda: note.exists() and note.read_text().strip().endswith("}"))
        for _ in range(workers):
            launch("worker", "--nthreads", str(threads), "--no-nanny")
        return json.loads(note.read_text())["address"], started

    yield start
    for process in started:
        if process.poll() is None:
            process.kill()
        process.wait()


def killing(process, project, heard):
    def listen(event):
        heard.append(event.message)
        if stored(project) and process.poll() is None:
            process.kill()
            process.wait()

    return listen


def test_the_tables_are_the_same_though_a_worker_is_killed(cluster, corpus, finished, tmp_path):
    address, (_, worker, _) = cluster(2)
    out = tmp_path / "p"
    listen = killing(worker, out, [])
    clusterlab.run(corpus, out, epochs=12, dim=32, scheduler=address, progress=listen)
    with distributed.Client(address) as client:
        (done,) = client.run(lambda dask_worker: dask_worker.state.executed_count).values()
    assert done >= 10  # of thirty jobs, by the worker that was left
    assert tables_in(out / "results") == tables_in(finished / "results")


@pytest.mark.slow
@pytest.mark.parametrize(("victim", "said"), [(0, "stopped answering"), (1, "last worker")])
def test_a_cluster_that_dies_is_named_and_waited_for(
    victim, said, cluster, corpus, tmp_path, monkeypatch
):
    monkeypatch.setattr(dask_cluster, "RECONNECT_SECONDS", 2)
    address, processes = cluster(1)
    out, heard = tmp_path / "p", []
    listen = killing(processes[victim], out, heard)
    with pytest.raises(clusterlab.ClusterLabError, match=f"{said}.*finished work is kept"):
        clusterlab.run(corpus, out, models="glove", repeats=9, scheduler=address, progress=listen)
    assert any(said in text and "up to 2 seconds" in text for text in heard)
    assert stored(out)


@pytest.mark.slow
@pytest.mark.parametrize(("victim", "said"), [(0, "stopped answering"), (1, "last worker")])
def test_a_cluster_that_dies_with_a_result_unfetched(
    victim, said, cluster, corpus, tmp_path, monkeypatch
):
    monkeypatch.setattr(dask_cluster, "RECONNECT_SECONDS", 2)
    address, processes = cluster(1)
    fetch = distributed.Future.result

    def too_late(future, timeout=None):
        if processes[victim].poll() is None:
            processes[victim].kill()
            processes[victim].wait()
        if not timeout:
            pytest.fail("it would wait for ever")
        return fetch(future, timeout)

    monkeypatch.setattr(distributed.Future, "result", too_late)
    with pytest.raises(clusterlab.ClusterLabError, match=said):
        clusterlab.run(corpus, tmp_path / "p", models="glove", scheduler=address)


@pytest.mark.slow
def test_a_worker_with_many_threads_does_one_job_at_a_time(cluster):
    """Side by side, jobs would draw from each other's seeds, as those of PyTorch do."""
    address, _ = cluster(1, threads=4)

    def draw(folder, progress, seed):
        os.environ["SEED_OF_THE_PROCESS"] = seed
        time.sleep(1)
        (folder / "drawn.txt").write_text(os.environ["SEED_OF_THE_PROCESS"])

    jobs = [Job(Entry(f"draw-{seed}"), draw, {"seed": seed}) for seed in "1234"]
    remotely = partial(dask_cluster._perform_remotely, inputs=[], version=clusterlab.__version__)
    with distributed.Client(address) as client:
        done = client.gather([client.submit(partial(remotely, job), pure=False) for job in jobs])
    assert [files["drawn.txt"] for files in done] == [b"1", b"2", b"3", b"4"]


@pytest.mark.slow
def test_further_analyses_and_tagging_give_the_same_tables(cluster, tmp_path):
    pytest.importorskip("captum")
    address, _ = cluster(1)
    study = runpy.run_path(str(ROOT / "tests" / "compatibility" / "small_study.py"))
    study["write_inputs"](tmp_path)
    texts, done = tmp_path / "texts", []
    steps = [
        (clusterlab.run, [texts], {"tagger": "builtin", "models": "glove", "k": 3, "dim": 4}),
        (clusterlab.associate, [], {"groups": ("he", "she")}),
        (clusterlab.events, [texts], {}),
        (
            clusterlab.attribute,
            [texts],
            {"label": "side", "model": TINY_MODEL, "folds": 2, "epochs": 1, "steps": 4},
        ),
    ]
    with distributed.Client(address) as client:
        for analysis, corpus, options in steps:
            with jobs_in_process():
                analysis(*corpus, tmp_path / "here", **options)
            analysis(*corpus, tmp_path / "there", scheduler=address, **options)
            done += client.run(lambda dask_worker: dask_worker.state.executed_count).values()
    assert done == sorted(set(done))
    assert tables_in(tmp_path / "there" / "results") == tables_in(tmp_path / "here" / "results")


@pytest.mark.slow
@pytest.mark.parametrize("there", [True, False])
def test_stanza_tags_on_workers_that_have_its_model(
    there, cluster, stanza_file, tmp_path, monkeypatch
):
    own, theirs = (tmp_path / name / "en" / "pos" for name in ("own", "theirs"))
    for folder in (own, theirs)[: 1 + there]:
        folder.mkdir(parents=True)
        shutil.copy(stanza_file, folder)
    # This computer's model is hidden until the cluster is found to lack one.
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path / "theirs"))
    address, _ = cluster(1)
    (tmp_path / "1851.txt").write_text("We met Tom in a grey town. " * 20)
    heard, choice = [], stanza.locate("en", str(tmp_path / "own"))
    monkeypatch.setattr(stanza, "locate", lambda *_: choice)
    monkeypatch.setattr(costs, "measured_speed", lambda _: ModelSpeed(1, 0.001))
    own.rename(own.with_name("hidden"))

    def listen(event):
        heard.append(event.message)
        if "No worker has" in event.message:
            own.with_name("hidden").rename(own)

    options = {"tagger": "stanza", "models": "none", "scheduler": address, "progress": listen}
    assert clusterlab.run(tmp_path / "1851.txt", tmp_path / "p", **options).complete
    assert any("No worker has" in text for text in heard) != there
