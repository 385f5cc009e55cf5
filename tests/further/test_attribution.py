import csv
import json
import random
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from made import ROOT, cli, jobs_in_process, rows, stored, tokens_of
from planted import TINY_MODEL, marked_documents

import clusterlab
from clusterlab.analyses.attribution import folds, labels
from clusterlab.analyses.attribution.rankings import Explained, rank_biased_overlap, rankings
from clusterlab.analyses.attribution.windows import Windows

pytest.importorskip("captum")
QUICK = {"label": "side", "model": TINY_MODEL, "folds": 3}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    corpus = marked_documents(folder / "texts.csv", unlabelled=6)
    flags = ["--label", "side", "--group", "author", "--folds", "3", "--unlabelled", "--model"]
    printed = cli("attribute", corpus, "--out", folder / "p", *flags, TINY_MODEL).stdout
    return corpus, clusterlab.open_project(folder / "p"), printed


def test_planted_markers_are_learnt_and_head_the_sum_ranking(planted):
    _, project, printed = planted
    assert project.table("folds")["accuracy"].mean() >= 0.9
    assert project.table("folds")["baseline_accuracy"].mean() == pytest.approx(0.5, abs=0.02)
    assert "better than chance" in printed
    assert "no better" not in printed
    ranked = project.table("word_rankings")
    top = ranked[(ranked["ranking"] == "sum") & (ranked["rank"] <= 2)].groupby("label")["word"]
    assert top.agg(set).to_dict() == {"land": {"tractor", "barley"}, "sea": {"anchor", "harpoon"}}
    assert ranked["ranking"].nunique() == 7
    assert set(ranked.loc[ranked["word"] == "old", "kind"]) == {"ADJ"}


def test_no_group_is_on_both_sides_of_a_fold(planted):
    corpus, project, _ = planted
    predictions, authors = project.table("predictions"), [row["author"] for row in rows(corpus)]
    assert sorted(predictions["group"]) == sorted(authors)
    assert set(predictions.groupby("group")["fold"].nunique()) == {1}
    unlabelled = predictions[predictions["label"] == ""]
    assert (len(unlabelled), project.table("folds")["documents"].sum()) == (6, 120)
    assert (unlabelled["explained_share"] == 1).all()
    draw = np.random.default_rng(0)
    for _ in range(20):
        labels, groups = draw.integers(2, size=90), draw.integers(25, size=90)
        held = folds.validation_split(labels, groups, 0)
        assert held.any()
        assert set(groups[held]).isdisjoint(groups[~held])


def test_authors_who_share_a_text_are_one_group():
    groups = labels._groups(["Ann", "Bob", "bob", "Cy", "", ""], ["1", "1", "2", "3", "4", "3"])
    assert groups[0] == groups[1] == groups[2]
    assert groups[3] == groups[5]
    assert len(set(groups)) == 3


def test_precision_and_recall_on_a_worked_example():
    found = folds.scores(np.array([0, 0, 0, 0, 1, 1]), np.array([0, 0, 0, 1, 1, 1]))
    assert (found["precision"], found["recall"]) == pytest.approx(
        ((1 + 2 / 3) / 2, (3 / 4 + 1) / 2)
    )


def test_the_curves_show_the_planted_markers_being_learnt(planted):
    curves, scores = planted[1].table("learning_curves"), planted[1].table("folds")
    assert curves[curves["kept"]]["epoch"].tolist() == scores["best_epoch"].tolist()
    for _, own in curves.groupby("fold"):
        assert own["training_loss"].iloc[0] == pytest.approx(np.log(2), abs=0.1)
        assert own["training_loss"].iloc[-1] < 0.3 < 0.9 < own["training_accuracy"].iloc[-1]
    assert min(scores["precision"].mean(), scores["recall"].mean()) >= 0.9


