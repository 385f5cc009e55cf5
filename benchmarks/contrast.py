"""`contrast` on real text: false alarms, planted differences, and agreement with people's ratings."""

import argparse
import csv
import re
import tempfile
import warnings
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from reference import DATA, novels
from scipy.stats import spearmanr

import clusterlab

PLANTED, COPIES = "zyzzyva", 10
TESTS = ("frequency_p", "frequency_q", "usage_p", "usage_q")


def project_of(documents: pd.DataFrame, folder: Path) -> clusterlab.Project:
    documents.to_csv(folder / "corpus.csv", index=False)
    return clusterlab.run(
        folder / "corpus.csv", folder / "project", models="none", keep_duplicates=True
    )


def ratings(folder: Path) -> None:
    """Each rated use is a document, with the rated word in its dictionary form."""
    with zipfile.ZipFile(DATA / "dwug-en" / "dwug_en.zip") as archive:

        def table(name):
            return pd.read_csv(archive.open(name), sep="\t", quoting=csv.QUOTE_NONE)

        uses = pd.concat(table(name) for name in archive.namelist() if name.endswith("uses.csv"))
        gold = table("dwug_en/stats/opt/stats_groupings.csv")
    texts = []
    for use in uses.itertuples():
        start, end = map(int, use.indexes_target_token.split(":"))
        texts.append(use.context[:start] + use.lemma.split("_")[0] + use.context[end:])
    for name, own in (("as written", uses["context"].tolist()), ("as lemmas", texts)):
        (place := folder / name).mkdir()
        project = project_of(pd.DataFrame({"year": uses["date"].tolist(), "text": own}), place)
        words = [lemma.split("_")[0] for lemma in gold["lemma"]]
        found = project.contrast("1800-1899", "1900-2020", words).set_index("word").loc[words]
        for column in ("usage_change", "usage_distance", "usage_excess"):
            rho = spearmanr(found[column], gold["change_graded"], nan_policy="omit").statistic
            print(f"Ratings, {name}: {column} {rho:.2f} on {found[column].count()} words")


def with_differences(texts: list[str], random: np.random.Generator) -> tuple[list[str], dict]:
    """Every second text gets a new word, and 18 words take over some of another's occurrences."""
    counts = Counter(word for text in texts for word in re.findall(r"\b[a-z]{5,}\b", text))
    common = [word for word, _ in counts.most_common(400)[50:]]
    hosts, donors = random.choice(common, (2, 18), replace=False).tolist()
    shares = dict(zip(hosts, np.tile(np.arange(1, 10) / 10, 2), strict=True))
    host_of = dict(zip(donors, hosts, strict=True))

    def graft(match: re.Match[str]) -> str:
        """Of a host's occurrences, its share are then the donor's."""
        word = match[0]
        host = host_of.get(word, word)
        wanted = min(counts[host], counts[donors[hosts.index(host)]]) / counts[word]
        if word in host_of:
            return host if random.random() < shares[host] * wanted else word
        return word if random.random() < (1 - shares[host]) * wanted else "elided"

    pattern = re.compile(rf"\b(?:{'|'.join(hosts + donors)})\b")
    changed = list(texts)
    for number in range(1, len(texts), 2):
        planted = f" {PLANTED}." if random.random() < 0.7 else ""
        changed[number] = pattern.sub(graft, texts[number]) + planted
    return changed, shares


