"""Each setting and each input of each analysis, changed in turn."""

import pickle
import runpy
import shutil
import tempfile
from pathlib import Path

import pytest
from made import ROOT

import clusterlab
from clusterlab import api
from clusterlab.actions.changed_files import changed_files
from clusterlab.actions.freshness import CurrentInputs
from clusterlab.actions.state import caveats, outcomes
from clusterlab.analyses.registry import BY_COMMAND, BY_NAME
from clusterlab.jobs.job import Job
from clusterlab.jobs.scheduler import Scheduler
from clusterlab.project.choices import Corrections
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results

CLUSTERS = BY_NAME["clusters"]
pytestmark = pytest.mark.usefixtures("in_process")
STUDY = runpy.run_path(str(ROOT / "tests" / "compatibility" / "small_study.py"))

FIRST = {
    "clusters": {"models": "glove", "engine": "fast", "epochs": 3, "dim": 4, "k": 3},
    "associations": {"replace": True},
    "events": {},
    "attribution": {
        "label": "side",
        "folds": 2,
        "epochs": 1,
        "steps": 2,
    },
}
CHANGES = {
    "clusters": {
        "metadata": "@table.csv", "text_column": "text", "date_column": "year",
        "document_per": "file", "encoding": "utf-8", "language": "de", "slice_by": "5y",
        "slices": "1850-1854,1860-1864", "filters": "side=sea|land", "keep_duplicates": True,
        "tagging": "all", "min_count": 4, "cluster_min_count": 6, "min_documents": 2,
        "join_names": False, "preset": "paper", "models": "word2vec-sg", "engine": "gensim",
        "epochs": 4, "learning_rate": 0.04, "dim": 6, "window": 2, "buckets": 1000, "seed": 3,
        "vectors": "@given.txt", "k": 2, "centre": True, "equal_tokens": True, "equal_words": True,
        "shared_vocabulary": True,
        "lexicon": "@lexicon.csv", "name_fields": "{year}_{tale}", "themes": 3, "theme_examples": "side", "date_from": "name", "skip_titles": True,
        "skip_institutions": True, "skip_dates": True, "skip_numerals": True,
        "repeats": 2, "resample": True, "control": True,  # last, since they slow every later run
    },
    "associations": {
        "groups": ("@his.txt", "she,"), "top": 2, "min_count": 9, "words": "old,young",
        "all_words": True, "lexicon": "@lexicon.csv", "whole_corpus": True, "documents": "talea",
        "weat": ("old,brave", "young,kind", "he,john", "she,mary"), "vectors": "@given.txt",
    },
    "events": {
        "by_slice": True, "passing": True, "main_only": True, "salient_only": True, "scheme": "@verbs.csv", "seed": 1,
    },
    "attribution": {
        "values": ("sea", "land"), "group": "author", "folds": 3, "epochs": 2,
        "learning_rate": 0.001, "weight_decay": 0.1, "dropout": 0.2, "batch_size": 32, "window": 64,
        "steps": 3, "train_windows": 8, "explain_windows": 9, "lemmas": True, "unlabelled": True,
        "seed": 1, "label": "wing",
    },
}  # fmt: skip
ONLY_MARKED = {
    "tagger": "spacy", "tagger_model": "elsewhere", "parser": "spacy", "parser_model": "elsewhere",
    "model": "elsewhere", "preset": "thesis",
}  # fmt: skip
"""A run with these would need a download."""
EDITS = {
    "table.csv": (",1851,", ",1852,"),
    "lexicon.csv": ("vice", "virtue"),
    "given.txt": ("0.", "1."),
    "his.txt": ("he", "john"),
    "verbs.csv": ("\nkill,", "\nkil,"),
    "texts/1851_talea.conllu": ("old", "tall"),
}


def write_inputs(folder):
    STUDY["write_inputs"](folder)
    (folder / "texts" / "metadata.csv").unlink()
    lines = [
        f"{path.stem},{path.name[:4]},{('sea', 'land')[n % 2]},{('left', 'right')[n // 2 % 2]},a{n}"
        for n, path in enumerate(sorted((folder / "texts").iterdir()))
    ]
    (folder / "table.csv").write_text("\n".join(["file,year,side,wing,author", *lines]))
    (folder / "his.txt").write_text("he\n")
    shutil.copy(ROOT / "resources" / "verbs.csv", folder)


def write_encoder(folder):
    """A BERT so small that its forty runs take seconds."""
    import transformers

    words = {word.lower() for path in folder.glob("texts/*") for word in path.read_text().split()}
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(words)]
    pieces += [f"[unused{n}]" for n in range(100)]
    (encoder := folder / "encoder").mkdir()
    (encoder / "vocab.txt").write_text("\n".join(pieces))
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1}
    config = transformers.BertConfig(vocab_size=len(pieces), num_attention_heads=1, **sizes)
    transformers.BertModel(config).save_pretrained(encoder)
    return str(encoder)


