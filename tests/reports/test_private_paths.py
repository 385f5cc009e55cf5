"""No export tells where the user's files are, or the user's login name."""

import json
import re
import shutil
import tarfile
import zipfile
import zlib
from contextlib import suppress

import pandas as pd
import pytest
from made import ROOT, Themes, jobs_in_process, rows

import clusterlab
from clusterlab.actions import saving
from clusterlab.output.grids import Grid
from clusterlab.project.choices import Corrections
from clusterlab.project.clippings import Clipping
from clusterlab.project.folder import ProjectFolder

LOGIN = "aquillon"
FORMATS = ["csv", "xlsx", "docx", "html", "vectors", "png", "svg", "pdf"]


def contents(path):
    """A file's bytes, with those that are packed inside it."""
    found = [raw := path.read_bytes()]
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as packed:
            found += map(packed.read, packed.namelist())
    for stream in re.findall(rb"stream\r?\n(.*?)endstream", raw, re.S):
        with suppress(zlib.error):
            found.append(zlib.decompress(stream))
    return b"\n".join(found).replace(b"\0", b"")


def leaking(folder, *secrets):
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert files
    return [p.name for p in files if any(secret.encode() in contents(p) for secret in secrets)]


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    """A project that names a file in every way that it can, and has been moved since."""
    home, themes = tmp_path_factory.mktemp("private") / LOGIN, Themes()
    corpus = themes.write(home / "my work" / "texts", documents=2, sentences=200)
    (corpus / "1855_broken.docx").write_text("no zip")
    (corpus / "1856_broken.xlsx").write_text("no zip")
    words, own = list(themes.theme_of), corpus.parent
    files = {
        "about.csv": f"file,scan\n1851_texta,C:\\Users\\{LOGIN}\\a.tif\nlost,/home/{LOGIN}/b.tif\n",
        "lexicon.csv": "".join(f"{word},kind{n}\n" for word, n in themes.theme_of.items()),
        "old.txt": "".join(f"{w} {n % 7}.5 {n % 5}.0 {n % 11}.0\n" for n, w in enumerate(words)),
        "a.txt": "\n".join(words[:4]),
        "b.txt": "\n".join(words[18:22]),
    }
    for name, text in files.items():
        (own / name).write_text(text)
    named = {"lexicon": own / "lexicon.csv", "vectors": [str(own / "old.txt")]}
    reading = {"metadata": own / "about.csv"}
    with jobs_in_process():
        made = clusterlab.run(corpus, own / "p", models="ppmi-svd", dim=8, **named, **reading)
        clusterlab.associate(made, groups=(str(own / "a.txt"), str(own / "b.txt")), **named)
        verbs = shutil.copy(ROOT / "resources" / "verbs.csv", own)
        other = themes.write(own / "tales", documents=1, sentences=5)
        clusterlab.events(other, own / "p", scheme=verbs, **reading)
    folder = ProjectFolder(shutil.move(own / "p", home / "moved"))
    record = folder.read()
    record.results.failures.append(("1850s", f"No space left on device ({own / 'p/store/x'})."))
    folder.write(record)
    clipping = Clipping(f"From {corpus}", table={"problem": [f"Cannot read {own / 'c.txt'}."]})
    folder.update_corrections(lambda _: Corrections(clippings=[clipping]))
    return clusterlab.open_project(folder.path)


@pytest.mark.parametrize(
    "format",
    [pytest.param(f, marks=pytest.mark.slow) if f in ("png", "pdf") else f for f in FORMATS],
)
def test_no_export_holds_a_path_or_the_login_name(format, private, tmp_path):
    private.export(tmp_path, format)
    assert not leaking(tmp_path, LOGIN, "my work", str(tmp_path.parent))


def test_nor_do_the_projects_own_tables_or_those_that_the_window_saves(private, tmp_path):
    for name in ("problems", "documents"):
        saving.save_table(str(private.path), name, str(tmp_path / f"{name}.csv"))
        saving.save_table(None, Grid.of(private.table(name)), str(tmp_path / f"shown {name}.csv"))
    assert not leaking(tmp_path, LOGIN) + leaking(private.path / "results", LOGIN)
    assert rows(tmp_path / "problems.csv")[-1]["problem"] == "No space left on device (x)."
    assert rows(tmp_path / "documents.csv")[0]["scan"] == "a.tif"


def test_the_report_still_names_the_files(private, tmp_path):
    page = private.export(tmp_path, "html")[0].read_text("utf-8")
    for part in ("run texts --out moved", "--metadata about.csv", "old=old.txt", "a.txt b.txt"):
        assert part in page


def test_a_released_project_from_another_computer_hides_its_model_and_corpus(tmp_path):
    home = f"C:\\Users\\{LOGIN}"
    with tarfile.open(ROOT / "tests" / "compatibility" / "format-1.tar.xz") as packed:
        packed.extractall(tmp_path, filter="data")
    record = json.loads((path := tmp_path / "project" / "project.json").read_text())
    record["corpus"] = home
    record["analyses"]["attribution"]["settings"]["model"] = f"{home}/my models/encoder"
    record["analyses"]["events"]["settings"]["parser_model"] = f"{home}/my models/parser"
    path.write_text(json.dumps(record))
    project = clusterlab.open_project(path.parent)
    project.export(tmp_path / "x")
    assert "fine-tuned encoder" in project.export(tmp_path / "x", "html")[0].read_text("utf-8")
    assert not leaking(tmp_path / "x", LOGIN, "my models")


@pytest.mark.parametrize(
    ("column", "text", "expected"),
    [
        (
            "problem",
            "Cannot open /srv/Ann Lee/my texts/a.txt. Mend it.",
            "Cannot open a.txt. Mend it.",
        ),
        ("problem", "/a/b/c.txt differs from /d/e.txt", "c.txt differs from e.txt"),
        ("status", r"failed: 'C:\\Users\\ann\\b.bin' and/or more", "failed: 'b.bin' and/or more"),
        ("problem", r"Cannot open \\server\ann\a.txt", "Cannot open a.txt"),
        ("problem", r"Cannot open C:\Users\Ann J. Lee\a.txt", "Cannot open a.txt"),
        ("document", "/home/ann/1850/a.txt", "1850/a.txt"),
        ("file", "letters/1850/a.txt", None),
        ("problem", "The date “1/2/1850” is not as on https://example.org/a/b.", None),
        ("address", "/news/1990/story", None),
        ("left", "/home/ann/notes is what she typed", None),
    ],
)
def test_paths_are_shortened_and_other_text_is_not(column, text, expected, tmp_path):
    grid = Grid.of(pd.DataFrame({column: [text, None], "number": [1, 2]}))
    saving.save_table(None, grid, str(tmp_path / "t.csv"))
    assert [row[column] for row in rows(tmp_path / "t.csv")] == [expected or text, ""]
