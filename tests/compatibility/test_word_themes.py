"""A project of format 1 keeps the tables of its word themes, which nothing can make again."""

import json
import shutil
import tarfile
from hashlib import sha256
from pathlib import Path

import pytest
from compatibility.small_study import write_inputs
from made import Themes, cli, conllu, rows

import clusterlab
from clusterlab.actions import opened
from clusterlab.actions.result_files import back_up_edited
from clusterlab.project.folder import ProjectFolder

pytestmark = pytest.mark.usefixtures("in_process")
FILES = ("themes.csv", "theme_words.csv", "theme_trends.csv")


@pytest.fixture
def old(tmp_path):
    with tarfile.open(Path(__file__).with_name("format-1-themes.tar.xz")) as packed:
        packed.extractall(tmp_path, filter="data")
    return tmp_path / "project"


def tables(folder):
    return {name: (folder / name).read_bytes() for name in FILES}


def exported(project):
    folder = project.with_name("exported")
    clusterlab.open_project(project).export(folder)
    return tables(folder)


def test_the_tables_are_listed_typed_and_exported_as_they_were_written(old):
    path = old / "results" / "themes.csv"
    path.write_bytes(path.read_bytes().replace(b",men,", b",'=men,").replace(b",women,", b",'tis,"))
    assert exported(old) == tables(old / "results")
    project = clusterlab.open_project(old)
    assert {f"{name}.csv" for name in project.table_names if "theme" in name} == set(FILES)
    themes = project.table("themes")
    assert themes["label"].tolist()[:2] == ["=men", "'tis"]
    assert themes["core_words"].tolist()[:2] == [0, 4] and themes["stability"][1] == 0.7611
    assert themes["models_agreeing"].dtype == "Int64" and themes["note"][1] == ""
    assert opened.outline(str(old)).tables["theme_words"] == ("The words of each theme", True)
    shown = opened.table(opened.results_of(str(old)), "theme_words", slice="1850s")
    assert set(shown.columns["slice"]) == {"1850s"} and not shown.meanings
    for ask in (project.themes, lambda: project.search("john", "theme=women")):
        with pytest.raises(clusterlab.ClusterLabError, match=r"word themes.*Tables.*Run"):
            ask()


@pytest.mark.parametrize("contents", [None, b"", b"\xff\xfe", b"slice;theme\r\nall;1\r\n"])
def test_a_table_that_cannot_be_read_is_named_and_the_rest_are_exported(old, contents):
    path = old / "results" / "theme_words.csv"
    path.unlink() if contents is None else path.write_bytes(contents)
    said = cli("export", old, "--to", old.with_name("now")).stderr
    assert "theme_words is left out" in said
    assert {one.name for one in old.parent.glob("now/theme*")} == set(FILES) - {path.name}
    assert path.name in [row["file"] for row in rows(old.with_name("now") / "problems.csv")]
    with pytest.raises(clusterlab.ClusterLabError, match="cannot be made again"):
        clusterlab.open_project(old).table("theme_words")


def test_other_analyses_and_clearing_the_store_lose_nothing(old):
    before, entries = tables(old / "results"), set(old.glob("store/theme*/*"))
    write_inputs(old.parent)
    clusterlab.associate(old, groups=["he", "she"], min_count=1)
    clusterlab.events(old.with_name("texts"), old)
    cli("store", old, "--clear")
    assert json.loads((old / "project.json").read_text())["clusterlab_format"] == 2
    assert tables(old / "results") == before == exported(old)
    assert set(old.glob("store/theme*/*")) == entries != set()
    assert not (old / "results" / "theme_passages.csv").exists()


def test_a_stopped_run_does_not_show_the_finished_runs_tables_as_its_own(old):
    shutil.copy(old / "project.json", old / "unfinished.json")
    assert "themes" not in opened.outline(str(old)).tables
    assert exported(old) == tables(old / "results")


def test_a_run_keeps_the_old_tables_and_teaches_the_old_seeds(old):
    before = tables(old / "results")
    # A project that was made in place knows its tables to be unedited.
    written = sorted(old.glob("results/*.csv"))
    back_up_edited(ProjectFolder(old), [], written)
    assert sha256(before["themes.csv"]).hexdigest()[:8] in (old / ".results.json").read_text()
    (corpus := old.with_name("subjects")).mkdir()
    made = Themes()
    for number in range(24):
        names = (("john", "tom"), ("mary", "ann"), ("rex", "fido"))[number % 3]
        words = [*made.themes[number % 3], *((name, "PROPN") for name in names)]
        sentences = [made.random.choices(words, k=10) for _ in range(30)]
        (corpus / f"1851_d{number}.conllu").write_text(conllu(sentences))
    project = clusterlab.run(corpus, old, models="none", join_names=False)
    assert tables(old / "results" / "earlier 1") == before
    assert {path.name for path in old.glob("results/earlier*/*")} == set(FILES)
    assert {"men", "women"} <= {row["label"] for row in rows(old / "results" / "themes.csv")}
    assert "theme_passages" in project.table_names
    assert "word themes" not in " ".join(project.table("problems")["problem"])
