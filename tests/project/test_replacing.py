"""An export replaces only its own project's files, and a run replaces no edited table."""

import json
import shutil

import pytest
from made import Themes, jobs_in_process, tables_in

import clusterlab
from clusterlab.actions import saving
from clusterlab.corpus.exported import MANIFEST

pytestmark = pytest.mark.usefixtures("in_process")
SMALL = {"models": "ppmi-svd", "dim": 8}


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    return Themes().write(tmp_path_factory.mktemp("texts"), years=[1851], sentences=150)


@pytest.fixture
def first(texts, tmp_path):
    with jobs_in_process():
        return clusterlab.run(texts, tmp_path / "first", **SMALL)


def everything_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("format", ["csv", "xlsx", "html", "vectors"])
def test_another_project_is_refused(format, texts, first, tmp_path):
    first.export(out := tmp_path / "out", format)
    before = everything_in(out)
    second = clusterlab.run(texts, tmp_path / "second", models="ppmi-svd", dim=6)
    with pytest.raises(clusterlab.ClusterLabError, match="from another project"):
        second.export(out, format)
    assert everything_in(out) == before


def test_a_copy_is_another_project_and_a_moved_one_is_the_same(texts, first, tmp_path):
    first.export(out := tmp_path / "out")
    clusterlab.open_project(copy := shutil.copytree(first.path, tmp_path / "copy")).export(out)
    clusterlab.run(texts, copy, k=3, **SMALL)
    moved = clusterlab.run(texts, shutil.move(first.path, tmp_path / "moved"), k=4, **SMALL)
    with pytest.raises(clusterlab.ClusterLabError, match="from another project"):
        clusterlab.open_project(copy).export(out)
    moved.export(out)
    assert tables_in(out) == tables_in(moved.path / "results")
    assert not list(out.glob("earlier*"))


def test_an_export_that_names_no_project_is_set_aside(texts, first, tmp_path):
    """The first releases listed an export's files under its format alone."""
    first.export(out := tmp_path / "out")
    before, listed = tables_in(out), json.loads((out / MANIFEST).read_text())
    (out / MANIFEST).write_text(json.dumps({k.split()[0]: files for k, files in listed.items()}))
    second = clusterlab.run(texts, tmp_path / "second", k=3, **SMALL)
    with pytest.warns(UserWarning, match="earlier 1"):
        second.export(out)
    assert tables_in(out) == tables_in(second.path / "results")
    assert tables_in(out) | tables_in(out / "earlier 1") == before


def test_a_run_keeps_the_edited_tables_and_no_others(texts, first):
    results, events = first.path / "results", []
    (results / "metrics.csv").write_text("my notes")
    clusterlab.run(texts, first.path, k=3, progress=events.append, **SMALL)
    assert "earlier 1: metrics.csv" in str(events)
    clusterlab.run(texts, first.path, k=4, **SMALL)
    (results / "clusters.csv").write_text("my names")
    assert "earlier 2" in saving.rewrite_tables(str(first.path), ["clusters"])
    (results / "k_sweep.csv").write_text("of a table that the next run lacks")
    clusterlab.run(texts, first.path, models=())
    kept = {p.relative_to(results).as_posix(): p.read_text() for p in results.glob("*/*")}
    assert kept == {
        "earlier 1/metrics.csv": "my notes",
        "earlier 2/clusters.csv": "my names",
        "earlier 3/k_sweep.csv": "of a table that the next run lacks",
    }


def test_a_project_that_noted_no_hashes_loses_no_table(texts, first):
    for hidden in first.path.glob(".*.json"):
        hidden.unlink()
    (first.path / "results" / "metrics.csv").write_text("my notes")
    clusterlab.run(texts, first.path, **SMALL)
    assert [path.read_text() for path in first.path.glob("results/*/*")] == ["my notes"]
