"""Contrasts of a made corpus, whose second decade differs in known ways."""

import csv
import io
import math

import pytest
from made import Themes, cli
from scipy.stats import spearmanr

import clusterlab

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
    return clusterlab.run(folder / "texts", folder / "p", models="none")


def test_grafts_rank_by_their_share_and_the_rest_stay_quiet(contrasted):
    table = contrasted.contrast("1850s", "1860s").set_index("word")
    assert spearmanr(table.loc[HOSTS, "usage_change"], SHARES).statistic >= 0.9
    assert table.index[0] == HOSTS[-1] and table["usage_q"].iloc[0] < 0.2
    assert {MADE.theme_of[word] for word in table["context_b"].iloc[0].split(", ")} == {1}
    assert table.loc[KEY, "log_ratio"] == pytest.approx(-1, abs=0.4)
    assert table.loc[KEY, "frequency_p"] < 0.01
    assert table.loc["bursty", "count_a"] == 300 and table.loc["bursty", "frequency_p"] > 0.3
    quiet = table.loc[[word for word, theme in MADE.theme_of.items() if theme > 2]]
    assert (quiet[["usage_p", "frequency_p"]] <= 0.05).mean().max() < 0.1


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
