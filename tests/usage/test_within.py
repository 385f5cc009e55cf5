"""Like compared with like, and what a comparison says that it rests on."""

import csv
import io
import warnings

import numpy as np
import pandas as pd
import pytest
from made import cli, jobs_in_process
from made_trials import made_trials

import clusterlab
from clusterlab.analyses.usage import highlights, keyword_chart
from clusterlab.analyses.usage.sides import side_names
from clusterlab.output.figures import printed
from clusterlab.output.pictures import FigureOptions, chart
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results

pytestmark = pytest.mark.usefixtures("in_process")
TRIALS = made_trials()
WOMEN, MEN = ("gender=female",), ("gender=male",)


def project_of(table, folder, **settings):
    table.to_csv(folder / "trials.csv", index=False)
    with jobs_in_process():
        return clusterlab.run(folder / "trials.csv", folder / "p", models="none", **settings)


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    return project_of(TRIALS, tmp_path_factory.mktemp("trials"))


@pytest.fixture(scope="module")
def results(trials):
    return Results(ProjectFolder(trials.path))


def contrasted(project, a=WOMEN, b=MEN, **options):
    """The table by word, and all its warnings as one text."""
    with warnings.catch_warnings(record=True, action="always") as raised:
        table = project.contrast(a, b, **options).set_index("word")
    return table, " ".join(str(one.message) for one in raised)


def test_a_keyword_of_the_offence_goes_and_one_of_gender_stays(trials):
    plain, within = contrasted(trials)[0], contrasted(trials, within="offence")[0]
    assert plain.loc["gown", "frequency_q"] < 0.001 and plain.loc["gown", "log_ratio"] > 1
    assert within.loc["gown", "frequency_p"] > 0.05
    assert 2 ** within.loc["gown", "log_ratio"] == pytest.approx(1, abs=0.25)
    assert within.loc["husband", "frequency_q"] < 0.001
    assert 2 ** within.loc["husband", "log_ratio"] == pytest.approx(3, rel=0.25)


def test_a_usage_of_the_offence_goes_and_one_of_gender_stays(trials):
    plain, within = contrasted(trials)[0], contrasted(trials, within="offence")[0]
    assert plain.loc["charge", "usage_q"] < 0.001 and plain.loc["charge", "usage_change"] > 0.3
    assert (
        within.loc["charge", "usage_p"] > 0.05 and abs(within.loc["charge", "usage_change"]) < 0.1
    )
    assert within.index[0] == "keep" and within.loc["keep", "usage_q"] < 0.001
    assert (within.drop("keep")["usage_q"] < 0.05).sum() <= 1


def test_every_row_has_its_denominators_and_its_rates(trials):
    table, said = contrasted(trials, within=["offence"])
    kept = TRIALS[TRIALS["offence"].isin(["theft", "fraud"])]
    for side, gender, documents, left_out in (("a", "female", 50, 2), ("b", "male", 60, 6)):
        row, count = (
            table.loc["gown"],
            kept[kept["gender"] == gender]["text"].str.count("gown").sum(),
        )
        assert (row[f"total_documents_{side}"], row[f"left_out_{side}"]) == (documents, left_out)
        assert (row[f"count_{side}"], row[f"total_words_{side}"]) == (count, 200 * documents)
        assert row[f"per_million_{side}"] == pytest.approx(1e6 * count / (200 * documents))
    assert said == (
        "Left out: 8 documents (2 of female and 6 of male), 6 because the other side has none with "
        "the same offence, and 2 because offence is blank."
    )


def test_the_command_names_its_sides_and_the_remedy_and_takes_several_fields(trials):
    command = "contrast", trials.path, "--a", *WOMEN, "--b", *MEN
    said = cli(*command).stderr
    assert "is female (52 documents, 10,400 words) with the text where gender is male (66 " in said
    assert "“theft” accounts for 77% of the documents in female, and 23% in male" in said
    assert '--within "offence"' in said
    commas = cli(*command, "--within", "offence, decade")
    assert commas.stdout == cli(*command, "--within", "offence", "--within", "decade").stdout
    assert next(csv.DictReader(io.StringIO(commas.stdout)))["within"] == "offence, decade"
    assert "Compared within offence and decade" in commas.stderr and "Warning" not in commas.stderr


@pytest.mark.parametrize(
    ("a", "b", "within", "expected"),
    [
        (WOMEN, MEN, (), ["offence"]),
        (WOMEN, MEN, ("offence",), []),
        (("court=old",), ("court=new",), (), ["decade"]),
        (("court=old",), ("court=new",), ("slice",), []),
        (("1800s",), ("1810s",), (), ["court"]),
        (("offence=theft", "1800-1819"), ("offence!=theft", "1800-1819"), (), ["gender"]),
    ],
)
def test_a_warning_names_what_else_differs_and_no_id(results, a, b, within, expected):
    found = highlights.overview(results, a, b, within)
    assert [one.field for one in found.imbalances] == expected == list(found.remedy)


