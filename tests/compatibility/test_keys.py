"""Work that a released version stored is found again, and so is never done twice."""

import json
import runpy
from pathlib import Path

import pytest
from made import stored

from clusterlab.embeddings.models import MODELS

HERE = Path(__file__).parent


def test_a_study_with_all_four_analyses_has_the_released_keys(tmp_path, monkeypatch):
    pytest.importorskip("captum")
    study = runpy.run_path(str(HERE / "small_study.py"))
    with monkeypatch.context() as patch:
        # The fast engine's skip-gram was at its first version then.
        for model in ("word2vec-sg", "fasttext-sg"):
            engines = MODELS[model].engines
            patch.setitem(engines, "fast", engines["fast"]._replace(version=1, still_good=()))
        assert study["run"](tmp_path).complete
    trained = stored(tmp_path / "project")
    study["run"](tmp_path)
    assert stored(tmp_path / "project") == trained
    # Printed by format 1's release, less the cheap jobs whose results have changed since. The keys
    # of folds hold the version of transformers.
    released = json.loads((HERE / "small_study_keys.json").read_text())
    for kind, names in released.items():
        found = {path.name for path in (tmp_path / "project" / "store" / kind).iterdir()}
        assert found >= set(names.split()), kind
