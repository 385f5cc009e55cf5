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
from clusterlab.project.options import Described
from clusterlab.project.record import Basis
from clusterlab.project.results import Results
from clusterlab.project.settings import Settings


def changed_files(results: Results, corpus: str = "") -> dict[str, list[str]]:
    """For each analysis, what to call those files. `corpus` is where the corpus is now."""
    changed = {}
    for analysis in ANALYSES:
        if outcome := results.find(analysis.outcome):
            basis = outcome.basis(results.record)
            since = basis.time or os.path.getmtime(results.folder.path / "project.json")
            changed[analysis.name] = _named(basis, since) + _corpus(basis, corpus or basis.corpus)
    return changed


def changed_files_of(project: str, corpus: str) -> dict[str, list[str]]:
    """The same for the latest run of a project."""
    return changed_files(Results.latest(ProjectFolder(project)), corpus)


def _named(basis: Basis, since: float) -> list[str]:
    if basis.files is None:
        paths = named_paths(basis.settings) + named_paths(basis.reading or Settings())
        edited = [str(p) for p in paths if p.is_file() and p.stat().st_mtime > since]
    else:
        edited = edited_since(basis.files)
    return [f"the file {printable(Path(path).name)}" for path in dict.fromkeys(edited)]


def _corpus(basis: Basis, corpus: str) -> list[str]:
    """Results need no corpus, so one that is not there has not changed."""
    if not (basis.reading and (corpus == SAMPLE or os.path.exists(corpus))):
        return []
    if corpus_hashes(corpus, basis.reading.metadata) != basis.inputs:
        return ["the corpus's files"]
    then = (basis.files or {}).get(NEARBY)
    now = other_hashes(Described(), corpus, basis.reading).get(NEARBY) if then else None
    return [NEARBY] if now != then else []
