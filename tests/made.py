"""Made corpora whose answers are known, and short ways to call the product."""

import csv
import io
import random
import string
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from contextvars import ContextVar
from pathlib import Path
from unittest.mock import patch

from clusterlab.actions import running
from clusterlab.cli import main
from clusterlab.corpus.documents import Sentence
from clusterlab.jobs.executors import Update
from clusterlab.jobs.job import run_job
from clusterlab.jobs.scheduler import Scheduler
from clusterlab.jobs.store import Store
from clusterlab.pipeline.reading import scan
from clusterlab.pipeline.word_counts import word_counts
from clusterlab.progress import ignore
from clusterlab.project.choices import Choices
from clusterlab.project.settings import Settings
from clusterlab.text.tokens import Tokens
from clusterlab.text.training import training_text
from clusterlab.text.writer import TokenWriter

ROOT = Path(__file__).parents[1]
DATA = ROOT.parent / "shared" / "data"
QUICK = ("--epochs", "12", "--dim", "32")
_IN_PROCESS = ContextVar("in_process", default=False)


class Themes:
    """Eight themes of names, adjectives and nouns. Spelling is random, so it gives no hint."""

    def __init__(self, size=6, seed=0):
        self.random = random.Random(seed)

        def words(number):
            return [
                "".join(self.random.choices(string.ascii_lowercase, k=7)) for _ in range(number)
            ]

        self.themes = [
            [(word, tag) for tag in ("PROPN", "ADJ", "NOUN") for word in words(size)]
            for _ in range(8)
        ]
        self.filler = [(word, "DET") for word in words(20)]
        self.theme_of = {word: n for n, theme in enumerate(self.themes) for word, _ in theme}

    def sentence(self):
        """A third of the words are filler, and a fifth of the others stray from another theme."""
        draw, own = self.random, self.random.choice(self.themes)
        pools = (
            self.filler
            if draw.random() < 0.3
            else own
            if draw.random() < 0.8
            else draw.choice(self.themes)
            for _ in range(10)
        )
        return [draw.choice(pool) for pool in pools]

    def write(self, folder, years=(1851, 1861), documents=3, sentences=700, change=None):
        folder.mkdir(parents=True, exist_ok=True)
        for year in years:
            for number in range(documents):
                made = [self.sentence() for _ in range(sentences)]
                made = [change(year, one) for one in made] if change else made
                (folder / f"{year}_text{'abcdefghijkl'[number]}.conllu").write_text(conllu(made))
        return folder


_FEW = Themes(size=2)
TAGGED_SENTENCES = [_FEW.sentence() for _ in range(300)]
"""What the small Stanza model learns from."""


def conllu(sentences):
    """A name gets a capital, except after another name: the two would be joined into one."""

    def lines(sentence):
        before = None
        for n, (word, tag) in enumerate(sentence, 1):
            form, before = word.title() if tag == "PROPN" != before else word, tag
            yield f"{n}\t{form}\t_\t{tag}\t_\t_\t{n - 1}\t{'dep' if n > 1 else 'root'}\t_\t_\n"

    return "\n".join("".join(lines(sentence)) for sentence in sentences) + "\n"


def command(*arguments):
    return [sys.executable, str(ROOT / "main.py"), *map(str, arguments)]


def _call_main(arguments, cwd="."):
    with chdir(cwd), redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as refusal:
            status = refusal.code
    return subprocess.CompletedProcess(arguments, status, out.getvalue(), err.getvalue())


def cli(*arguments, status=0, **options):
    """Run a command in a new process or, under `jobs_in_process`, in this one."""
    if _IN_PROCESS.get() and set(options) <= {"cwd"}:
        done = _call_main(arguments, **options)
    else:
        done = subprocess.run(
            command(*arguments), capture_output=True, encoding="utf-8", check=False, **options
        )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def tables_in(folder):
    found = {path.name: path.read_bytes() for path in folder.glob("*.csv")}
    assert "metrics.csv" in found
    return found


def stored(project, kind="vectors"):
    """When each stored result of a kind was made: a way to count work."""
    return {p.parent.name: p.stat().st_mtime_ns for p in project.glob(f"store/{kind}/*/entry.json")}


class InThisProcess:
    """An executor for the many small reading tests, which would otherwise wait for workers."""

    def __init__(self, root):
        self.root, self.finished = root, []

    def has_room(self, job):
        return True

    def start(self, job):
        run_job(job, self.root, lambda _: None)
        self.finished.append(Update(job, 1, True))

    def wait(self):
        return self.finished.pop()

    def close(self):
        self.finished.clear()


@contextmanager
def jobs_in_process():
    """A context in which neither the API nor `cli` starts a process."""
    token = _IN_PROCESS.set(True)
    try:
        with patch.object(
            running, "_executor", lambda folder, *_: InThisProcess(folder.store.root)
        ):
            yield
    finally:
        _IN_PROCESS.reset(token)


def read(path, choices=None, **options):
    """The catalogue of a corpus, and each slice's word counts."""
    settings, choices = Settings(**options).resolved(), choices or Choices()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as root:
        scheduler = Scheduler(Store(Path(root)), InThisProcess(Path(root)), ignore)
        catalogue = scan(str(path), settings, scheduler).arranged(settings, choices)
        counts = {}
        for name, word, count in word_counts(catalogue, settings, choices, scheduler):
            counts.setdefault(name, Counter())[word] = count
    return catalogue, counts


def said(catalogue):
    return "\n".join(f"{one.file}: {one.problem}" for one in catalogue.problems)


def tokens_of(*documents, language="en"):
    """Each document is a string, or a list of sentences of (word, tag) pairs."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        writer = TokenWriter(Path(folder), language)
        for one in documents:
            writer.add(
                [one] if isinstance(one, str) else [Sentence(*zip(*s, strict=True)) for s in one]
            )
        writer.close()
        return Tokens.load(Path(folder))


def words_in(text, **options):
    made = training_text(tokens_of(text), **options)
    return [made.vocabulary[i] for i in made.ids]


def wait_for(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
