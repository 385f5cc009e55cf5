"""Contrasts of a made corpus, whose second decade differs in known ways."""

import csv
import io
import math

import numpy as np
import pandas as pd
import pytest
from made import Themes, cli, jobs_in_process
from scipy.stats import false_discovery_control, spearmanr

import clusterlab

pytestmark = pytest.mark.usefixtures("in_process")
MADE = Themes(size=12, seed=1)
HOSTS = [word for word, _ in MADE.themes[0][12:17]]
DONORS = [word for word, _ in MADE.themes[1][12:17]]
SHARES = [0.1, 0.3, 0.5, 0.7, 0.9]
KEY, GONE = MADE.themes[2][0][0], MADE.themes[2][1][0]


def changed(year, sentence):
    def word_for(word):
        for host, donor, share in zip(HOSTS, DONORS, SHARES, strict=True):
            if word in (host, donor) and MADE.random.random() < share:
                return host if word == donor else "elided"
        return KEY if word == GONE else word

    return [(word_for(word), tag) for word, tag in sentence] if year == 1861 else sentence


@pytest.fixture(scope="module")
def contrasted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("contrasted")
    MADE.write(folder / "texts", documents=12, sentences=400, change=changed)
    with (folder / "texts" / "1851_texta.conllu").open("a") as file:
        file.write("1\tbursty\t_\tNOUN\t_\t_\t0\troot\t_\t_\n\n" * 300)
    with jobs_in_process():
        return clusterlab.run(folder / "texts", folder / "p", models="none")


def test_grafts_rank_by_their_share_and_the_rest_stay_quiet(contrasted):
    table = contrasted.contrast("1850s", "1860s").set_index("word")
    assert spearmanr(table.loc[HOSTS, "usage_change"], SHARES).statistic >= 0.9
    assert table.index[0] == HOSTS[-1] and table["usage_q"].iloc[0] < 0.01
    assert {MADE.theme_of[word] for word in table["context_b"].iloc[0].split(", ")} == {1}
    assert table.loc[KEY, "log_ratio"] == pytest.approx(-1, abs=0.4)
    assert table.loc[KEY, "frequency_p"] < 0.01
    assert table.loc["bursty", "count_a"] == 300 and table.loc["bursty", "frequency_p"] > 0.3
    quiet = table.loc[[word for word, theme in MADE.theme_of.items() if theme > 2]]
    assert (quiet[["usage_p", "frequency_p"]] <= 0.05).mean().max() < 0.1


def test_words_that_did_not_change_have_no_distance_in_excess_of_chance(contrasted):
    table = contrasted.contrast("1850s", "1860s").set_index("word")
    quiet = table.loc[[word for word, theme in MADE.theme_of.items() if theme > 2]]
    assert quiet["usage_excess"].mean() < quiet["usage_distance"].mean() / 4


def test_the_log_ratio_is_hardies_and_q_is_benjamini_and_hochbergs(contrasted):
    table = contrasted.contrast("1850s", "1860s").set_index("word")
    # Each decade has 48,000 words, and the first has 300 more of "bursty".
    assert table.loc["bursty", "log_ratio"] == pytest.approx(
        math.log2(300.5 / 48_300 / (0.5 / 48_000))
    )
    for test in ("usage", "frequency"):
        p, q = table[[f"{test}_p", f"{test}_q"]].dropna().to_numpy(float).T
        assert q == pytest.approx(false_discovery_control(p))


