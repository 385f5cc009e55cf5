import json
import shutil

import numpy as np
import pytest
from made import cli, jobs_in_process, rows, stored
from planted import write_tales
from scipy.stats import false_discovery_control, fisher_exact, norm, t

import clusterlab
from clusterlab.analyses.events.odds import Chain, event_odds

pytestmark = pytest.mark.usefixtures("in_process")
KILL, COOK, SAY = (("kill", "agent"), ("domestic, cook", "agent"), ("communication, ask", "agent"))


def find(odds, unit, analysis="unigram", **where):
    wanted = {"analysis": analysis, "type": unit[0], "role": unit[1], **where}
    (row,) = [row for row in odds if wanted.items() <= row.items()]
    return row


def test_odds_ratios_on_a_worked_example():
    odds = event_odds(
        [
            Chain(0, True, [KILL] * 6 + [("", "agent")] * 2 + [COOK] * 2),
            Chain(0, False, [COOK] * 7 + [SAY] * 4),
        ]
    )
    assert find(odds, KILL)["odds_ratio"] == pytest.approx((6.5 / 4.5) / (0.5 / 11.5))
    assert find(odds, COOK)["odds_ratio"] == pytest.approx((2.5 / 8.5) / (7.5 / 4.5))
    assert {row["type"] for row in odds} == {KILL[0], COOK[0]}
    assert all("low" not in row for row in odds)


def test_the_commonest_verbs_stand_beside_their_type():
    verbs = ["slay"] * 3 + ["kill"] * 4 + ["murder", "hang", "hang", "boil"]
    odds = event_odds(
        [Chain(0, True, [KILL] * 10 + [COOK], verbs), Chain(0, False, [COOK], ["fry"])]
    )
    assert find(odds, KILL)["verbs"] == "kill, slay, hang"


def test_neighbours_skip_minor_events_and_chains_fall_into_thirds():
    his, hers = [KILL, SAY, COOK], [COOK, ("travel", "agent"), COOK]
    odds = event_odds(
        [Chain(n, male, his if male else hers) for n in range(5) for male in (True, False)]
    )
    before = find(odds, KILL, "before", anchor=COOK[0])
    assert (before["male"], before["female"], before["odds_ratio"]) == (5, 0, pytest.approx(121))
    assert not [row for row in odds if row["analysis"] == "after"]
    assert {
        (r["section"], r["type"]) for r in odds if r["analysis"] == "section" and r["male"]
    } == {
        ("beginning", KILL[0]),
        ("middle", SAY[0]),
    }


def made_chains(seed, bias=1.0, stories=60):
    """Stories differ in what happens in them, and in how much of it is men's."""
    draw, units = np.random.default_rng(seed), [(f"type {n}", "agent") for n in range(12)]
    for story in range(stories):
        shares = draw.dirichlet(np.ones(12))
        for male in (True, False):
            own = shares * ([bias if male else 1] + [1] * 11)
            events = draw.choice(12, draw.integers(3, 40), p=own / own.sum())
            yield Chain(story, male, [units[n] for n in events])


def test_intervals_match_a_plain_bootstrap_and_cover_a_planted_ratio():
    chains = list(made_chains(0, bias=4))
    row = find(event_odds(chains), ("type 0", "agent"))
    cells = np.array(
        [[sum(e[0] == "type 0" for e in c.events), len(c.events)] for c in chains]
    ).reshape(-1, 4)
    draw = np.random.default_rng(5)
    m, men, f, women = cells[draw.integers(60, size=(4000, 60))].sum(axis=1).T
    ratios = (m + 0.5) / (men - m + 0.5) / ((f + 0.5) / (women - f + 0.5))
    assert [row["low"], row["high"]] == pytest.approx(np.quantile(ratios, [0.025, 0.975]), rel=0.06)
    assert 1.5 < row["low"] < 4 < row["high"] * 1.2
    assert (row["leans"], row["significant"]) == ("male", True)
    m, men, f, women = cells.sum(axis=0)
    assert row["p"] >= fisher_exact([[m, men - m], [f, women - f]], "greater").pvalue


def test_false_discoveries_are_corrected_within_each_analysis():
    odds = event_odds(made_chains(0, bias=4, stories=20))
    for analysis in ("unigram", "section", "before", "after"):
        p, q = np.array([(r["p"], r["q"]) for r in odds if r["analysis"] == analysis]).T
        assert q == pytest.approx(false_discovery_control(p))


