"""Precision and recall of descriptions against the treebank's relations of proper nouns.

A direct one is a name's amod, or an adjective whose nsubj it is. An indirect one is the amod of a
noun that has the name as its possessor, or as an nmod with "of".
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from reference import DATA

import clusterlab
from clusterlab.analyses.usage.describing import describing, describing_indirectly
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of
from clusterlab.text.matching import Spans

Found = set[tuple[int, ...]]
"""The positions of a name's last word, of an adjective and, if it is indirect, of the noun."""


def gold(path: Path) -> tuple[list[list[str]], dict[int, int], Found, Found]:
    """All words, the last word of each name's run, and the direct and indirect descriptions."""
    words: list[list[str]] = []
    ends: dict[int, int] = {}
    pairs: Found = set()
    indirect: Found = set()
    for block in path.read_text("utf-8").split("\n\n"):
        lines = (line.split("\t") for line in block.splitlines())
        own, first = [cells for cells in lines if cells[0].isdigit()], len(words)
        words += own
        for n in reversed(range(len(own))):
            if own[n][3] == "PROPN":
                ends[first + n] = ends.get(first + n + 1, first + n)
        for n, cells in enumerate(own, first):
            head = first + int(cells[6]) - 1
            if cells[7] == "amod" and cells[3] == "ADJ" and head in ends:
                pairs.add((ends[head], n))
            elif cells[7] == "nsubj" and n in ends and words[head][3] == "ADJ":
                pairs.add((ends[n], head))
            if n in ends and cells[7] in ("nmod", "nmod:poss"):
                has_of = any(c[6] == cells[0] and c[1].lower() == "of" for c in own)
                if has_of or cells[7] == "nmod:poss":
                    indirect.update(
                        (ends[n], at, head)
                        for at, c in enumerate(own, first)
                        if (c[3], c[6], c[7]) == ("ADJ", cells[6], "amod")
                    )
    return words, ends, pairs, indirect


def scores(found: Found, wanted: Found) -> str:
    right = len(found & wanted)
    return (
        f"{right} right of {len(found)} found and {len(wanted)} wanted: "
        f"precision {right / max(1, len(found)):.3f}, recall {right / len(wanted):.3f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="+", choices=["train", "dev", "test"], help="test was never tuned on"
    )
    parts = parser.parse_args().parts
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        corpus = Path(folder, "1999.conllu")
        texts = (
            (DATA / "ud-ewt" / f"en_ewt-ud-{part}.conllu").read_text("utf-8") for part in parts
        )
        corpus.write_text("".join(texts), "utf-8")
        words, ends, direct, indirect = gold(corpus)
        for tagger in ("corpus", "builtin"):
            settings = {"models": "none", "tagger": tagger, "tagging": "all", "slice_by": "all"}
            project = clusterlab.run(corpus, Path(folder, tagger), document_per="file", **settings)
            text = texts_of(Results(ProjectFolder(project.path)))
            assert len(text.running.ids) == len(words)
            last = np.array(sorted(set(ends.values())))
            first = np.array(
                [min(n for n in range(end - 12, end + 1) if ends.get(n) == end) for end in last]
            )
            names = Spans(first, last + 1)
            for relation, wanted, (numbers, *places) in (
                ("direct", direct, describing(text, names, "en")),
                ("indirect", indirect, describing_indirectly(text, names)),
            ):
                found = set(zip(*(at.tolist() for at in (last[numbers], *places)), strict=True))
                print(f"{tagger} tags, {relation}: {scores(found, wanted)}")


if __name__ == "__main__":
    main()
