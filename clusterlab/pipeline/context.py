"""What the jobs of one run have to work with."""

from dataclasses import dataclass

from clusterlab.jobs.scheduler import Scheduler
from clusterlab.pipeline.catalogue import CorpusSource
from clusterlab.progress import Listener
from clusterlab.project.folder import ProjectFolder


@dataclass(frozen=True)
class RunContext:
    """The project, the corpus, the scheduler of the jobs, and the listener for their progress."""

    folder: ProjectFolder
    source: CorpusSource
    scheduler: Scheduler
    notify: Listener
    cores: int
