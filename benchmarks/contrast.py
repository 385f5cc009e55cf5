"""False alarms of `contrast` on random halves, and how it ranks words grafted onto others."""

import argparse
import re
import tempfile
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

import clusterlab


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", help="a zip of one slice's plain texts")
    options, random = parser.parse_args(), np.random.default_rng(0)
    with zipfile.ZipFile(options.archive) as archive:
        texts = [
            archive.read(name).decode() for name in archive.namelist() if name.endswith(".txt")
        ]
    texts = [texts[n] for n in random.permutation(len(texts))[:1000]]
    counts = Counter(word for text in texts for word in re.findall(r"\b[a-z]{6,}\b", text))
    common = [word for word, count in counts.items() if 150 <= count <= 1000]
    hosts, donors = random.choice(common, (2, 45), replace=False).tolist()
    shares = dict(zip(hosts, np.tile(np.arange(1, 10) / 10, 5), strict=True))
    grafted = dict(zip(donors, hosts, strict=True))

    def graft(match: re.Match[str]) -> str:
        """Of a host's occurrences, its share are then the donor's."""
        word = match[0]
        host = grafted.get(word, word)
        wanted = min(counts[host], counts[donors[hosts.index(host)]])
        if word in grafted:
            return host if random.random() < shares[host] * wanted / counts[word] else word
        return word if random.random() < (1 - shares[host]) * wanted / counts[word] else "elided"

    pattern = re.compile(rf"\b(?:{'|'.join(hosts + donors)})\b")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        (folder := Path(scratch, "texts")).mkdir()
        for number, text in enumerate(texts):
            changed = pattern.sub(graft, text) if number % 2 else text
            (folder / f"{1950 + number % 2}_{number:04}.txt").write_text(changed, "utf-8")
        project = clusterlab.run(folder, Path(scratch, "p"), models="none")
        table = project.contrast("1950", "1951").set_index("word")
    plain = table.drop([*hosts, *donors, "elided"], errors="ignore")
    bursty = plain[
        plain["count_a"] + plain["count_b"] > 4 * (plain["documents_a"] + plain["documents_b"])
    ]
    for name, rows in (("All", plain), ("Repeated", bursty)):
        alarms = (
            f"{p} {np.mean(rows[p].dropna() <= 0.05):.3f}" for p in ("usage_p", "frequency_p")
        )
        print(f"{name} words ({len(rows):,}), share with p <= 0.05:", *alarms)
    for column in ("usage_excess", "usage_distance"):
        print(
            f"{column} ranks the grafts at {spearmanr(table.loc[hosts, column], list(shares.values())).statistic:.2f}"
        )


if __name__ == "__main__":
    main()
