"""Every command in the README and the manual runs, on small corpora under the same names."""

import re
import shlex
import subprocess
import sys

import pytest
from made import ROOT, Themes, cli, conllu
from planted import TINY_MODEL, Gendered, write_tales

from clusterlab.cli.parser import parser
from ui import manual
from ui.window import QUESTIONS

PAGES = {path.name: path for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
PAGES["benchmarks"] = ROOT / "benchmarks" / "README.md"
SMALLER = {
    "run": "--epochs 2 --models glove",
    "demo": "--epochs 2 --models glove",
    "attribute": f"--model {TINY_MODEL} --slice-by 1790-1803,1975-1982 --folds 2 --epochs 1 --train-windows 8 --explain-windows 8",
}
NEEDS = {"attribute": "captum", "events": "en_core_web_sm"}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page].read_text("utf-8"), re.S)


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in re.split(r"\n|&&", block))
    return [
        shlex.split(line, comments=True)[1:] for line in lines if line.split()[:1] == ["clusterlab"]
    ]


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_commands(page, tmp_path):
    Gendered().write(novels := tmp_path / "novels", 1847, 1851, 1861)
    novel = (novels / "1847_text.conllu").rename(novels / "1847_jane_eyre.conllu")
    novel.write_text(novel.read_text() + conllu([Themes().sentence()]))
    write_tales(tmp_path / "fairytaleqa")
    for arguments in commands(page):
        command = parser().parse_args(arguments).command
        if command in NEEDS:
            pytest.importorskip(NEEDS[command])
        # The window has tests of its own, and a download would need the network.
        if command not in (None, "gui", "download"):
            smaller = "" if "none" in arguments else SMALLER.get(command, "")
            assert cli(*arguments, *smaller.split(), cwd=tmp_path).stdout


@pytest.mark.slow
def test_the_python_example(tmp_path):
    (example,) = blocks("commands.md", "python")
    code = f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{example}"
    assert "1790s" in subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert (tmp_path / "tables" / "results.xlsx").exists()


@pytest.mark.parametrize("page", PAGES)
def test_links_and_flags_exist(page):
    text = PAGES[page].read_text("utf-8")
    for name, heading in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", text):
        target = PAGES[page].parent / name if name else PAGES[page]
        assert target.exists(), name
        if heading:
            headings = re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.M)
            assert heading in map(manual.anchor, headings), f"{name}#{heading}"
    every = parser()._subparsers._group_actions[0].choices.values()
    flags = {flag for command in every for flag in command._option_string_actions}
    assert set(re.findall(r"`(--[\w-]+)", text)) <= flags


def test_the_contents_list_every_page_and_every_picture_is_shown():
    assert sorted(manual.PAGES) == sorted(path.name for path in ROOT.glob("docs/*.md"))
    assert all(f"(docs/{page})" in PAGES["README.md"].read_text("utf-8") for page in manual.PAGES)
    text = "".join(path.read_text("utf-8") for path in PAGES.values())
    assert all(f"pictures/{path.name})" in text for path in ROOT.glob("docs/pictures/*"))


def test_f1_finds_every_page_of_the_window_before_the_reference(qtbot):
    qtbot.addWidget(viewer := manual.Manual(None))
    for title in (page.title for pages in QUESTIONS.values() for page in pages):
        viewer.explain(title)
        assert viewer.heading == title
        assert manual.PAGES.index(viewer.page) < manual.PAGES.index("methods.md")


@pytest.mark.parametrize("page", ["README.md", "docs/events.md"])
def test_the_range_given_for_pronouns_holds_what_was_measured(page):
    """LitBank gave 0.70 in cross-validation, and 0.56 on 20 further texts."""
    text = (ROOT / page).read_text("utf-8")
    ((low, high),) = re.findall(r"between about (\d+)% and (\d+)%.*\*he\* and \*she\*", text)
    assert 50 < int(low) <= 56 < 70 <= int(high) < 75
