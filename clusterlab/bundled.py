"""Finds the files of `resources/`, in a checkout and in an installed wheel."""

from functools import cache
from pathlib import Path

PLUTCHIK = "plutchik"
"""Stands for the bundled list of emotions, wherever a lexicon or a file of seeds is named."""


def resource(name: str) -> Path:
    """The path of a bundled file."""
    package = Path(__file__).parent
    installed = package / "resources"
    return (installed if installed.is_dir() else package.parent / "resources") / name


def manual(page: str) -> Path:
    """A page of the manual."""
    installed = Path(__file__).with_name("manual")
    return (installed if installed.is_dir() else Path(__file__).parents[1] / "docs") / page


@cache
def word_list(name: str) -> frozenset[str]:
    """A bundled list of words: separated by white space, with `#` comment lines."""
    lines = resource(f"words/{name}.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def built_in_lists() -> list[str]:
    """The names of the lists of words that can stand for a group."""
    return sorted(path.stem for path in resource("groups").glob("*.txt"))


def list_path(given: str) -> Path:
    """The file of a lexicon or of seeds."""
    return resource("plutchik.csv") if given == PLUTCHIK else Path(given).expanduser()