def test_sides_of_different_times_are_warned_of_though_they_cannot_be_matched(results):
    names = [f"id={'|'.join(TRIALS['id'][start::2])}" for start in (0, 1)]
    found = highlights.overview(results, (names[0],), (names[1],))
    assert "the years up to the 1800s account for 100%" in found.warning
    assert "decade" not in found.remedy


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"within": "ofence"}, "no field “ofence”.*offence"),
        ({"within": "gender"}, "nothing alike to compare"),
        ({"within": "theme"}, "add it to both selections"),
        ({"kind": "verbs"}, "names, adjectives, other"),
    ],
)
def test_what_cannot_be_compared_is_explained(trials, options, message):
    with pytest.raises(clusterlab.ClusterLabError, match=message):
        trials.contrast(WOMEN, MEN, **options)


def test_too_few_matched_documents_get_no_p_values(trials):
    table, said = contrasted(trials, ["id=t0|t1|t55|t116|t117"], MEN, within="offence")
    assert table["frequency_p"].isna().all() and "no p-values" in said
    assert table["usage_change"].notna().any()


@pytest.mark.slow
def test_reprints_in_many_strata_carry_no_result(tmp_path):
    table = TRIALS.assign(bundle=[f"b{n % 12}" for n in range(len(TRIALS))])
    first = table.iloc[0]
    text = first["text"] + " The smithy stood there." * 3
    copies = [
        {**first, "bundle": f"b{n}", "text": f"Reprint {'abcdefghijkl'[n] * 3}. {text}"}
        for n in range(12)
    ]
    project = project_of(pd.concat([table, pd.DataFrame(copies)]), tmp_path, keep_duplicates=True)
    row = contrasted(project, within="bundle")[0].loc["smithy"]
    assert row["documents_a"] == 12 and row["frequency_p"] > 0.2


@pytest.mark.slow
def test_a_formula_that_opens_every_document_is_no_change_between_sides_of_unequal_size(tmp_path):
    random, words = (
        np.random.default_rng(0),
        sorted(set(TRIALS["text"][0].lower().replace(".", "").split())),
    )

    def sentence(own):
        return "{} {} said {} {}.".format(*random.choice(own, 4)).capitalize()

    texts = [
        " ".join(sentence(words[20:] if n else words[:20]) for n in range(12)) for _ in range(1000)
    ]
    table = pd.DataFrame({"year": 1801, "side": ["few"] * 150 + ["many"] * 850, "text": texts})
    found = contrasted(project_of(table, tmp_path), "side=few", "side=many", words=["said"])[0]
    assert found.loc["said", "usage_p"] > 0.01


def test_a_saved_selection_names_its_side_and_is_spelt_out(tmp_path):
    project = project_of(TRIALS, tmp_path)
    project.selections({"Early": "1800s"})
    found = highlights.overview(Results(ProjectFolder(project.path)), ("Early",), ("1810s",))
    assert found.comparison.a.name == "Early" and "Early [1800s] (59 doc" in found.comparison.basis
    assert [one.field for one in found.imbalances] == ["court"]


def test_the_kinds_divide_the_words_and_leave_their_figures_alone(trials, results):
    every = contrasted(trials)[0]
    parts = {kind: contrasted(trials, kind=kind)[0] for kind in ("names", "adjectives", "other")}
    assert set(parts["names"]["kind"]) <= {"PROPN"} and set(parts["adjectives"]["kind"]) <= {"ADJ"}
    assert "husband" in parts["other"].index and not {"PROPN", "ADJ"} & set(parts["other"]["kind"])
    pd.testing.assert_frame_equal(pd.concat(parts.values()).loc[every.index], every)
    for kind in parts:
        words = highlights.word_list(results, WOMEN, MEN, (), "a", kind).columns["word"]
        assert ("husband" in words) == (kind == "other")


def test_the_chart_has_the_keywords_with_a_caption_and_numbers(results):
    drawn = chart(keyword_chart.keywords, WOMEN, MEN, ("offence",))
    figure = printed(results, drawn, "svg", look=FigureOptions((11, 9)))
    (row,) = figure.numbers
    assert (row["word"], row["commoner_in"], row["total_words_b"]) == ("husband", "female", 12_000)
    assert row["times_as_frequent"] == pytest.approx(3, rel=0.25)
    assert "offence: the text where gender is female (50 documents, 10,000 words)" in figure.caption
    assert "Left out: 8 documents" in figure.caption and b"husband" in figure.data


@pytest.mark.parametrize(
    ("a", "b", "names"),
    [
        (("1950s", "bloc=East"), ("1950s", "bloc!=East"), ("East", "not East")),
        (("signed=yes",), ("signed=no", "1980s"), ("signed yes", "signed no, 1980s")),
        (("state=A1|A2|A3|A4",), ("state=B1|B2",), ("A1 and 3 more", "B1, B2")),
        (("from=USA",), ("to=USA",), ("from=USA", "to=USA")),
    ],
)
def test_sides_are_named_by_what_sets_them_apart(a, b, names):
    assert side_names(a, b) == names