def test_the_command_with_a_list_of_words(contrasted, tmp_path):
    pair = [word for word, _ in MADE.filler[:2]]
    first = contrasted.search(" ".join(pair), "1850s")
    (tmp_path / "words.txt").write_text(f"{GONE.upper()}\natlantis\n{' '.join(pair)}\n")
    printed = cli(
        "contrast",
        contrasted.path,
        "--a",
        "1850s",
        "--b",
        "1860-1869",
        "--words",
        tmp_path / "words.txt",
    )
    table = {row["word"]: row for row in csv.DictReader(io.StringIO(printed.stdout))}
    count = len(contrasted.search(GONE))
    assert (table[GONE]["count_a"], table[GONE]["count_b"], table[GONE]["usage_p"]) == (
        str(count),
        "0",
        "",
    )
    assert float(table[GONE]["log_ratio"]) == pytest.approx(math.log2(2 * count + 1), abs=0.02)
    assert (table["atlantis"]["count_a"], table["atlantis"]["log_ratio"]) == ("0", "")
    assert int(table["_".join(pair)]["count_a"]) == len(first) > 0


def test_shared_documents_are_refused_and_few_get_no_p_values(contrasted):
    with pytest.raises(clusterlab.ClusterLabError, match="share 12 documents"):
        contrasted.contrast("1850s", "1800-1899")
    with pytest.warns(UserWarning, match="no p-values"):
        table = contrasted.contrast("document=1851_textb", "1860s", HOSTS)
    assert table["usage_p"].isna().all() and table["usage_change"].notna().all()


def test_a_listed_word_has_the_figures_that_it_has_among_all_words(contrasted):
    columns = ["usage_change", "usage_p", "frequency_p"]
    every = contrasted.contrast("1850s", "1860s").set_index("word").loc[HOSTS, columns]
    listed = contrasted.contrast("1850s", "1860s", HOSTS).set_index("word").loc[HOSTS, columns]
    assert np.allclose(listed, every, rtol=1e-3)


@pytest.fixture(scope="module")
def unequal(tmp_path_factory):
    """Two sides of one population, in documents of very unequal length, and some odd documents."""
    random = np.random.default_rng(0)
    words = [a + b + c for a in "bdfgklmnpr" for b in ("alo", "emi", "uro") for c in "kmnprstvxz"]
    subjects = random.dirichlet(np.full(len(words), 0.2), 9)

    def text(sentences, subject=None):
        own = random.integers(8, size=sentences) if subject is None else [subject] * sentences
        return " ".join(
            " ".join(random.choice(words, 12, p=subjects[n])).capitalize() + "." for n in own
        )

    rows = []
    for number in range(60):
        own = text(int(random.lognormal(3.5, 1)) + 3)
        key = " Keyword." * 3 if number < 28 else ""
        rows.append(("a" if number < 30 else "b", own + key))
    rows.append(("surname", text(400) + " Smithers." * 200))
    rows.append(("novel", text(12_000, 8)))
    speech = text(150, 8)
    rows += [("copy", f"Reprint {letter * 3}. {speech}") for letter in "abcdefghij"]
    folder = tmp_path_factory.mktemp("unequal")
    table = pd.DataFrame(rows, columns=["part", "text"]).assign(year=1900)
    table.to_csv(folder / "texts.csv", index=False)
    with jobs_in_process():
        return clusterlab.run(folder / "texts.csv", folder / "p", models="none")


def test_a_word_of_most_documents_is_a_keyword_and_a_word_of_one_is_not(unequal):
    table = unequal.contrast("part=a|surname", "part=b").set_index("word")
    assert table.loc["keyword", "frequency_q"] < 0.001
    assert table.loc["smithers", "count_a"] == 200 and table.loc["smithers", "frequency_p"] > 0.2


@pytest.mark.parametrize("odd", ["novel", "copy"])
def test_no_long_document_and_no_set_of_reprints_carries_a_result(unequal, odd):
    table = unequal.contrast("part=a", f"part=b|{odd}").set_index("word").drop("keyword")
    assert table["usage_q"].count() > 150
    assert (table[["usage_q", "frequency_q"]] < 0.05).mean().max() < 0.01


def test_reprints_of_one_text_are_too_few_documents_to_test(unequal):
    with pytest.warns(UserWarning, match="different documents"):
        assert unequal.contrast("part=a", "part=copy")["frequency_p"].isna().all()
