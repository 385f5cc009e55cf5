import csv
import json
import random
import re
import subprocess
import sys
from collections import Counter
from itertools import product

import numpy as np
import pytest
from made import ROOT, cli, jobs_in_process, rows, stored, tokens_of
from planted import TINY_MODEL, marked_documents

import clusterlab
from clusterlab.analyses.attribution import folds, labels
from clusterlab.analyses.attribution.rankings import Explained, rank_biased_overlap, rankings
from clusterlab.analyses.attribution.settings import AttributionSettings
from clusterlab.analyses.attribution.windows import Windows
from clusterlab.jobs.scratch import scratch_scheduler
from clusterlab.pipeline.reading import locate, scan
from clusterlab.project.choices import Choices

pytest.importorskip("captum")
QUICK = {"label": "side", "model": TINY_MODEL, "folds": 3}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    corpus = marked_documents(folder / "texts.csv", unlabelled=6)
    flags = ["--label", "side", "--folds", "3", "--unlabelled", "--model"]
    printed = cli("attribute", corpus, "--out", folder / "p", *flags, TINY_MODEL).stdout
    return corpus, clusterlab.open_project(folder / "p"), printed


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
def test_the_author_is_the_group_by_default_and_the_verdict_says_so(planted):
    (summary,) = planted[1].table("attribution_summary").to_dict("records")
    assert (summary["grouped_by"], summary["groups"]) == ("author", 20)
    assert re.search(r"accuracy [\d.]+, [^\n]*Folds are grouped by author", summary["verdict"])
    assert "grouped by author" in " ".join(planted[2].split())


