"""Real scheduler and worker processes, on loopback."""

import json
import subprocess
import sys

import psutil
import pytest
from made import stored, tables_in, wait_for

import clusterlab
from clusterlab.jobs import dask_cluster

distributed = pytest.importorskip("distributed")


@pytest.fixture
def cluster(tmp_path):
    """Starts a scheduler with so many workers, and gives its address and the processes."""
    note, started = tmp_path / "scheduler.json", []
    shared = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

    def launch(*arguments):
        whole = [sys.executable, "-m", "dask", *arguments, *shared, "--scheduler-file", note]
        started.append(psutil.Popen(whole, stderr=subprocess.DEVNULL))

    def start(workers):
        launch("scheduler", "--port", "0")
        wait_for(lambda: note.exists() and note.read_text().strip().endswith("}"))
        for _ in range(workers):
            launch("worker", "--nthreads", "1", "--no-nanny")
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


@pytest.mark.parametrize(("victim", "said"), [(0, "stopped answering"), (1, "last worker")])
def test_a_cluster_that_dies_is_named_and_waited_for(
    victim, said, cluster, corpus, tmp_path, monkeypatch
):
    monkeypatch.setattr(dask_cluster, "PATIENCE", 2)
    address, processes = cluster(1)
    out, heard = tmp_path / "p", []
    listen = killing(processes[victim], out, heard)
    with pytest.raises(clusterlab.ClusterLabError, match=f"{said}.*finished work is kept"):
        clusterlab.run(corpus, out, epochs=12, dim=32, scheduler=address, progress=listen)
    assert any(said in text and "up to 2 seconds" in text for text in heard)
    assert stored(out)
