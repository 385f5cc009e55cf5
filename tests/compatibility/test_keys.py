"""Work that a released version stored is found again, and so is never done twice."""

import json
import runpy
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def test_a_study_with_all_four_analyses_has_the_released_keys(tmp_path, in_process):
    pytest.importorskip("captum")
    study = runpy.run_path(str(HERE / "small_study.py"))
    assert study["run"](tmp_path).complete
    # Printed by format 1's release, less the cheap jobs whose results have changed since. The keys
    # of folds hold the version of transformers.
    released = json.loads((HERE / "small_study_keys.json").read_text())
    for kind, names in released.items():
        found = {path.name for path in (tmp_path / "project" / "store" / kind).iterdir()}
        assert found >= set(names.split()), kind