def labelled(folder, columns, texts=None, **options):
    """The labelling of 48 documents, of which the even ones are `a` and the odd ones `b`."""
    draw = random.Random(0)
    words = ["".join(draw.choices("abcdefgh", k=6)) for _ in range(500)]
    with open(folder / "t.csv", "w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["text", "side", *columns])
        for n in range(48):
            text = (texts or {}).get(n) or " ".join(draw.choices(words, k=30))
            table.writerow([text, "ab"[n % 2], *(value(n) for value in columns.values())])
    reading = clusterlab.Settings(slice_by="all", keep_duplicates=True).resolved()
    with scratch_scheduler(lambda _: None) as scheduler:
        catalogue = scan(locate(folder / "t.csv"), reading, scheduler).arranged(reading, Choices())
    settings = AttributionSettings(**{"label": "side"} | options).resolved()
    return labels.label_documents(catalogue, settings)


@pytest.mark.parametrize(
    ("columns", "options", "column", "groups", "fold_count", "said"),
    [
        ({"Author name": 12, "author_gender": 4}, {}, "Author name", 12, 5, "grouped by Author"),
        ({"dc:creator": 12, "country": 16}, {}, "dc:creator", 12, 5, "grouped by dc:creator"),
        ({"president": 10, "president_full": 12}, {}, "president_full", 12, 5, "grouped by"),
        ({"speaker": 6}, {}, "speaker", 6, 3, "grouped by speaker"),
        ({"country": 12}, {}, "country", 12, 5, "grouped by country"),
        ({"country": 4, "authority": 12}, {}, "", 48, 5, "not grouped.*No column"),
        ({"author": 2}, {}, "", 48, 5, "not grouped.*only one author"),
        ({"author": 2}, {"label": "author"}, "", 48, 5, "The label is the author"),
        ({"author": 12}, {"group": "none"}, "", 48, 5, "not grouped.*asked for"),
        ({"author": 12, "town": 16}, {"group": "town"}, "town", 16, 5, "grouped by town"),
    ],
)
def test_which_column_groups_the_folds(
    columns, options, column, groups, fold_count, said, tmp_path, in_process
):
    cells = {name: lambda n, size=size: f"name {n % size}" for name, size in columns.items()}
    found = labelled(tmp_path, cells, **options)
    assert (found.grouping.column, len(set(found.groups))) == (column, groups)
    assert len(set(found.folds)) == fold_count
    assert len(set(zip(found.groups, found.folds, strict=True))) == groups
    assert re.search(said, found.grouping.statement)


def test_a_label_that_is_one_author_against_many_is_refused(tmp_path, in_process):
    with pytest.raises(clusterlab.ClusterLabError, match=r"“a” have the same author.*--group none"):
        labelled(tmp_path, {"author": lambda n: f"name {n % 2 * n}"})


def test_near_copies_join_their_authors_and_anonymous_documents_stay_apart(tmp_path, in_process):
    draw = random.Random(1)
    speech = " ".join("".join(draw.choices("abcdefgh", k=5)) for _ in range(400))
    reprints = {n: f"Printed in {town}. {speech}" for n, town in ((0, "York"), (2, "Bath"))}
    authors = {"author": lambda n: f"name {n % 12}" if n < 40 else "Anonymous"}
    found = labelled(tmp_path, authors, reprints)
    assert sorted(Counter(found.groups).values()) == [1] * 8 + [3] * 8 + [4, 4, 8]
    assert "Each of 8 documents with no author" in found.grouping.statement


def test_precision_and_recall_on_a_worked_example():
    found = folds.scores(np.array([0, 0, 0, 0, 1, 1]), np.array([0, 0, 0, 1, 1, 1]))
    assert (found["precision"], found["recall"]) == pytest.approx(
        ((1 + 2 / 3) / 2, (3 / 4 + 1) / 2)
    )


@pytest.mark.slow
def test_the_curves_show_the_planted_markers_being_learnt(planted):
    curves, scores = planted[1].table("learning_curves"), planted[1].table("folds")
    assert curves[curves["kept"]]["epoch"].tolist() == scores["best_epoch"].tolist()
    for _, own in curves.groupby("fold"):
        assert own["training_loss"].iloc[0] == pytest.approx(np.log(2), abs=0.1)
        assert own["training_loss"].iloc[-1] < 0.3 < 0.9 < own["training_accuracy"].iloc[-1]
    assert min(scores["precision"].mean(), scores["recall"].mean()) >= 0.9


@pytest.mark.slow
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
    assert planted[1].table("attribution_summary")["relative_delta"][0] <= 0.05


WORDS = ["".join(letters) for letters in product("bcdfg", "aeiou", "klmn")]


def tiny_encoder(folder, family, spread):
    """A random model of one family. A larger spread of its weights makes its output steeper."""
    import tokenizers
    import torch
    import transformers

    words = ["<s>", "<pad>", "</s>", "<unk>", *WORDS]
    cutter = tokenizers.Tokenizer(
        tokenizers.models.WordLevel({word: n for n, word in enumerate(words)}, "<unk>")
    )
    cutter.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    cutter.post_processor = tokenizers.processors.TemplateProcessing(
        "<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=cutter, pad_token="<pad>", unk_token="<unk>"
    ).save_pretrained(folder)
    config = transformers.AutoConfig.for_model(
        family,
        vocab_size=len(words),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=24,
        pad_token_id=1,
        initializer_range=spread,
        **{"hidden_dim" if family == "distilbert" else "intermediate_size": 32},
    )
    torch.manual_seed(0)
    transformers.AutoModelForSequenceClassification.from_config(config).save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize("family", ["bert", "distilbert", "roberta", "xlm-roberta", "mpnet"])
def test_attributions_converge_in_each_family_of_model(family, tmp_path):
    import torch
    from captum.attr import IntegratedGradients

    from clusterlab.analyses.attribution.encoder import Encoder
    from clusterlab.analyses.attribution.gradients import explain

    encoder, draw = Encoder(tiny_encoder(tmp_path, family, 0.7), 0, 0), random.Random(0)
    written = tokens_of(*(" ".join(draw.choices(WORDS, k=12)) for _ in range(4)))
    windows = Windows.of(written, encoder.pieces_of(written.forms), 20)

    def log_odds(embeddings):
        logits = encoder.model(inputs_embeds=embeddings).logits
        return logits[:, 0] - logits[:, 1]

    for number, one in enumerate(explain(encoder, windows, np.arange(4), 16, lambda _: None)):
        ids = torch.tensor([[[0, *windows[number], 2]], [[0, *[1] * 12, 2]]], device=encoder.device)
        text, baseline = encoder.model.get_input_embeddings()(ids)
        change = (log_odds(text) - log_odds(baseline)).item()
        assert one.attributions.sum() == pytest.approx(change, rel=0.05)
        assert one.change == pytest.approx(change, abs=1e-4)
        fine = IntegratedGradients(log_odds).attribute(
            text, baseline, n_steps=2_000, method="riemann_middle"
        )
        expected = fine.sum(dim=-1)[0, 1:-1].cpu().numpy()
        assert np.abs(one.attributions - expected).sum() < 0.05 * np.abs(expected).sum()
    # The longest window that is allowed fits the model's positions.
    assert encoder.log_odds(*encoder.batch([np.full(encoder.room(512), 5)])).isfinite()


def test_a_steep_path_converges_and_a_jump_never_does():
    from clusterlab.analyses.attribution.gradients import integrate

    def steep(points):
        """The first piece adds 2 within a thousandth of the path, and the second 1 evenly."""
        rise = np.tanh(2_000 * (points - 0.3))
        return rise + points, np.column_stack([2_000 * (1 - rise**2), np.ones(len(points))])

    found = integrate(steep, 16)
    assert found.converged
    assert found.attributions == pytest.approx([2, 1], abs=0.15)
    # The two jumps cancel, so that the total is right though neither is accounted for.
    jumps = integrate(lambda x: (x + (x > 0.3) - (x > 0.7), np.ones((len(x), 1))), 16)
    assert (jumps.converged, jumps.delta) == (False, pytest.approx(0))


@pytest.mark.slow
@pytest.mark.parametrize("jumping", [1, 24])
def test_windows_that_never_converge_are_counted_and_not_ranked(jumping, tmp_path, in_process):
    """The model's output jumps, with no gradient, in the documents that have a sixth word."""
    import torch

    def jump(module, inputs, output):
        if isinstance(module, torch.nn.LayerNorm) and output.shape[1] == 8:
            return output.round()
        return None

    with open(tmp_path / "t.csv", "w", newline="") as file:
        texts = [f"{WORDS[n]} fak fal fam fan" + " gun" * (n < jumping) for n in range(24)]
        csv.writer(file).writerows([("text", "side"), *zip(texts, "ab" * 12, strict=True)])
    options = {"label": "side", "folds": 2, "epochs": 1}
    model = tiny_encoder(tmp_path / "model", "bert", 0.3)
    with torch.nn.modules.module.register_module_forward_hook(jump):
        project = clusterlab.attribute(tmp_path / "t.csv", tmp_path / "p", model=model, **options)
    summary, ranked = project.table("attribution_summary"), project.table("word_rankings")
    assert summary["unconverged_windows"][0] == jumping
    assert f"{jumping} of 24 windows did not converge" in summary["verdict"][0]
    assert set(ranked.loc[ranked["word"] == "gun", "ranking"]) <= {"count", "tfidf"}
    assert set(ranked.loc[ranked["word"] == "fak", "explained"]) == {24 - jumping}
    assert "did not converge" in project.export(tmp_path / "x", "html")[0].read_text("utf-8")


@pytest.mark.slow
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
            own = windows.sample(np.array([number]), 0, None)
            read = "".join(chr(piece) for window in own for piece in windows[window])
            assert read == "".join(word * sizes[word] for word in text.split())
            assert 0 < windows.sizes(own).min() <= windows.sizes(own).max() <= room
        some = windows.sample(np.arange(4), 4, np.random.default_rng(0))
        assert windows.documents_of(some).tolist() == [0, 1, 2, 3]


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


@pytest.mark.slow
def test_groups_can_be_the_label_and_then_outdate_its_results(tmp_path, in_process):
    corpus, out = marked_documents(tmp_path / "texts.csv"), tmp_path / "p"
    (ways := tmp_path / "ways.csv").write_text("side,way\nsea,wet\nland,dry\n")
    small = {"label": "way", "folds": 2, "epochs": 1, "steps": 2, "explain_windows": 8}
    project = clusterlab.attribute(corpus, out, recode=ways, **QUICK | small)
    assert set(project.table("predictions")["label"]) == {"wet", "dry"}
    assert "out of date" not in cli("groups", out).stderr
    ways.write_text("side,way\nsea,dry\nland,wet\n")
    assert "before you changed your groups" in cli("groups", out, "--recode", ways).stderr
