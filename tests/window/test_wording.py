"""Messages name settings by their controls in the window, and by their flags in a terminal."""

import ast
import re

import pytest
from driving import unexplained_headers
from made import ROOT

from clusterlab.errors import ClusterLabError, worded
from clusterlab.output.grids import Grid
from clusterlab.text.taggers import stanza
from ui.service import setting_labels

# These build or answer command lines, or say that there can be no window.
TERMINAL_ONLY = ("cli/", "command_line.py", "system.py", "usage/analysis.py", "usage/answers.py")
COMMAND = re.compile(r"(?<![\w-])--[a-z]|clusterlab download")


def strings(node):
    """The string literals under a node, apart from docstrings and what a `Download` is made of."""
    if isinstance(node, ast.Constant):
        yield from [node] * isinstance(node.value, str)
    elif not (
        (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
        or (isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Download")
        or getattr(node, "name", "") == "download_of"
    ):
        for child in ast.iter_child_nodes(node):
            yield from strings(child)


def test_no_message_spells_out_a_flag_unless_it_says_in_a_terminal():
    found = [
        f"{path.relative_to(ROOT)}:{text.lineno}"
        for package in ("clusterlab", "ui")
        for path in (ROOT / package).rglob("*.py")
        if not any(part in path.relative_to(ROOT).as_posix() for part in TERMINAL_ONLY)
        for text in strings(ast.parse(path.read_text("utf-8")))
        if COMMAND.search(text.value.partition("in a terminal")[0])
        and not re.fullmatch(r"--[\w-]+", text.value)  # an argument for another program
    ]
    assert found == []


def test_a_missing_model_is_a_command_in_a_terminal_and_a_button_in_the_window(tmp_path):
    with pytest.raises(ClusterLabError) as raised:
        stanza.locate("fr", str(tmp_path))
    assert "`clusterlab download --language fr`, point --tagger-model at" in str(raised.value)
    shown = worded(raised.value.parts, setting_labels(None))
    assert "“Get Stanza's model”, on the Run page, point “Tagger's model” at" in shown


def test_the_corpus_page_names_controls_in_its_errors_and_notes(user, tmp_path):
    (folder := tmp_path / "undated").mkdir()
    for name in ("a.txt", "b.txt"):
        (folder / name).write_text("The old miller went home to his kind wife.")
    user.open(folder)
    page = user.page("Corpus")
    assert "give a table with “Metadata table”" in page.obstacle.label.text()
    user.session.change(slice_by="all")
    user.settle()
    problems = " ".join(page.problems.model.grid.columns["problem"])
    assert "“keep duplicates”" in problems and not COMMAND.search(problems)
    # `User.figures_in_all_tabs` holds every page with results to the same.
    assert len(page.documents.model.grid) and unexplained_headers(page) == []
    page.problems.show_grid(Grid({"ari": [0.5], "size": [2]}, meanings={"ari": "An index."}))
    assert unexplained_headers(page) == ["problems: ari", "problems: size"]
