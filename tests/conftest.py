import os
import shutil
import subprocess
import sys

import matplotlib
import pytest
from filelock import FileLock
from hypothesis import settings
from made import DATA, QUICK, TAGGED_SENTENCES, Themes, cli, conllu, jobs_in_process

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # the tests start hundreds of processes
# Tests run side by side, and jobs that run in a test's own process get one thread as in a worker.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
if sys.platform == "win32":  # where Qt's offscreen platform has no fonts
    os.environ["QT_QPA_FONTDIR"] = os.path.join(matplotlib.get_data_path(), "fonts", "ttf")
if sys.platform == "win32" and "WINEPREFIX" in os.environ:
    del sys.modules["_winapi"].CopyFile2  # Wine 8 lacks it, and `shutil` does without

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=80, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The slow folders go first, so that no core stands idle at the end."""
    slow = ("window", "project", "compatibility", "further")
    items.sort(key=lambda item: item.path.parent.name not in slow)


@pytest.fixture(scope="session", autouse=True)
def own_folders(tmp_path_factory):
    """No test sees the user's Stanza model, or writes to the user's log."""
    folder = tmp_path_factory.mktemp("home")
    os.environ["STANZA_RESOURCES_DIR"] = str(folder / "stanza")
    os.environ["XDG_STATE_HOME"] = str(folder / "state")


@pytest.fixture
def themes():
    """The same words each time, and sentences that do not depend on the tests before."""
    return Themes()


@pytest.fixture(scope="session")
def once(tmp_path_factory, worker_id):
    """Makes a folder once for all the processes that run tests side by side."""
    base = tmp_path_factory.getbasetemp()
    shared = base if worker_id == "master" else base.parent

    def made(name, make):
        folder, done = shared / name, shared / f"{name}.done"
        with FileLock(shared / f"{name}.lock"):
            if not done.exists():
                make(folder)
                done.touch()
        return folder

    return made


@pytest.fixture(scope="session")
def corpus(once):
    return once("made", lambda folder: Themes().write(folder / "téxts 1")) / "téxts 1"


@pytest.fixture(scope="session")
def finished(corpus, once):
    """A project of the made corpus that tests only read."""
    return once("prøject", lambda out: cli("run", corpus, "--out", out, *QUICK, "--jobs", "2"))


@pytest.fixture
def project(finished, tmp_path):
    """A copy of that project to change."""
    return shutil.copytree(finished, tmp_path / "moved project")


@pytest.fixture
def data():
    if not DATA.is_dir():
        pytest.skip("the reference data is not beside this checkout")
    return DATA


@pytest.fixture
def in_process():
    """Runs and commands do their work in this process. For tests that are not about processes."""
    with jobs_in_process():
        yield


@pytest.fixture(scope="session")
def stanza_file(once):
    return once("stanza", train_stanza) / "tiny.pt"


def train_stanza(folder):
    folder.mkdir(exist_ok=True)
    (gold := folder / "train.conllu").write_text(conllu(TAGGED_SENTENCES))
    sizes = (
        f"--{n}=24" for n in ("hidden_dim", "deep_biaff_hidden_dim", "word_emb_dim", "tag_emb_dim")
    )
    arguments = [
        *(
            f"--train_file={gold}",
            f"--eval_file={gold}",
            "--lang=en",
            "--shorthand=en_test",
            *sizes,
        ),
        *("--no_pretrain", "--no_char", f"--save_dir={folder}", "--save_name=tiny.pt", "--cpu"),
        *(
            "--max_steps=120",
            "--eval_interval=60",
            "--num_layers=1",
            "--lr=0.02",
            "--batch_size=50",
        ),
        *("--dropout=0", "--word_dropout=0"),
    ]
    subprocess.run([sys.executable, "-m", "stanza.models.tagger", *arguments], check=True)
