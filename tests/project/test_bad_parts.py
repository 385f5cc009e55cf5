"""One bad part neither stops the rest nor passes in silence."""

import json
import os
import shlex
import shutil
import sys

import pytest
from made import cli, read, rows

import clusterlab
from clusterlab.actions.command_line import flags_for
from clusterlab.corpus import metadata
from clusterlab.project.folder import ProjectFolder

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's names or limits")


@on_linux
def test_text_that_is_not_unicode_reaches_every_export(corpus, tmp_path, in_process):
    own = shutil.copytree(corpus, tmp_path / os.fsdecode(b"caf\xe9"))
    (own / "more.jsonl").write_text(
        '{"year": 1851, "author": "Ann \\ud83d", "text": "It was a dark and stormy night, and so on."}\n'
    )
    project = clusterlab.run(own, tmp_path / "p", models="glove", epochs=2, tagger="builtin")
    for format in ("csv", "xlsx", "html"):
        assert project.export(tmp_path / "x", format)
    assert "Ann �" in {row["author"] for row in rows(tmp_path / "x" / "documents.csv")}


@on_linux
def test_a_workbook_on_a_full_disk_gives_one_sentence(finished, tmp_path):
    import resource

    def full():
        resource.setrlimit(resource.RLIMIT_FSIZE, (9_000, 9_000))

    said = cli("export", finished, "--to", tmp_path, "--format", "xlsx", status=2, preexec_fn=full)
    assert (len(said.stderr.splitlines()), list(tmp_path.iterdir())) == (1, [])


@pytest.mark.parametrize("file", ["project.json", "annotations.json"])
def test_wrongly_shaped_json_is_refused_with_a_reason(file, project):
    path = project / file
    ProjectFolder(project).update_corrections(lambda saved: saved)
    sound, refused = json.loads(path.read_text()), 0
    wrong = [None, 3, "x", [], ["x"], [[1]], {"x": None}, {"x": [1]}]
    shapes = [*wrong, *(sound | {key: value} for key in sound for value in wrong)]
    for part in {"settings", "as_run"} & sound.keys():
        shapes += [sound | {part: sound[part] | {k: v}} for k in sound[part] for v in wrong]
    for shape in shapes:
        path.write_text(json.dumps(shape))
        try:
            folder = ProjectFolder(project)
            folder.read(), folder.typed_settings().resolved(), folder.corrections()
        except clusterlab.ClusterLabError:
            refused += 1
    assert refused > len(shapes) / 2


def test_a_codec_that_is_no_encoding_is_refused(corpus, in_process):
    assert "not an encoding" in cli("inspect", corpus, "--encoding", "idna", status=2).stderr


def test_a_slice_with_a_comma_can_be_chosen_and_copied(tmp_path, in_process):
    (table := tmp_path / "t.csv").write_text(
        'author,text\n"Dickens, Charles",It was the best of times.\n"Eliot, George",Miss Brooke.\n'
    )
    settings = clusterlab.Settings(
        slice_by="column:author", slices=["Dickens, Charles"], text_column="text"
    )
    copied = shlex.split(shlex.join(flags_for(settings, clusterlab.Settings())))
    for flags in (copied, [*copied[:-1], "Dickens, Charles"]):
        found = json.loads(cli("inspect", table, "--json", *flags).stdout)
        assert [one["slice"] for one in found["slices"]] == ["Dickens, Charles"]


def test_joining_by_the_start_of_names_takes_steps_in_proportion(tmp_path, monkeypatch):
    calls, key = [], metadata._key
    monkeypatch.setattr(metadata, "_key", lambda name: calls.append(1) or key(name))
    for n in range(300):
        for end in ("story", "dog-story"):
            (tmp_path / f"tale{n:03}-{end}.txt").write_text(f"Tale {n} of a {end}.")
    lines = (f"tale{n:03}{end},1851" for n in range(300) for end in ("", "-dog"))
    (tmp_path / "metadata.csv").write_text("\n".join(["file,year", *lines]))
    assert len(read(tmp_path)[0].slices()["1850s"]) == 600
    assert len(calls) < 30 * 600


def test_exploded_and_identical_vectors_are_flagged(corpus, themes, tmp_path, in_process):
    same = tmp_path / "same.txt"
    same.write_text("".join(f"{word} 1 {n % 2} 0\n" for word, n in themes.theme_of.items()))
    options = {"models": "glove", "learning_rate": 50, "vectors": str(same), "slices": "1850s"}
    metrics = clusterlab.run(corpus, tmp_path / "p", **options).table("metrics")
    assert "exploded" in metrics["warnings"][0]
    assert "identical" in metrics["warnings"][1]
