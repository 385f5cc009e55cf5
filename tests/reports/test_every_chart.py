"""Every chart, under a long title, 11 cm wide and at the default size, in colour and without."""

import io
import re
from itertools import product

import every_chart
import numpy as np
import pytest
from made import cli
from made_trials import made_trials
from matplotlib.image import imread
from planted import TINY_MODEL, Gendered, marked_documents, write_tales

import clusterlab
from clusterlab.analyses.events.outcome import Events
from clusterlab.output.figures import printed
from clusterlab.output.pictures import FigureOptions
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("in_process")]


def check(results, charts):
    sizes = (11, 9), FigureOptions().centimetres
    for which, size, grey in product(charts, sizes, (False, True)):
        look = FigureOptions(size, every_chart.LONG_TITLE, black_and_white=grey)
        with every_chart.lines_written() as lines:
            made = printed(results, which, "png", 144, look)
        case = which.function.__name__, which.args, size, grey
        assert len(lines) > 2 and not every_chart.faults(lines), case
        assert not made.warnings and made.numbers, case
        assert re.search(r"(\d|one) (document|stor)", made.caption), (case, made.caption)
        colour = np.ptp(imread(io.BytesIO(made.data))[..., :3], axis=2).max()
        assert (colour == 0) == grey, case


def test_themes_and_searches(finished):
    results = Results(ProjectFolder(finished))
    words = [f"{letter}*" for letter in "bkm"]
    check(results, every_chart.of_themes(results) + every_chart.of_usage(*words))


def test_keywords(tmp_path):
    made_trials().to_csv(tmp_path / "trials.csv", index=False)
    project = clusterlab.run(tmp_path / "trials.csv", tmp_path / "p", models="none")
    charts = every_chart.of_keywords(("gender=female",), ("gender=male",), ("offence",))
    check(Results(ProjectFolder(project.path)), charts)


def test_clusters(finished):
    results = Results(ProjectFolder(finished))
    check(results, every_chart.of_clusters(results))


def test_associations(tmp_path):
    (made := Gendered()).write(tmp_path / "texts", 1851, 1861)
    clusterlab.run(tmp_path / "texts", tmp_path / "p", models="word2vec-sg,glove", dim=32)
    (lexicon := tmp_path / "kinds.csv").write_text(
        "word,category\n"
        + "".join(f"{w},{'ab'[n % 2]}\n" for n, w in enumerate(made.his + made.hers))
    )
    cli("associate", tmp_path / "p", "--words", words := ",".join(made.hers), "--lexicon", lexicon)
    results = Results(ProjectFolder(tmp_path / "p"))
    check(results, every_chart.of_associations(results, ("men", "women"), words))


def test_events(tmp_path):
    pytest.importorskip("en_core_web_sm")
    cli("events", write_tales(tmp_path / "tales"), "--out", tmp_path / "p")
    results = Results(ProjectFolder(tmp_path / "p"))
    check(results, every_chart.of_events(min(results.outcome(Events).parts[0].documents)))


def test_attribution(tmp_path):
    pytest.importorskip("captum")
    flags = "--label", "side", "--folds", "2", "--epochs", "3", "--model", TINY_MODEL
    cli("attribute", marked_documents(tmp_path / "texts.csv"), "--out", tmp_path / "p", *flags)
    check(Results(ProjectFolder(tmp_path / "p")), every_chart.of_attribution())
