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
    named_paths,
    other_hashes,
)
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.options import BaseSettings
from clusterlab.project.record import Inputs
from clusterlab.project.results import Results
from clusterlab.project.settings import Settings


def changed_files(results: Results, corpus: str = "") -> dict[str, list[str]]:
    """For each analysis, what to call those files. `corpus` is where the corpus is now."""
    changed = {}
    for analysis in ANALYSES:
        if outcome := analysis.outcome_in(results.record):
            inputs = outcome.made_from(results.record)
            since = inputs.time or os.path.getmtime(results.folder.path / "project.json")
            changed[analysis.name] = _named(inputs, since) + _corpus(
                inputs, corpus or inputs.corpus
            )
    return changed


def changed_files_of(project: str, corpus: str) -> dict[str, list[str]]:
    """The same for the latest run of a project."""
    return changed_files(Results.latest(ProjectFolder(project)), corpus)


def _named(inputs: Inputs, since: float) -> list[str]:
    if inputs.files is None:
        paths = named_paths(inputs.settings) + named_paths(inputs.reading or Settings())
        edited = [str(p) for p in paths if p.is_file() and p.stat().st_mtime > since]
    else:
        edited = edited_since(inputs.files)
    return [f"the file {printable(Path(path).name)}" for path in dict.fromkeys(edited)]


def _corpus(inputs: Inputs, corpus: str) -> list[str]:
    """Results need no corpus, so one that is not there has not changed."""
    if not (inputs.reading and (corpus == SAMPLE or os.path.exists(corpus))):
        return []
    if corpus_hashes(corpus, inputs.reading.metadata) != inputs.corpus_hashes:
        return ["the corpus's files"]
    then = (inputs.files or {}).get(NEARBY)
    now = other_hashes(BaseSettings(), corpus, inputs.reading).get(NEARBY) if then else None
    return [NEARBY] if now != then else []