def checks(name: str, texts: list[str], novel: str, folder: Path) -> None:
    random = np.random.default_rng(1)
    texts = [texts[n] for n in random.permutation(len(texts))]
    plain, (changed, shares) = (
        texts[: len(texts) // 2],
        with_differences(texts[len(texts) // 2 :], random),
    )
    longest = max(plain[:100], key=len)
    parts = ["ten"] * 10 + ["ninety"] * 90 + ["hundred"] * 100
    parts += [f"rest{n % 2}" for n in range(len(plain) - 200)]
    parts += [f"changed{n % 2}" for n in range(len(changed))] + ["novel"] + ["copy"] * COPIES
    copies = [f"Reprint {'abcdefghij'[n] * 3} of the text.\n\n{longest}" for n in range(COPIES)]
    documents = pd.DataFrame(
        {"year": 1900, "part": parts, "text": [*plain, *changed, novel, *copies]}
    )
    project = project_of(documents, folder)

    print(f"{name}: share with p < 0.05 and with q < 0.05, for frequency and for usage")
    for title, a, b in (
        ("halves", "ten|ninety|rest0", "hundred|rest1"),
        ("100 against 100", "ten|ninety", "hundred"),
        ("10 against 190", "ten", "ninety|hundred"),
        ("with a novel", "ten|ninety|novel", "hundred"),
        ("with near copies", "ten|ninety|copy", "hundred"),
    ):
        table = project.contrast(f"part={a}", f"part={b}")
        alarms = " ".join(f"{np.mean(table[test].dropna() < 0.05):.3f}" for test in TESTS)
        frequency = table["count_a"] + table["count_b"]
        rho = spearmanr(table["usage_change"], frequency, nan_policy="omit").statistic
        print(f"  {title:<17}{len(table):6,} words  {alarms}  change against frequency {rho:+.2f}")
    table = project.contrast("part=changed0", "part=changed1").set_index("word")
    grafts = table.loc[list(shares)].assign(share=list(shares.values()))
    print(f"  A planted word has frequency_q {table.loc[PLANTED, 'frequency_q']:.0e}")
    print(
        f"  usage_change ranks the grafts at {spearmanr(grafts['usage_change'], grafts['share']).statistic:.2f}"
    )
    found = grafts.loc[grafts["share"] >= 0.5, "usage_q"] < 0.01
    print(f"  Grafts of half or more with usage_q < 0.01: {found.sum()} of {len(found)}")


def strata(folder: Path, seeds: int = 5) -> None:
    """Trials are dealt into sides by chance alone, but with odds that depend on their stratum."""
    trials = pd.read_csv(DATA / "subjects" / "trials.csv.gz")
    trials = trials.sort_values(["label", "year"], ignore_index=True)[["year", "label", "text"]]
    trials["offence_and_year"] = trials["label"] + trials["year"].astype(str)
    trials["three"] = trials.index // 3
    fields = ("label", "offence_and_year", "three")
    for field in fields:
        for seed in range(seeds):
            random, groups = np.random.default_rng(seed), pd.factorize(trials[field])[0]
            odds = random.beta(0.6, 1.4, groups.max() + 1)[groups]
            trials[f"{field}_{seed}"] = np.where(random.random(len(trials)) < odds, "a", "b")
    project = project_of(trials, folder)
    counts = Counter(word for text in trials["text"] for word in re.findall(r"\b[a-z]+\b", text))
    words = [word for word, count in counts.most_common() if count >= 20][::4]
    print("strata: share with p < 0.05 and with q < 0.05, for frequency and for usage")
    for field, within in (("label", ()), *((field, (field,)) for field in fields)):
        sides = ([f"{field}_{seed}={side}" for side in "ab"] for seed in range(seeds))
        with warnings.catch_warnings(action="ignore"):
            table = pd.concat(project.contrast(a, b, words, within) for a, b in sides)
        alarms = " ".join(f"{np.mean(table[test].dropna() < 0.05):.4f}" for test in TESTS)
        title = f"{trials[field].nunique()} strata, {'within them' if within else 'plain'}"
        print(f"  {title:<26}{alarms}  median change {table['usage_change'].median():+.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="+", choices=("ratings", "speeches", "trials", "strata"))
    wanted = parser.parse_args().checks
    novel = max(novels(1850, 1869), key=len)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for name in wanted:
            (folder := Path(scratch, name)).mkdir()
            if name == "ratings":
                ratings(folder)
            elif name == "strata":
                strata(folder)
            elif name == "trials":
                trials = pd.read_csv(DATA / "subjects" / "trials.csv.gz")
                checks(name, trials["text"].tolist(), novel, folder)
            else:
                with zipfile.ZipFile(DATA / "ungd" / "speeches_1980s.zip") as archive:
                    names = [name for name in archive.namelist() if name.endswith(".txt")]
                    checks(name, [archive.read(name).decode() for name in names], novel, folder)


if __name__ == "__main__":
    main()
