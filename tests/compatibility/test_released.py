"""What was released keeps working. Add to `released.json` and the archives; never take away.

These tests use only the public surface, as a user's program would.
"""

import json
import os
import re
import tarfile
from pathlib import Path

import pytest
from made import cli, rows

import clusterlab

HERE = Path(__file__).parent
RELEASED = json.loads((HERE / "released.json").read_text())
MEANS = ("dunn_summary", "balance_summary", "jaccard_summary", "jaccard_matrix")
"""Earlier releases took unsound runs into these, and the archives' runs are all unsound."""


def unpacked(archive, folder):
    with tarfile.open(HERE / archive) as packed:
        packed.extractall(folder, filter="data")
    return clusterlab.open_project(folder / "project")


def test_names_and_settings():
    assert all(getattr(clusterlab, name) for name in RELEASED["names"].split())
    assert set(RELEASED["settings"].split()) <= set(vars(clusterlab.Settings()))


@pytest.mark.parametrize(
    ("function", "analysis"),
    [("associate", "associations"), ("events", "events"), ("attribute", "attribution")],
)
def test_keywords(function, analysis, tmp_path):
    places = [tmp_path] if function == "associate" else [tmp_path, tmp_path / "out"]
    # An unknown keyword is refused with a list of those that there are.
    with pytest.raises(clusterlab.ClusterLabError, match="no setting nonesuch") as refusal:
        getattr(clusterlab, function)(*places, nonesuch=1)
    known = re.findall(r"\w+", str(refusal.value).split("See:")[1])
    assert set(RELEASED["keywords"][analysis].split()) <= set(known)


def test_columns(tmp_path, corpus, themes):
    stored = unpacked("format-1.tar.xz", tmp_path)
    (lexicon := tmp_path / "lexicon.csv").write_text(
        "".join(f"{word},theme {theme}\n" for word, theme in themes.theme_of.items())
    )
    new = clusterlab.run(corpus, tmp_path / "new", lexicon=lexicon, models="glove", epochs=2)
    for name, columns in RELEASED["columns"].items():
        project = stored if name in stored.table_names else new
        assert set(columns.split()) <= set(project.table(name).columns), name


@pytest.mark.slow
def test_the_columns_of_search_describe_and_contrast(tmp_path):
    project = unpacked("format-1.tar.xz", tmp_path)
    answers = {
        "search": project.search("his", within="1850s"),
        "describe": project.describe("john", within=["1850s"], by="slice"),
        "contrast": project.contrast(a="1850s", b="1860s", words=["his"]),
    }
    for name, columns in RELEASED["answers"].items():
        assert set(columns.split()) <= set(answers[name].columns), name


def test_the_means_of_an_old_project_leave_out_its_untrained_runs(tmp_path):
    project = unpacked("format-1.tar.xz", tmp_path)
    summary = project.table("dunn_summary")
    assert summary["mean"].isna().all()
    assert summary[["slices", "left_out"]].to_numpy().tolist() == [[0, 2], [0, 2]]
    page = project.export(tmp_path / "now", "html")[0].read_text("utf-8")
    assert "Left out as unsound: 4 of 4 clusterings (untrained)" in page
    assert "Run the associations again" in page
    assert "made these intervals too narrow" in page


def test_a_retired_table_is_listed_only_where_it_is_stored(tmp_path, corpus, in_process):
    old = unpacked("format-1.tar.xz", tmp_path)
    assert "word_change" in old.table_names
    assert "word_change.csv" in [path.name for path in old.export(tmp_path / "now")]
    new = clusterlab.run(corpus, tmp_path / "new", models="glove", epochs=2, control=True)
    assert "control_metrics" in new.table_names
    assert "word_change" not in new.table_names
    assert not list(new.path.rglob("word_change.*"))
    with pytest.raises(clusterlab.ClusterLabError, match="no longer makes"):
        new.table("word_change")


@pytest.mark.slow
def test_a_project_made_before_names_were_joined_keeps_them_apart(tmp_path):
    stored = unpacked("format-1.tar.xz", tmp_path)
    assert not stored.settings.join_names
    (texts := tmp_path / "texts").mkdir()
    (texts / "1851_a.txt").write_text("We sailed to New York. " * 5)
    for out, joined in ((stored.path, False), (tmp_path / "new", True)):
        project = clusterlab.run(texts, out, models="none", tagger="builtin", jobs=1)
        assert ("new_york" in set(project.table("words")["word"])) == joined


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_flags(command):
    offered = re.findall(r"--[\w-]+", cli(command, "--help").stdout)
    assert set(RELEASED["flags"][command].split()) <= set(offered)


def tables_as_released(project, folder):
    """Check an export against the tables that the release itself wrote, and return their names."""
    project.export(folder)
    tables = [path for path in project.path.glob("results/*.csv") if path.stem not in MEANS]
    for table in tables:
        exported = [row for row in rows(folder / table.name) if row.get("file") != "Themes"]
        for then, now in zip(rows(table), exported, strict=True):
            for column, value in then.items():
                assert now[column] == value or float(now[column]) == pytest.approx(float(value))
    return {table.stem for table in tables}


def test_a_project_with_themes_seed_words_and_a_control_opens_whole(tmp_path):
    project = unpacked("format-1-themes.tar.xz", tmp_path)
    names = tables_as_released(project, tmp_path / "now")
    assert {"themes", "theme_words", "theme_trends", "control_metrics", "repeats"} <= names
    words = project.table("theme_words")
    assert set(words[words["seeded"]]["word"]) == {"john", "tom", "mary", "ann"}
    assert {"men", "women"} <= set(project.table("themes")["label"])
    page = project.export(tmp_path / "now", "html")[0].read_text("utf-8")
    assert "women" in page and "earlier ClusterLab" not in page and "out of date" not in page
    assert "has word themes" in page
    assert len(project.search("john")) > 0
    assert project.vectors("1850s", "glove", repeat=1).vector_size == 4


def test_opening_and_searching_an_old_project_write_nothing_to_it(tmp_path):
    with tarfile.open(HERE / "format-1.tar.xz") as packed:
        packed.extractall(tmp_path, filter="data")

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    before = contents()
    assert len(clusterlab.open_project(tmp_path / "project").search("his")) > 0
    assert contents() == before


def test_an_old_project_keeps_its_k_and_notices_an_edited_file(tmp_path):
    record = unpacked("format-1.tar.xz", tmp_path).path / "project.json"
    (lexicon := tmp_path / "lexicon.csv").write_text("brave,virtue")
    stored = json.loads(record.read_text())
    stored["settings"] |= {"k": 5, "lexicon": str(lexicon)}
    record.write_text(json.dumps(stored))
    assert clusterlab.open_project(record).settings.k == 3
    for seconds_later, noticed in ((-60, False), (60, True)):
        os.utime(lexicon, (0, record.stat().st_mtime + seconds_later))
        said = cli("export", record.parent, "--to", tmp_path / "now").stderr
        assert ("the file lexicon.csv" in said) == noticed


def test_a_project_of_the_first_release_opens_whole(tmp_path):
    project = unpacked("format-1.tar.xz", tmp_path)
    assert len(tables_as_released(project, tmp_path / "now")) > 26
    assert "first" in set(project.table("clusters")["cluster_name"])
    assert {"associations", "event_odds", "word_rankings"} <= set(project.table_names)
    assert project.table("characters")["corrected"].any()
    assert project.export(tmp_path / "now", "html")[0].read_text("utf-8").count("<h3 ") >= 9
    assert len(project.search("his")) > 0 < len(project.describe("john"))
    assert project.vectors("1850s", "glove", repeat=1).vector_size == 4
