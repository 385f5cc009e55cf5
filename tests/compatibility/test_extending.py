"""The manual's recipes work as they are written, and mypy accepts them."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from made import QUICK, ROOT, rows

WINDOW = """
import sys, time
from PySide6.QtWidgets import QApplication
from ui.window import MainWindow

application, window = QApplication([]), MainWindow()
window.show()
window.session.open_path(sys.argv[1])

def seen(title, look):
    window.go(title)
    deadline = time.monotonic() + 120
    while not look(window.pages[title]) and time.monotonic() < deadline:
        application.processEvents()
    print(look(window.pages[title]))

seen("Lengths", lambda page: page.words.model.grid.columns.get("letters"))
seen("One model", lambda page: page.model.findText("Random") >= 0)
seen("Tables", lambda page: page.name.findText("The commonest word of each slice (commonest_words)") >= 0)
window.session.change_further(window.pages["Lengths"].analysis, top=9)
seen("Lengths", lambda page: page.state.label.text())
window.close()
"""


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """A copy of the source, with the manual's blocks applied and nothing else."""
    copy = tmp_path_factory.mktemp("extended")
    for name in ("clusterlab", "ui", "resources"):
        shutil.copytree(ROOT / name, copy / name)
    for name in ("main.py", "pyproject.toml"):
        shutil.copy(ROOT / name, copy)
    manual = (ROOT / "docs" / "extending.md").read_text("utf-8")
    code = "".join(re.findall(r"```python\n(.*?)```", manual, re.S))
    parts = re.split(r"^# (\S+\.py)(?:, after: (.+))?\n", code, flags=re.M)[1:]
    for name, anchor, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        (path := copy / name).parent.mkdir(exist_ok=True)
        lines = path.read_text("utf-8").splitlines(keepends=True) if anchor else []
        lines.insert([line.strip() for line in lines].index(anchor) + 1 if anchor else 0, text)
        path.write_text("".join(lines), "utf-8")
    return copy


def python(folder, *arguments, status=0):
    environment = os.environ | {"XDG_CONFIG_HOME": str(folder), "PYTHONUTF8": "1"}
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=folder,
        env=environment,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


@pytest.mark.slow
def test_a_model_a_table_and_an_analysis_appear_everywhere(extended, corpus, project, themes):
    models = "random,word2vec-cbow,word2vec-sg,glove,fasttext-cbow,fasttext-sg"
    verdicts = [row["verdict"] for row in rows(project / "results" / "findings.csv")]
    assert "Random" in python(
        extended, "main.py", "run", corpus, "--out", project, *QUICK, "--models", models
    )
    findings = rows(project / "results" / "findings.csv")
    assert [row["verdict"] for row in findings] == verdicts
    assert not any("not trained" in row["evidence"] for row in findings)
    assert "Longest words" in python(extended, "main.py", "lengths", project, "--top", "2")

    for format in ("csv", "html"):
        python(extended, "main.py", "export", project, "--to", "out", "--format", format)
    assert [row["letters"] for row in rows(extended / "out" / "longest_words.csv")] == ["7"] * 4
    commonest = [row["word"] for row in rows(extended / "out" / "commonest_words.csv")]
    assert [word in dict(themes.filler) for word in commonest] == [True, True]
    report = (extended / "out" / "report.html").read_text("utf-8")
    for text in (
        "<td>Random</td>",
        ">Lengths</h3>",
        "--top 2",
    ):
        assert text in report

    assert python(extended, "-c", WINDOW, project).splitlines() == [
        "[7, 7, 7, 7]",
        "True",
        "True",
        "Out of date: these results are from before you changed Words to list.",
    ]


@pytest.mark.slow
def test_mypy_accepts_the_recipes(extended):
    pytest.importorskip("mypy")
    assert "Success" in python(extended, "-m", "mypy", "clusterlab", "ui")
