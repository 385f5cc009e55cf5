"""Workers are kept between jobs, so that each imports a library only once."""

import os
from contextlib import closing

from clusterlab.jobs.executors import LocalPool
from clusterlab.jobs.job import Job
from clusterlab.jobs.scheduler import Scheduler
from clusterlab.jobs.store import Entry, Store


def write_process_id(folder, progress):
    (folder / "pid.json").write_text(str(os.getpid()))


def test_one_worker_serves_stage_after_stage(tmp_path):
    jobs = [Job(Entry.of("pid", stage), write_process_id, {}) for stage in range(3)]
    with closing(LocalPool(tmp_path, 2, None)) as pool:
        scheduler = Scheduler(Store(tmp_path), pool, lambda _: None)
        folders = [scheduler.finish("Stage", [job])[0] for job in jobs]
    assert len({(folder / "pid.json").read_text() for folder in folders}) == 1
