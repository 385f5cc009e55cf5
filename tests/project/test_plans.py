"""The plans that the window offers."""

import pytest

from clusterlab.actions.background import forecast
from clusterlab.actions.command_line import arguments_for
from clusterlab.project.plans import plan_changes, plan_of
from clusterlab.project.settings import Settings


@pytest.mark.parametrize("engine", ["gensim", "fast"])
@pytest.mark.parametrize("preset", ["recommended", "thorough", "paper"])
def test_a_deeper_plan_takes_longer(preset, engine, tmp_path):
    settings = Settings(preset=preset, engine=engine)
    seconds = forecast(str(tmp_path), settings, [200_000] * 4, True, 2)[-1]
    assert seconds["none"] < seconds["recommended"] < seconds["thorough"]


def test_the_command_of_a_plan_keeps_its_engine():
    thorough = Settings().changed(**plan_changes(Settings(), "thorough"))
    assert plan_of(thorough) == "thorough"
    flags = arguments_for(None, thorough, "texts", "out", thorough)[4:]
    assert flags == ["--preset", "thorough", "--engine", "gensim"]
