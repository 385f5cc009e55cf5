"""No result comes from input that is no longer, or never was, what the user has."""

import json
import shutil

import pytest
from made import QUICK, cli, read, rows, said, tables_in

import clusterlab
from clusterlab.jobs.executors import LocalPool
from clusterlab.jobs.scratch import scratch_scheduler
from clusterlab.pipeline.reading import scan
from clusterlab.pipeline.word_counts import word_counts
from clusterlab.progress import ignore
from clusterlab.project.choices import Choices

pytestmark = pytest.mark.usefixtures("in_process")
GLOVE = ("--models", "glove", *QUICK)
TEXT = "The king rode out. " * 60_000


def words_read(corpus, store, listener=ignore):
    settings = clusterlab.Settings().resolved()
    store.mkdir(exist_ok=True)
    with scratch_scheduler(listener, store) as scheduler:
        catalogue = scan(str(corpus), settings, scheduler).arranged(settings, Choices())
        counts = word_counts(catalogue, settings, Choices(), scheduler)
        return {word: count for _, word, count in counts}, said(catalogue)


def test_a_large_file_with_a_numeric_suffix_is_read_again_after_an_edit(tmp_path):
    (corpus := tmp_path / "1850s").mkdir()
    (corpus / "times.001").write_text(TEXT)
    assert words_read(corpus, tmp_path / "store")[0]["king"] == 60_000
    (corpus / "times.001").write_text(TEXT.replace("king", "duke"))
    assert words_read(corpus, tmp_path / "store")[0].keys() == {"the", "duke", "rode", "out"}


@pytest.mark.parametrize("fate", ["half saved", "gone"])
def test_a_file_that_changes_between_its_hash_and_its_reading(fate, tmp_path, monkeypatch):
    (corpus := tmp_path / "texts").mkdir()
    (corpus / "1852_other.txt").write_text("A duke.")
    (path := corpus / "1851_times.txt").write_text(TEXT)
    start = LocalPool.start

    def meddle(pool, job):
        monkeypatch.setattr(LocalPool, "start", start)
        path.unlink() if fate == "gone" else path.write_text(TEXT[:19])
        start(pool, job)

    monkeypatch.setattr(LocalPool, "start", meddle)
    words, notes = words_read(corpus, tmp_path / "store")
    assert words["duke"] == 1
    assert ("1851_times.txt: Skipped. It vanished" in notes) == (fate == "gone")
    path.write_text(TEXT)
    assert words_read(corpus, tmp_path / "store")[0]["king"] == 60_000


def test_exports_inside_the_corpus_are_not_read_back(corpus, tmp_path):
    own, out = shutil.copytree(corpus, tmp_path / "c"), tmp_path / "p"
    project = clusterlab.run(own, out, models="glove", epochs=2)
    for format in ("xlsx", "csv", "vectors", "html"):
        project.export(own / "exported", format)
    (own / "metadata.csv").write_text("file,year\n1851_texta,1869\n")
    found = clusterlab.load_corpus(own)
    assert len(found.documents) == 6
    assert dict(found.documents[["document", "year"]].values)["1851_texta"] == 1869
    assert "ClusterLab exported" in " ".join(found.problems["problem"])


def test_tables_that_disagree_on_a_date_are_reported(tmp_path):
    (tmp_path / "moby.txt").write_text("Call me Ishmael.")
    (tmp_path / "a.csv").write_text("file,year\nmoby,1851\n")
    (tmp_path / "b.csv").write_text("file,year\nmoby,1891\n")
    notes = said(read(tmp_path)[0])
    assert all(part in notes for part in ("disagree", "1851", "a.csv", "1891", "b.csv"))


def test_settings_typed_into_the_project_are_for_the_next_run(corpus, project, finished, tmp_path):
    description = json.loads((project / "project.json").read_text())
    description["settings"]["k"] = 5
    (project / "project.json").write_text(json.dumps(description))
    assert "was edited" in cli("export", project, "--to", tmp_path / "x").stderr
    assert tables_in(tmp_path / "x") == tables_in(finished / "results")

    (project / "annotations.json").write_text('{"excluded_documents": "1851_texta.conllu"}')
    cli("run", corpus, "--out", project, "--settings", project, "--models", "glove")
    assert {row["k"] for row in rows(project / "results" / "metrics.csv")} == {"5"}
    saved = json.loads((project / "annotations.json").read_text())
    assert saved["excluded_documents"] == ["1851_texta.conllu"]
