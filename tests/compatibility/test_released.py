"""What was released keeps working. Add to `released.json` and the archives; never take away."""

import json
import re
import tarfile
from pathlib import Path

import pytest
from made import rows

import clusterlab
from clusterlab.cli import main
from clusterlab.project.further.settings import KINDS
from clusterlab.project.schema import TABLES

HERE = Path(__file__).parent
RELEASED = json.loads((HERE / "released.json").read_text())


def test_names_settings_and_columns():
    assert all(getattr(clusterlab, name) for name in RELEASED["names"].split())
    assert set(RELEASED["settings"].split()) <= set(clusterlab.Settings().to_json())
    for name, keywords in RELEASED["keywords"].items():
        assert set(keywords.split()) <= set(KINDS[name].options())
    for name, columns in RELEASED["columns"].items():
        assert set(columns.split()) <= set(TABLES[name].columns)


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_flags(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert set(RELEASED["flags"][command].split()) <= set(
        re.findall(r"--[\w-]+", capsys.readouterr().out)
    )


@pytest.mark.parametrize(
    "archive", sorted(HERE.glob("format-*.tar.xz")), ids=lambda path: path.name
)
def test_a_project_of_each_format_opens_whole(archive, tmp_path):
    with tarfile.open(archive) as packed:
        packed.extractall(tmp_path, filter="data")
    project = clusterlab.open_project(tmp_path / "project")
    project.export(tmp_path / "now")
    for table in project.path.glob("results/*.csv"):
        for then, now in zip(rows(table), rows(tmp_path / "now" / table.name), strict=True):
            for column, value in then.items():
                assert now[column] == value or float(now[column]) == pytest.approx(float(value))
    assert "first" in set(project.table("clusters")["cluster_name"])
    assert {"associations", "event_odds", "word_rankings"} <= set(project.table_names)
    assert project.table("characters")["corrected"].any()
    assert project.export(tmp_path / "now", "html")[0].read_text("utf-8").count("<h2>") == 9
    assert project.vectors("1850s", "glove", repeat=1).vector_size == 4