def test_raw_attributions_sum_to_the_change_in_output(planted):
    import torch

    from clusterlab.analyses.attribution.encoder import Encoder
    from clusterlab.analyses.attribution.gradients import by_token, explain

    encoder, texts = Encoder(TINY_MODEL, 0, 0), ["the unbelievable harpooner sang.", "a short one"]
    written = tokens_of(*texts)
    windows = Windows.of(written, encoder.pieces_of(written.forms), 100)
    explained = explain(encoder, windows, np.arange(2), 50, lambda _: None)
    for text, one in zip(texts, explained, strict=True):
        ids = encoder.tokenizer(text, return_tensors="pt")["input_ids"].to(encoder.device)
        padded = ids.clone()
        padded[0, 1:-1] = encoder.tokenizer.pad_token_id
        (a, b), (c, d) = encoder.model(torch.cat([ids, padded])).logits.tolist()
        assert one.attributions.sum() - one.delta == pytest.approx(a - b - (c - d), abs=1e-5)
        assert abs(one.delta) < 0.02 * np.abs(one.attributions).sum()
    tokens, joined = by_token(windows, np.arange(2), explained)
    assert len(tokens) == 8 < len(windows.pieces)
    assert joined.sum() == pytest.approx(sum(one.attributions.sum() for one in explained))
    table = planted[1].table("predictions")
    assert np.allclose(table["attribution_sum"] - table["output_change"], table["delta"])
    assert planted[1].table("attribution_summary")["relative_delta"][0] < 0.1


def test_shuffled_labels_are_reported_as_chance_and_a_stopped_run_resumes_by_fold(tmp_path):
    corpus, out = marked_documents(tmp_path / "texts.csv", shuffled=True), tmp_path / "p"

    def stop(event):
        if stored(out, "fold"):
            raise KeyboardInterrupt

    options = QUICK | {"epochs": 6, "lemmas": True}
    with pytest.raises(KeyboardInterrupt):
        clusterlab.attribute(corpus, out, jobs=1, progress=stop, **options)
    first = stored(out, "fold")
    assert len(first) == 1
    # As if the first fold had been trained on another computer, by the first release.
    (facts,) = out.glob("store/windows/*/facts.json")
    facts.write_text(json.dumps(json.loads(facts.read_text()) | {"device": "elsewhere"}))
    told = []
    with jobs_in_process():
        project = clusterlab.attribute(corpus, out, progress=told.append, **options)
    assert "Training" in str(told) and "elsewhere" not in str(told)
    assert stored(out, "fold").items() > first.items()
    assert not project.table("attribution_summary")["better_than_chance"][0]
    words = set(project.table("word_rankings")["word"])
    assert "be" in words
    assert "was" not in words
    page = project.export(tmp_path / "x", "html")[0].read_text("utf-8")
    assert page.index("no better than chance") < page.index("Top words")


def test_the_test_of_chance_keeps_its_rate_when_authors_are_right_or_wrong_together():
    draw, groups = np.random.default_rng(1), np.repeat(np.arange(24), 10)
    labels = groups % 2
    null = [folds.chance_p(labels, draw.integers(2, size=24)[groups], groups) for _ in range(60)]
    assert np.mean(np.array(null) <= 0.05) <= 0.1
    assert folds.chance_p(labels, labels ^ (groups < 3), groups) < 0.01


def test_every_piece_of_a_long_document_is_in_one_window_of_that_document():
    draw = random.Random(0)
    for _ in range(30):
        texts = [" ".join(draw.choices("abcd", k=draw.randint(1, 400))) for _ in range(4)]
        written, room = tokens_of(*texts), draw.randint(14, 60)
        sizes = {"a": 1, "b": 2, "c": 3, "d": draw.choice([1, 70])}
        windows = Windows.of(written, [[ord(form)] * sizes[form] for form in written.forms], room)
        for number, text in enumerate(texts):
            own = windows.drawn(np.array([number]), 0, None)
            read = "".join(chr(piece) for window in own for piece in windows[window])
            assert read == "".join(word * sizes[word] for word in text.split())
            assert 0 < windows.sizes(own).min() <= windows.sizes(own).max() <= room
        some = windows.drawn(np.arange(4), 4, np.random.default_rng(0))
        assert windows.owners(some).tolist() == [0, 1, 2, 3]


