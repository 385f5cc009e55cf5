"""Teaching and checking themes, with the planted subjects standing in for the user."""

import io
import shutil

import numpy as np
import pandas as pd
import pytest
import subjects
from made import cli, jobs_in_process
from subjects import MADE

import clusterlab
from clusterlab.analyses.themes import editing, queries
from clusterlab.analyses.themes.stored import themes_of
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results
from clusterlab.statistics.validation import validate
from clusterlab.text.lists import read_seeds

pytestmark = pytest.mark.usefixtures("in_process")
NOUNS = [[word for word, _ in theme[20:]] for theme in MADE.themes]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("taught")
    planted = subjects.write(folder / "texts")
    with jobs_in_process():
        clusterlab.run(folder / "texts", folder / "p", models="none", themes=4)
    return folder, planted


class Study:
    def __init__(self, folder, planted):
        self.texts, self.path, self.planted = folder / "texts", folder / "p", planted

    def run(self, *flags, status=0):
        return cli("run", self.texts, "--out", self.path, "--models", "none", *flags, status=status)

    def table(self, name):
        return clusterlab.open_project(self.path).table(name)

    def passages(self):
        labels = self.table("themes").groupby("theme")["label"].first()
        table = subjects.with_subjects(clusterlab.open_project(self.path), self.planted)
        return table.assign(label=table["theme"].map(labels))

    def theme_of(self, subject):
        return int(self.passages().query(f"subject == {subject}")["theme"].mode()[0])

    def results(self):
        return Results(ProjectFolder(self.path))

    def edit(self, function, *arguments):
        before, after, _ = function(self.results(), *arguments)
        ProjectFolder(self.path).update_corrections(
            lambda saved: saved.with_all_edits(before, after)
        )
        return before, after

    def mark(self, theme, passage, belongs):
        place = int(themes_of(self.results()).passages.bounds[passage])
        return self.edit(editing.mark, theme, place, belongs)

    def judged(self, theme, belongs):
        table = pd.read_csv(io.StringIO(cli("check", self.path, theme).stdout))
        pairs = zip(table["document"], table["passage"], strict=True)
        truth = [belongs(self.planted[document][number - 1]) for document, number in pairs]
        return table.assign(belongs=np.where(truth, "yes", "no"))


@pytest.fixture
def study(original, tmp_path):
    shutil.copytree(original[0], tmp_path / "own")
    return Study(tmp_path / "own", original[1])


def test_seeds_gather_their_subject_and_leave_the_other_themes_as_they_were(study, tmp_path):
    before = study.passages()
    seeds = f"{NOUNS[1][0]},Trade\n{NOUNS[1][1][:5]}*,Trade\natlantis,Trade\n"
    (tmp_path / "seeds.csv").write_text(seeds)
    done = study.run("--themes", 4, "--theme-seeds", tmp_path / "seeds.csv")
    after = study.passages()
    assert "not in the corpus: atlantis" in done.stderr
    assert ((after["label"] == "Trade") == (after["subject"] == 1)).mean() > 0.99
    others = before["subject"] != 1
    assert (after[["theme", "label"]] == before[["theme", "label"]])[
        others
    ].to_numpy().mean() > 0.99
    suggested = queries.teaching(study.results(), study.theme_of(1)).suggested
    assert {MADE.theme_of[word.lower()] for word in suggested} == {1}
    assert NOUNS[1][0] not in suggested


@pytest.mark.parametrize("seed", ["atlantis", MADE.themes[5][25][0]], ids=["absent", "scattered"])
def test_a_theme_that_the_corpus_does_not_support_is_not_filled_and_has_its_curve(study, seed):
    study.edit(editing.set_seeds, "Myth", [seed])
    project = clusterlab.open_project(study.path)
    assert "hardly supports" in project.table("themes").query("label == 'Myth'")["note"].iloc[0]
    assert all(seed in text for text in project.passages("Myth")["text"])
    assert len(project.table("theme_trends").query("label == 'Myth'")) == 3


