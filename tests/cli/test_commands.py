import json
import os
import subprocess
import sys

import pytest
from made import ROOT, cli

import clusterlab
from clusterlab.cli import main

BAD = [
    ("run {tmp}/nowhere --out {out}", "does not exist"),
    ("run {tmp}/empty --out {out}", "No text was found"),
    ("run {tmp}/undated --out {out}", "No dates were found"),
    ("run {corpus} --out {out} --models bert", "word2vec-cbow, word2vec-sg"),
    ("run {corpus} --out {out} --k 1", "--k takes a whole number from 2"),
    ("run {corpus} --out {out} --k 999", "too few for 999 clusters"),
    ("run {corpus} --out {out} --jobs 0", "--jobs takes"),
    ("run {corpus} --out {out} --tagger stanza", "clusterlab download"),
    ("run {corpus} --out {out} --slices 1990s", "It has: 1850s, 1860s"),
    ("run {corpus} --out {out} --slice-by month", "no way to slice"),
    ("run {corpus} --out {out} --filter genre=fic", "no metadata column"),
    ("run {corpus} --out {out} --metadata {tmp}/no.csv", "does not exist"),
    ("run {corpus} --out {out} --vectors {tmp}/no.vec", "does not exist"),
    ("run {corpus} --out {out} --encoding klingon", "not an encoding"),
    ("run {tmp}/undated --out {out} --slice-by all --tagger corpus", "needs tags"),
    ("run {tmp}/undated --out {out} --slice-by all --language fr", "download --language fr"),
    ("export {tmp}/empty --to {out}", "not a ClusterLab project"),
    ("tag {tmp}/empty", "not a file"),
]


@pytest.mark.parametrize(("line", "words"), BAD)
def test_bad_input_gets_a_sentence_and_status_2(line, words, corpus, tmp_path, capsys):
    (tmp_path / "empty").mkdir()
    (tmp_path / "undated").mkdir()
    (tmp_path / "undated" / "a.txt").write_text("Some words.")
    assert (
        main(
            [part.format(tmp=tmp_path, corpus=corpus, out=tmp_path / "p") for part in line.split()]
        )
        == 2
    )
    printed = capsys.readouterr()
    assert words in printed.err.splitlines()[-1]
    assert not printed.out


def test_inspect_and_load_corpus_agree_with_what_was_written(corpus, in_process):
    slices = [{"slice": name, "documents": 3, "tokens": 21_000} for name in ("1850s", "1860s")]
    found = json.loads(cli("inspect", corpus, "--json").stdout)
    assert found == {"documents": 6, "tokens": 42_000, "slices": slices, "problems": []}
    assert clusterlab.load_corpus(corpus).slices.to_dict("records") == slices


def test_a_script_needs_no_main_guard(corpus, tmp_path):
    (tmp_path / "script.py").write_text(
        "import sys, clusterlab\n"
        "corpus = clusterlab.load_corpus(sys.argv[1], slice_by='all')\n"
        "print(*clusterlab.run(corpus, 'p', clusterlab.Settings(models='glove')).table('slices')['slice'])"
    )
    options = {"cwd": tmp_path, "text": True, "env": os.environ | {"PYTHONPATH": str(ROOT)}}
    assert subprocess.check_output([sys.executable, "script.py", corpus], **options) == "all\n"


@pytest.mark.skipif(
    not sys.platform.startswith("linux"), reason="other systems always have a screen"
)
def test_without_a_screen_the_window_says_so():
    bare = {
        k: v
        for k, v in os.environ.items()
        if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    assert "no screen" in cli(status=2, env=bare).stderr


def test_the_window_and_the_help_load_no_heavy_library():
    code = "import sys, ui.window, clusterlab.cli.parser; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "ui.pages.compare" in loaded
    assert not {"torch", "gensim", "numba", "pandas", "matplotlib", "scipy"} & set(loaded)


def test_the_doctor_says_what_is_here_and_how_to_get_the_rest():
    lines = {line[:19].strip(): line[19:] for line in cli("doctor").stdout.splitlines()}
    assert lines["Tagger builtin"].startswith("present  HanTa")
    assert lines["Tagger stanza"].startswith("missing")
    assert "clusterlab download" in lines["Tagger stanza"]


@pytest.mark.slow
def test_nothing_goes_to_the_network(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import sys\n"
        "def note(event, arguments):\n"
        "    if event in ('socket.connect', 'socket.getaddrinfo'):\n"
        "        open('reached', 'a').close()\n"
        "sys.addaudithook(note)\n"
        "open('watched', 'a').write('x')\n"
    )
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path)}}
    cli("demo", "--out", "p", "--slices", "1790s", "--epochs", "1", **options)
    cli("doctor", **options)
    assert len((tmp_path / "watched").read_text()) > 2
    assert not (tmp_path / "reached").exists()
