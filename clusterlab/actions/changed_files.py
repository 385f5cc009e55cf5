"""Which of the files that an analysis read have changed since. This reads them all."""

import os
from pathlib import Path

from clusterlab.analyses.registry import ANALYSES
from clusterlab.corpus.sample import SAMPLE
from clusterlab.corpus.sources import printable
from clusterlab.pipeline.inputs import (
    NEARBY,
    corpus_hashes,
    edited_since,
    settings_file_hashes,
)
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.options import BaseSettings
from clusterlab.project.record import Inputs
from clusterlab.project.results import Results


def changed_files(results: Results, corpus: str = "") -> dict[str, list[str]]:
    """For each analysis by name, phrases for its input files that have changed since it was run.

    `corpus` is the corpus's present path, if it has moved.
    """
    changed = {}
    for analysis in ANALYSES:
        if outcome := analysis.outcome_in(results.record):
            inputs = outcome.made_from(results.record)
            edited = edited_since(inputs.files)
            changed[analysis.name] = [f"the file {printable(Path(path).name)}" for path in edited]
            changed[analysis.name] += _corpus_changes(inputs, corpus or inputs.corpus)
    return changed


def changed_files_of(project: str, corpus: str) -> dict[str, list[str]]:
    """For each analysis of a project's latest run, phrases for its input files that have changed."""
    return changed_files(Results.latest(ProjectFolder(project)), corpus)


def _corpus_changes(inputs: Inputs, corpus: str) -> list[str]:
    """A phrase for what changed in a corpus or the tables beside it. A missing one has not."""
    if not (inputs.reading and (corpus == SAMPLE or os.path.exists(corpus))):
        return []
    if corpus_hashes(corpus, inputs.reading.metadata) != inputs.corpus_hashes:
        return ["the corpus's files"]
    then = inputs.files.get(NEARBY)
    now = settings_file_hashes(BaseSettings(), corpus, inputs.reading).get(NEARBY) if then else None
    return [NEARBY] if now != then else []