def located(value, folder):
    if isinstance(value, tuple):
        return tuple(located(part, folder) for part in value)
    return str(folder / value[1:]) if str(value).startswith("@") else value


def results_of(analysis, options, folder, out):
    if analysis is CLUSTERS:
        project = clusterlab.run(folder / "texts", out, **options)
    elif not analysis.reads_corpus:
        if not out.exists():
            shutil.copytree(folder / "main job", out)
        if marked(CLUSTERS, out):
            clusterlab.run(folder / "texts", out, **FIRST["clusters"])
        project = api.analyse(analysis, None, out, None, None, options)
    else:
        project = api.analyse(analysis, folder / "texts", out, None, None, options)
    assert project.complete
    return {path.name: path.read_bytes() for path in out.glob("results/*.csv")}


def marked(analysis, out, **changes):
    """What the window would say has changed."""
    results = Results(ProjectFolder(out))
    bases = {name: one.made_from(results.record) for name, one in outcomes(results).items()}
    now = bases[analysis.name].settings.changed(**changes)
    main, further = (now, {}) if analysis is CLUSTERS else (results.settings, {analysis.name: now})
    present = CurrentInputs(main, further, Corrections(), changed_files(results))
    return present.changes(analysis, bases)


@pytest.fixture
def reused_keys(monkeypatch):
    """Collects the store keys that come up again for something other than they stood for at first.

    A job is a pure function of its arguments, so without such a key the store holds nothing stale.
    """
    first, reused, initialise, keep = {}, set(), Job.__init__, Scheduler.keep

    def note(key, meaning):
        if first.setdefault(key, meaning) != meaning:
            reused.add(key)

    def noting_job(job, *arguments, **options):
        initialise(job, *arguments, **options)
        note(job.entry, pickle.dumps((job.function, job.arguments)))

    def noting_keep(scheduler, entry, write):
        with tempfile.TemporaryDirectory() as folder:
            write(Path(folder))
            note(entry, {path.name: path.read_bytes() for path in Path(folder).iterdir()})
        keep(scheduler, entry, write)

    monkeypatch.setattr(Job, "__init__", noting_job)
    monkeypatch.setattr(Scheduler, "keep", noting_keep)
    return reused


@pytest.mark.parametrize(
    "analysis",
    [
        pytest.param(one, marks=() if one.name == "events" else pytest.mark.slow)
        for one in (CLUSTERS, *BY_COMMAND.values())
    ],
    ids=lambda analysis: analysis.name,
)
def test_a_change_is_marked_and_a_rerun_gives_a_fresh_projects_tables(
    analysis, tmp_path, reused_keys
):
    write_inputs(tmp_path)
    options, out = dict(FIRST[analysis.name]), tmp_path / "project"
    if analysis.name == "attribution":
        pytest.importorskip("captum")
        options["model"] = write_encoder(tmp_path)
    if analysis is not CLUSTERS and analysis.reads_corpus:
        options["metadata"] = str(tmp_path / "table.csv")
    described = analysis.settings.options()
    changes = {name: located(value, tmp_path) for name, value in CHANGES[analysis.name].items()}
    assert set(described) <= {*changes, *ONLY_MARKED, "replace"}

    def rerun_is_fresh(what, keys_suffice=False):
        reused_keys.clear()
        tables = results_of(analysis, options, tmp_path, out)
        assert not marked(analysis, out), what
        if reused_keys or not keys_suffice:
            assert tables == results_of(analysis, options, tmp_path, tmp_path / "fresh"), what
            shutil.rmtree(tmp_path / "fresh")

    if analysis.name == "associations":
        clusterlab.run(tmp_path / "texts", tmp_path / "main job", **FIRST["clusters"])
    results_of(analysis, options, tmp_path, out)
    for name in set(described) & set(ONLY_MARKED) - set(changes):
        assert described[name].label in marked(analysis, out, **{name: ONLY_MARKED[name]})
    for name, value in changes.items():
        assert described[name].label in marked(analysis, out, **{name: value})
        options[name] = value
        if name == "label":
            del options["values"]
        rerun_is_fresh(name, keys_suffice=name != list(changes)[-1])

    for name, (old, new) in EDITS.items():
        reads = name.startswith("texts") or (
            name == "table.csv" and analysis.name != "associations"
        )
        if reads or name in repr(changes):
            text = (path := tmp_path / name).read_text("utf-8")
            assert old in text
            path.write_text(text.replace(old, new), "utf-8")
            assert marked(analysis, out), name
            assert "out of date" in " ".join(caveats(Results(ProjectFolder(out)))), name
            rerun_is_fresh(name)
