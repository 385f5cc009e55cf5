"""What is declared is what is needed, and Python's isolation reaches every process."""

import ast
import os
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from made import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = [PROJECT["optional-dependencies"][name] for name in ("spacy", "attribution", "dask")]
DECLARED = [line for lines in (PROJECT["dependencies"], *EXTRAS) for line in lines]


def distribution(requirement):
    return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")


def imported():
    for path in (*ROOT.glob("clusterlab/**/*.py"), *ROOT.glob("ui/**/*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (one.name.split(".")[0] for one in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.split(".")[0]


def test_whatever_is_imported_is_declared_with_a_lowest_version():
    bounded = {distribution(line) for line in DECLARED if ">=" in line}
    providers = packages_distributions()
    libraries = set(imported()) - {*sys.stdlib_module_names, "clusterlab", "ui", "_typeshed"}
    assert "numpy" in libraries
    assert not {
        name
        for name in libraries
        if bounded.isdisjoint(map(distribution, providers.get(name, [name])))
    }


def test_no_msgspec_is_allowed_that_cannot_read_associations():
    (line,) = (line for line in DECLARED if distribution(line) == "msgspec")
    assert tuple(map(int, line.split(">=")[1].split("."))) >= (0, 23)


def isolated(script, **variables):
    script = f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{script}"
    return subprocess.check_output(
        [sys.executable, "-I", "-c", script], env=os.environ | variables, text=True, timeout=120
    )


ASK_A_WORKER = """
import queue
from clusterlab.jobs.worker import Worker
replies = queue.SimpleQueue()
worker = Worker(lambda _, message: replies.put(message), None)
worker.call(eval, "(flags := __import__('sys').flags).no_user_site, flags.hash_randomization")
print(replies.get())
worker.stop()
"""


def test_a_worker_ignores_what_its_owner_ignores_and_keeps_its_hash_seed(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import os; os._exit(3)")
    foreign = dict.fromkeys(("PYTHONHOME", "PYTHONPATH"), str(tmp_path))
    assert isolated(ASK_A_WORKER, **foreign).strip() == "('done', (1, 0))"


def test_a_worker_that_cannot_start_is_not_said_to_lack_memory(tmp_path):
    script = f"import os; os.environ['PYTHONHOME'] = {str(tmp_path)!r}\n{ASK_A_WORKER}"
    said = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True, timeout=120)
    assert "could not start" in said


@pytest.mark.skipif(sys.platform != "linux", reason="the menu of Linux")
def test_the_menu_entry_is_as_isolated_as_the_program_that_made_it(tmp_path):
    isolated("from ui import launcher; launcher.add()", XDG_DATA_HOME=str(tmp_path))
    assert " -s -P -E -m clusterlab" in (tmp_path / "applications/clusterlab.desktop").read_text()