def test_a_partly_filled_column_teaches_and_its_examples_stay(tmp_path):
    given = {f"{1850 + 2 * (n % 12)}_d{n}": "" for n in range(160)}
    planted = subjects.write(tmp_path / "first", documents=160, passages=1)
    for name in list(given)[:24]:
        given[name] = f"Kind {'abcd'[planted[name][0]]}"
    given[odd := next(name for name in list(given)[24:] if planted[name] == [0])] = "kind B"
    subjects.write(tmp_path / "texts", 160, 1, fields=lambda name: {"kind": given[name]})
    study = Study(tmp_path, planted)
    study.run("--themes", 4, "--theme-examples", "kind")
    passages = study.passages().set_index("document")
    assert passages.loc[odd, "label"] == "Kind b"
    assert (passages["label"].str[-1] == passages["subject"].map("abcd".__getitem__)).mean() > 0.95
    assert not study.table("themes")["note"].fillna("").str.contains("was divided").any()
    study.run("--theme-examples", "kind")
    assert study.table("themes")["note"].str.contains("whole corpus was divided").any()
    assert "no field “sort”" in study.run("--theme-examples", "sort", status=2).stderr


def test_marks_hold_survive_new_runs_and_edits_of_the_text_and_can_be_undone(study):
    theme, passages = study.theme_of(0), study.passages()
    label = passages.query(f"theme == {theme}")["label"].iloc[0]
    inside = passages.query("subject == 0 and passage > 2").iloc[0]
    outside = passages.query(f"subject == 2 and document != '{inside.document}'").iloc[0]
    study.mark(theme, inside.name, False)
    before, after = study.mark(theme, outside.name, True)
    now = study.passages()["label"]
    assert now[inside.name] != label == now[outside.name]
    assert (now == passages["label"]).mean() > 0.95

    # The first passage goes, so that the marked one has another number.
    path = study.texts / f"{inside.document}.conllu"
    path.write_text("\n\n".join(path.read_text().split("\n\n")[15:]))
    study.run("--themes", 5, "--slice-by", "20y")
    table = study.table("theme_passages").set_index(["document", "passage"])["theme"]
    theme = themes_of(study.results()).number_of(label)
    assert (
        table[inside.document, inside.passage - 1]
        != theme
        == table[outside.document, outside.passage]
    )

    (study.texts / f"{outside.document}.conllu").unlink()
    assert "1 mark cannot be used" in study.run("--themes", 4).stderr
    marks = clusterlab.open_project(study.path).marks()
    assert marks["note"].str.startswith("Lost").tolist() == [False, True]
    ProjectFolder(study.path).update_corrections(lambda saved: saved.with_all_edits(after, before))
    assert clusterlab.open_project(study.path).marks()["belongs"].tolist() == ["no"]


def test_a_few_long_examples_do_not_take_the_whole_corpus(tmp_path):
    given = {"1850_d0": "Arms", "1852_d1": "Trade"}
    planted = subjects.write(tmp_path / "texts", fields=lambda name: {"kind": given.get(name, "")})
    (study := Study(tmp_path, planted)).run("--theme-examples", "kind")
    assert study.passages()["label"].isin(["Arms", "Trade"]).mean() < 0.5


def test_a_theme_that_the_table_names_by_digits_can_be_checked_and_hidden(tmp_path):
    given = {"1850_d0": "31"}
    planted = subjects.write(tmp_path / "texts", fields=lambda name: {"code": given.get(name, "")})
    (study := Study(tmp_path, planted)).run("--theme-examples", "code")
    judged = study.judged("31", lambda subject: subject == 0)
    judged.to_csv(tmp_path / "judged.csv", index=False)
    cli("marks", study.path, "--import", tmp_path / "judged.csv")
    study.edit(editing.hide, "31")
    study.edit(editing.hide, "31", False)
    assert study.table("theme_checks")["judged"].tolist() == [len(judged)]


def test_marks_can_be_exported_after_a_run_that_finds_no_themes(study):
    study.mark(1, 0, True)
    for path in sorted(study.texts.glob("*.conllu"))[1:]:
        path.unlink()
    assert "There are no themes" in study.run().stdout
    assert clusterlab.open_project(study.path).marks()["belongs"].tolist() == ["yes"]


def test_a_theme_whose_seeds_are_forgotten_says_why_it_is_empty(study):
    study.edit(editing.set_seeds, "Trade", NOUNS[1][:2])
    study.mark("Trade", 0, False)
    study.run("--themes", 4, "--reset-words")
    row = study.table("themes").query("label == 'Trade'").iloc[0]
    assert row["passages"] == 0 and row["note"].startswith("It has no seeds and no examples")