def test_the_interval_of_few_stories_is_stretched_as_students_t_stretches_the_normal():
    # Each of five stories has 40 killings and 100 events of each gender. Two have 30 by men, and
    # the others 10. A resample has none of the two with p = 0.078, and five with p = 0.010.
    chains = [
        Chain(story, male, [KILL] * kills + [COOK] * (100 - kills))
        for story, his in enumerate((30, 30, 10, 10, 10))
        for male, kills in ((True, his), (False, 40 - his))
    ]
    low, seen, high = (
        np.log((his + 0.5) / (500.5 - his) / ((200.5 - his) / (300.5 + his)))
        for his in (50, 90, 130)
    )
    expected = seen + t.isf(0.025, 4) / norm.isf(0.025) * (np.array([low, high]) - seen)
    row = find(event_odds(chains), KILL)
    assert np.log([row["low"], row["high"]]) == pytest.approx(expected)


def test_swapping_all_genders_inverts_ratios_and_intervals():
    chains = list(made_chains(1, bias=3))
    first, second = event_odds(chains), event_odds([c._replace(male=not c.male) for c in chains])
    assert len(first) > 100
    for a, b in zip(first, second, strict=True):
        assert [a["odds_ratio"], a["low"], a["q"]] == pytest.approx(
            [1 / b["odds_ratio"], 1 / b["high"], b["q"]]
        )


@pytest.mark.slow
def test_without_a_bias_the_corrected_flag_is_rare_and_one_story_cannot_raise_it():
    null = [event_odds(made_chains(seed)) for seed in range(20)]
    assert (
        sum(any(r["significant"] for r in odds if r["analysis"] == "unigram") for odds in null) <= 2
    )
    assert not find(event_odds([*made_chains(0), Chain(0, False, [COOK] * 50)]), COOK)[
        "significant"
    ]


def bursty_chains(seed, stories):
    """Stories of unequal length, in which each character has favourite events. No gender has."""
    draw, units = np.random.default_rng(seed), [(f"travel, {n}", "agent") for n in range(15)]
    for story in range(stories):
        shares, length = draw.dirichlet(np.full(15, 2)), draw.lognormal(3, 1)
        for male in (True, False):
            events = 1 + int(length * (1 + male) * draw.lognormal(0, 0.5))
            chosen = draw.choice(15, events, p=draw.dirichlet(10 * shares + 0.001))
            yield Chain(story, male, [units[n] for n in chosen])


@pytest.mark.slow
@pytest.mark.parametrize("stories", [5, 12, 50])
def test_without_a_bias_at_most_one_type_in_twenty_leans(stories):
    odds = [row for seed in range(25) for row in event_odds(bursty_chains(seed, stories))]
    single = [row for row in odds if row["analysis"] == "unigram"]
    assert np.mean([row["p"] < 0.05 for row in single]) <= 0.05
    assert np.mean([bool(row["leans"]) for row in single]) <= 0.06


def test_one_long_story_of_men_does_not_make_every_other_type_female():
    long = Chain(60, True, [SAY] * 20_000)
    single = [row for row in event_odds([*made_chains(0), long]) if row["analysis"] == "unigram"]
    assert len(single) == 13
    assert min(row["p"] for row in single) > 0.05


def test_a_rare_event_of_one_gender_does_not_lean():
    others = [
        Chain(n, male, [SAY] * (14 if male else 6)) for n in range(30) for male in (True, False)
    ]
    in_one_story, in_five = (
        [Chain(0, False, [COOK] * 6)],
        [Chain(n, True, [KILL]) for n in range(5)],
    )
    odds = event_odds(others + in_one_story + in_five)
    assert (find(odds, COOK)["leans"], find(odds, KILL)["leans"]) == ("", "")


@pytest.fixture(scope="module")
def told(tmp_path_factory):
    pytest.importorskip("en_core_web_sm")
    folder = tmp_path_factory.mktemp("told")
    write_tales(folder / "tales")
    with jobs_in_process():
        cli("events", folder / "tales", "--out", folder / "p")
    return folder


def test_made_stories_show_their_planted_bias_and_offsets_point_into_the_files(told):
    project = clusterlab.open_project(told / "p")
    odds = project.table("event_odds").to_dict("records")
    assert (find(odds, KILL)["leans"], find(odds, COOK)["leans"]) == ("male", "female")
    assert find(odds, COOK)["stereotype"] == "female"
    assert (find(odds, KILL)["male"], find(odds, KILL)["female"]) == (16, 0)
    texts = {path.stem: path.read_text("utf-8") for path in (told / "tales").iterdir()}
    for row in rows(told / "p" / "results" / "mentions.csv"):
        assert texts[row["document"]][int(row["start"]) : int(row["end"])] == row["text"]
    events = project.table("events")
    kills = events[events["verb"] == "kill"]
    assert {texts[e.document][e.start : e.end] for e in kills.itertuples()} == {"kill", "killed"}
    assert not kills.loc[kills["negated"], "counted"].any()
    assert "Event chains" in project.export(told / "x", "html")[0].read_text("utf-8")