def test_the_seven_rankings_on_a_worked_example():
    documents = [
        (0, ["sea", "sea", "the", "ship"], [0.5, 0.3, -0.1, 0.1]),
        (0, ["sea", "the"], [0.4, 0.1]),
        (1, ["the", "farm"], [-0.3, -0.9]),
    ]
    explained = [
        Explained(label, Counter(words), words, scores) for label, words, scores in documents
    ]
    ranked, more = rankings(explained), rankings([*explained, Explained(0, {"sea": 9}, [], [])])
    assert (more["count", 0][0], more["mean_sum", 0]) == (("sea", 12), ranked["mean_sum", 0])
    rarity = np.log10(3 / 2)
    expected = {
        "count": 3,
        "tfidf": (2 / 4 + 1 / 2) * rarity,
        "mean": 1.2 / 3,
        "mean_sum": 1.2 / 2,
        "sum": 1.2,
        "sum_mean": 0.8 / 2 + 0.4,
        "tfidf_attribution": (0.8 / 1.0 + 0.4 / 0.5) * rarity,
    }
    assert {name: ranked[name, 0][0] for name in expected} == {
        name: ("sea", pytest.approx(score)) for name, score in expected.items()
    }
    assert ranked["sum", 1] == [("farm", pytest.approx(0.9)), ("the", pytest.approx(0.3))]
    assert ranked["tfidf", 1] == [("farm", pytest.approx(np.log10(3) / 2))]


def test_rank_biased_overlap_on_worked_examples():
    assert rank_biased_overlap("abcd", "abcd", 0.991) == pytest.approx(1)
    assert rank_biased_overlap("abcd", "ab", 0.9) == pytest.approx(1)
    assert rank_biased_overlap("abc", "xyz", 0.9) == 0
    # The lists agree at 0 at depth one, whose weight is 1 - p, and wholly from then on.
    assert rank_biased_overlap("abc", "bac", 0.9) == pytest.approx(0.9)
    # Agreements of 1, 1/2 and, with half of the unseen word, 2.5/3 from depth three on.
    assert rank_biased_overlap("abc", "ac", 0.5) == pytest.approx(1 / 2 + 1 / 8 + 2.5 / 12)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "party"}, "no metadata column “party”.*side"),
        ({"label": "kind"}, "has 1 value"),
        ({"label": "author"}, "has 20 values.*--values A B"),
        ({"values": ("sea", "air")}, "No document has side “air”"),
        ({"group": "author", "folds": 11}, "10 groups by author, too few for 11 folds"),
        ({"folds": 61}, "60 documents, too few"),
        ({"model": "no/such/folder"}, "cannot be fetched or loaded"),
    ],
)
def test_what_cannot_work_is_refused_before_training(options, message, tmp_path, in_process):
    corpus = marked_documents(tmp_path / "texts.csv")
    with pytest.raises(clusterlab.ClusterLabError, match=message):
        clusterlab.attribute(corpus, tmp_path / "p", **(QUICK | options))
    assert not stored(tmp_path / "p", "fold")


def test_without_the_extra_the_message_says_what_to_install(tmp_path):
    with open(tmp_path / "t.csv", "w", newline="") as file:
        csv.writer(file).writerows([("text", "side"), ("one two three", "a")])
    code = (
        "import sys; sys.modules['captum'] = sys.modules['transformers'] = None; "
        "from clusterlab.cli import main; sys.exit(main())"
    )
    arguments = ["attribute", tmp_path / "t.csv", "--label", "side", "--out", tmp_path / "p"]
    done = subprocess.run(
        [sys.executable, "-c", code, *arguments],
        cwd=ROOT,
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stderr.count("pip install transformers captum")) == (2, 1)