def test_marks_and_passages_saved_beside_the_corpus_are_not_its_metadata(study):
    study.judged(1, lambda subject: subject == 0).to_csv(study.texts.parent / "judged.csv")
    (study.texts.parent / "read.csv").write_text(cli("passages", study.path, 1).stdout)
    assert "out of date" not in cli("themes", study.path).stderr
    study.run("--themes", 4)
    assert not {"theme", "confidence"} & set(study.results().documents[0]["fields"])


def test_a_mark_follows_its_text_when_the_rows_of_a_table_are_reordered(tmp_path):
    random = np.random.default_rng(0)
    texts = [f"The {' and the '.join(random.choice(NOUNS[n % 3], 12))}." for n in range(60)]
    study = Study(tmp_path, {})
    study.texts = tmp_path / "letters.csv"
    pd.DataFrame({"year": 1850, "text": texts}).to_csv(study.texts, index=False)
    study.run()
    study.mark("Mine", 0, True)
    pd.DataFrame({"year": 1850, "text": texts[::-1]}).to_csv(study.texts, index=False)
    study.run()
    assert [one.marks for one in themes_of(study.results()).lessons.values()] == [{59: True}]


def test_two_categories_with_a_few_stray_examples_do_not_take_the_whole_corpus(tmp_path):
    planted = subjects.write(tmp_path / "first", documents=160, passages=1)
    of = [[name for name, own in planted.items() if own == [subject]] for subject in range(4)]
    given = dict.fromkeys([*of[0][:12], of[2][0]], "Arms")
    given |= dict.fromkeys([*of[1][:12], of[3][0]], "Trade")
    subjects.write(tmp_path / "texts", 160, 1, fields=lambda name: {"kind": given.get(name, "")})
    (study := Study(tmp_path, planted)).run("--theme-examples", "kind")
    passages = study.passages()
    assert (passages["label"].isin(["Arms", "Trade"]) == (passages["subject"] < 2)).mean() > 0.9


def test_renaming_one_theme_moves_no_passage_of_a_taught_one(study):
    study.edit(editing.set_seeds, "Trade", NOUNS[1][:2])
    before = study.table("theme_passages")
    study.edit(editing.rename, study.theme_of(0), "War")
    assert study.table("theme_passages").equals(before)


def test_rename_merge_split_and_hide(study):
    before, themes = study.passages(), [study.theme_of(subject) for subject in range(4)]
    study.edit(editing.rename, themes[0], "War")
    assert study.passages()["theme"].equals(before["theme"])
    with pytest.raises(clusterlab.ClusterLabError, match="Another theme is called"):
        study.edit(editing.rename, themes[1], "war")
    study.edit(editing.merge, themes[:2])
    merged = study.passages()
    assert (merged["label"] == "War").equals(before["theme"].isin(themes[:2]))
    study.edit(editing.split, themes[0])
    halves = study.passages().query("subject < 2")
    assert pd.crosstab(halves["subject"], halves["label"]).max().sum() > 0.97 * len(halves)
    assert halves["label"].nunique() == 2
    study.edit(editing.hide, themes[3])
    assert (study.passages()["theme"] == 0).equals(before["theme"] == themes[3])
    assert "hidden" in study.table("themes").query("theme == 0")["note"].iloc[0]
    study.edit(editing.hide, before.query(f"theme == {themes[3]}")["label"].iloc[0], False)
    assert (study.passages()["theme"] == themes[3]).equals(before["theme"] == themes[3])


def test_a_check_measures_a_theme_that_is_half_wrong_and_goes_out_of_date(study, tmp_path):
    themes = [study.theme_of(subject) for subject in range(4)]
    study.edit(editing.merge, themes[:2])
    study.edit(editing.rename, themes[0], "War")
    taught = study.passages().query("subject == 0").iloc[0]
    study.mark(themes[0], taught.name, True)
    assert set(study.table("themes")["status"]) == {"estimate"}
    judged, before = study.judged("War", lambda subject: subject == 0), study.passages()
    assert len(judged) == 50 and not set(judged.columns) & {"confidence", "label"}
    assert (taught.document, taught.passage) not in set(
        zip(judged.document, judged.passage, strict=True)
    )
    judged.to_csv(tmp_path / "judged.csv", index=False)
    cli("marks", study.path, "--import", tmp_path / "judged.csv")
    assert study.passages().equals(before)

    (row,) = pd.read_csv(study.path / "results" / "theme_checks.csv").itertuples()
    precision = (before.query("label == 'War'")["subject"] == 0).mean()
    assert row.status == "checked" and row.precision_low < precision < row.precision_high < 0.9
    assert row.corrected_share_low < (before["subject"] == 0).mean() < row.corrected_share_high
    assert row.recall == 1 and row.corrected_share < 0.8 * row.share
    report = clusterlab.open_project(study.path).export(tmp_path / "out", "html")[0]
    assert "random sample of 50 passages" in report.read_text("utf-8")

    study.edit(editing.merge, [themes[0], themes[2]])
    (row,) = study.table("theme_checks").itertuples()
    assert row.status == "estimate" and 0 < row.to_judge <= 50 and np.isnan(row.precision)