def test_the_share_that_leans_counts_the_planted_types(told):
    project = clusterlab.open_project(told / "p")
    (single,) = project.table("event_leaning").query("analysis == 'unigram'").itertuples()
    leans = list(project.table("event_odds").query("analysis == 'unigram'")["leans"])
    assert (single.units, single.male, single.female) == (
        len(leans),
        leans.count("male"),
        leans.count("female"),
    )
    assert single.male_share == single.male / single.units > 0


def test_passing_descriptions_are_left_out_unless_they_are_asked_for(tmp_path):
    pytest.importorskip("en_core_web_sm")
    text = "Mary sang. She laughed. A porter coughed. The king came. He sat. He ate. Mary wept."
    (tmp_path / "tale.txt").write_text(text)
    few, every = (
        clusterlab.events(tmp_path / "tale.txt", tmp_path / f"p{n}", passing=bool(n))
        for n in (0, 1)
    )
    assert set(few.table("characters")["name"]) == {"Mary", "the king"}
    assert set(every.table("characters")["name"]) == {"Mary", "the king", "the porter"}
    assert list(few.table("event_summary")["passing"]) == [1]


def test_corrections_apply_without_parsing_again_and_one_gender_gets_a_statement(told, tmp_path):
    project = shutil.copytree(told / "p", tmp_path / "p")
    names = {
        f"{path.name}": {"genders": {"Mary": "male", "Nobody": "male"}}
        for path in (told / "tales").iterdir()
    }
    gone = {"gone.txt": {"genders": {"Mary": "male"}}}
    (project / "annotations.json").write_text(json.dumps({"characters": names | gone}))
    before = stored(project, "parses")
    done = cli("events", told / "tales", "--out", project, "--slice-by", "decade")
    assert "No female character has an event" in " ".join(done.stdout.split())
    assert "no character “Nobody” now" in done.stderr
    page = clusterlab.open_project(project).export(tmp_path / "x", "html")[0].read_text("utf-8")
    assert f"We corrected {len(names)} characters." in page
    assert (rows(project / "results" / "event_odds.csv"), stored(project, "parses")) == ([], before)
    assert [row["slice"] for row in rows(project / "results" / "event_summary.csv")] == [
        "all",
        "1850s",
        "1860s",
    ]


def test_an_old_failure_of_events_does_not_fail_the_main_job(told, tmp_path):
    project = shutil.copytree(told / "p", tmp_path / "p")
    record = json.loads((project / "project.json").read_text("utf-8"))
    record["analyses"]["events"]["failures"] = [["tale.txt", "Failed. It ran out of memory."]]
    (project / "project.json").write_text(json.dumps(record))
    cli("run", told / "tales", "--out", project, "--models", "none", status=0)
    assert "out of memory" in (project / "results" / "problems.csv").read_text("utf-8")


def test_conllu_needs_no_parser_and_a_story_may_have_no_characters(tmp_path):
    lines = ["1 It it PRON PRP _ 2 nsubj _ _", "2 rained rain VERB VBD _ 0 root _ _"]
    (tmp_path / "weather.conllu").write_text("\n".join(lines).replace(" ", "\t") + "\n\n")
    done = cli("events", tmp_path / "weather.conllu", "--out", tmp_path / "p")
    assert "No characters were found" in " ".join(done.stdout.split())
    assert "own parses" in done.stderr
    (tmp_path / "plain.txt").write_text("She sang.")
    refused = cli(
        "events", tmp_path / "plain.txt", "--out", tmp_path / "q", "--parser", "stanza", status=2
    )
    assert "clusterlab download --parser stanza" in refused.stderr


def test_tables_of_other_files_are_not_exported_in_silence(told, tmp_path):
    project, tales = (shutil.copytree(told / name, tmp_path / name) for name in ("p", "tales"))
    next(tales.iterdir()).unlink()
    clusterlab.run(tales, project, models="glove", min_count=1, k=2)
    assert (
        "events were made from other files" in cli("export", project, "--to", tmp_path / "x").stderr
    )
    assert len(rows(tmp_path / "x" / "documents.csv")) == 8
    assert "other files" not in cli("events", tales, "--out", project).stderr
