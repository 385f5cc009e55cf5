"""The built-in tagger of the first release, which searched in plain Python, from git's history."""

import subprocess
from pathlib import Path

from clusterlab.text import taggers

FIRST_RELEASE = "11f8bf1"


def first_tagger() -> taggers.Tagger:
    command = ["git", "show", f"{FIRST_RELEASE}:clusterlab/text/taggers/builtin.py"]
    names: dict = {}
    exec(subprocess.check_output(command, cwd=Path(__file__).parent), names)
    return names["load"](taggers.TaggerChoice("builtin", "en"))


def current_tagger() -> taggers.Tagger:
    return taggers.load(taggers.TaggerChoice("builtin", "en"))
