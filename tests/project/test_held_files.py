"""Other programs hold files. On Windows, that forbids replacing or deleting them."""

import mmap
import shutil
import sys
import threading

import pytest
from made import Themes, cli, rows, stored, tables_in

from clusterlab.jobs.store import Entry, Store
from clusterlab.project.folder import ProjectFolder

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="only Windows forbids this")

SMALL = ("--models", "word2vec-cbow", "--epochs", "2", "--dim", "16")


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("held")
    corpus = Themes().write(folder / "téxts", years=[1851], sentences=100)
    cli("run", corpus, "--out", folder / "p", *SMALL)
    return corpus, folder / "p"


def test_a_table_open_in_excel_is_named_and_costs_nothing_else(small, tmp_path):
    corpus, project = small[0], shutil.copytree(small[1], tmp_path / "p")
    before, metrics = tables_in(project / "results"), project / "results" / "metrics.csv"
    with metrics.open():
        said = cli("run", corpus, "--out", project, *SMALL, "--k", "3").stderr
    after = tables_in(project / "results")
    assert f"{metrics} is open in another program" in " ".join(said.split())
    assert (after.keys(), after["metrics.csv"]) == (before.keys(), before["metrics.csv"])
    assert {row["cluster"] for row in rows(project / "results" / "clusters.csv")} == set("123")


def test_a_record_that_is_held_for_a_moment_is_waited_for(small, tmp_path):
    folder = ProjectFolder(shutil.copytree(small[1], tmp_path / "p"))
    record = folder.read()
    record.corpus = "elsewhere"
    threading.Timer(1, (folder.path / "project.json").open().close).start()
    folder.write(record)
    assert folder.read().corpus == "elsewhere"


def test_an_entry_that_a_scanner_holds_is_waited_for(tmp_path):
    store, entry = Store(tmp_path), Entry("kind/name")

    def write(folder):
        (folder / "a.json").write_text("1")
        threading.Timer(1, (folder / "a.json").open().close).start()

    for _ in range(2):
        store.make(entry, write)
    assert store.has(entry)


def test_clearing_leaves_a_mapped_entry_whole(small, tmp_path):
    project = shutil.copytree(small[1], tmp_path / "p")
    used = next(project.glob("store/vectors/*"))
    held = shutil.copytree(used, used.with_name("held"))
    shutil.copytree(used, used.with_name("free"))
    with (
        (held / "matrix.npy").open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ),
    ):
        assert "Another program holds" in cli("store", project, "--clear").stdout
    assert set(stored(project)) == {used.name, "held"}
    assert Store(project / "store").has(Entry("vectors/held"))