def test_two_coders_and_files_of_marks_as_people_save_them(study, tmp_path):
    study.edit(editing.rename, study.theme_of(0), "War")
    first = study.judged("War", lambda subject: subject == 0)
    first["belongs"] = ["yes"] * 25 + ["no"] * 25
    first.to_excel(tmp_path / "a.xlsx", index=False)
    second = first.assign(belongs=["Y"] * 20 + ["N"] * 5 + ["Y"] * 10 + ["N"] * 15, remark="hm")
    (tmp_path / "b.csv").write_text(
        "Coded by me\n" + second.to_csv(index=False, sep=";"), "utf-8-sig"
    )
    project = clusterlab.open_project(study.path)
    (row,) = project.agreement(tmp_path / "a.xlsx", tmp_path / "b.csv").itertuples()
    # Chance agreement is 0.5 × 0.6 + 0.5 × 0.4.
    assert (row.agreement, row.kappa, row.only_first) == (0.7, pytest.approx(0.4), 5)

    saved = (study.path / "annotations.json").read_bytes()
    for column, value in (("belongs", "perhaps"), ("document", "elsewhere"), ("passage", "x")):
        bad = first.astype(object)
        bad.loc[7, column] = value
        bad.to_csv(tmp_path / "bad.csv", index=False)
        refusal = cli("marks", study.path, "--import", tmp_path / "bad.csv", status=2).stderr
        assert "Line 9 of" in refusal and (study.path / "annotations.json").read_bytes() == saved
    assert len(project.marks(tmp_path / "b.csv")) == len(project.marks(tmp_path / "a.xlsx")) == 50


@pytest.mark.parametrize(
    "text",
    [
        "arms race,Arms\ncolonial*,Empire\n",
        "My seed words\n\nword,theme\nArms race,Arms\nColonial*,Empire\n",
        "Seeds for chapter two,,\narms race,Arms,from Smith\ncolonial*,Empire,mine\n",
        "no;theme;seed;why\n1;Arms;arms race;\n2;Empire;colonial*;broad\n",
    ],
)
def test_seed_files_as_people_save_them(text, tmp_path):
    (path := tmp_path / "seeds.csv").write_text(text)
    assert read_seeds(path, "en") == {"arms_race": "Arms", "colonial*": "Empire"}


@pytest.mark.parametrize(
    "line", ["navy", "army,navy,fleet,Arms", "war AND peace,Arms", "gun,Empire"]
)
def test_a_bad_line_of_seeds_is_named(line, tmp_path):
    (path := tmp_path / "seeds.csv").write_text(f"gun,Arms\n{line}\n")
    with pytest.raises(clusterlab.ClusterLabError, match="Line 2 of"):
        read_seeds(path, "en")


def test_the_estimates_of_a_worked_example_and_the_coverage_of_their_intervals():
    sizes, judged = np.array([0.1, 0.1, 0.3, 0.5]), np.array([20, 12, 10, 8])
    found = validate(sizes, judged, np.array([16, 3, 1, 0]), (0, 0))
    assert [one.value for one in found] == pytest.approx([0.8, 0.08 / 0.135, 0.135])
    random, rates = np.random.default_rng(0), np.array([0.7, 0.3, 0.05, 0.005])
    truth = 0.7, 0.07 / (rates @ sizes), rates @ sizes
    trials = (validate(sizes, judged, random.binomial(judged, rates), (0, 0)) for _ in range(40))
    held = [[e.low <= t <= e.high for e, t in zip(one, truth, strict=True)] for one in trials]
    assert np.mean(held, axis=0).min() >= 0.9
