"""Precision and recall of `describes` against the treebank's amod and nsubj of proper nouns."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from reference import DATA

import clusterlab
from clusterlab.analyses.usage.relations import describing
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of
from clusterlab.text.matching import Spans


def gold(path: Path) -> tuple[list[list[str]], dict[int, int], set[tuple[int, int]]]:
    """All words, the last word of each name's run, and the pairs of that and an adjective."""
    words: list[list[str]] = []
    ends: dict[int, int] = {}
    pairs = set()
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
    return words, ends, pairs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=["train", "dev", "test"], help="tuned on train")
    parts = parser.parse_args().parts
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        corpus = Path(folder, "1999.conllu")
        texts = (
            (DATA / "ud-ewt" / f"en_ewt-ud-{part}.conllu").read_text("utf-8") for part in parts
        )
        corpus.write_text("".join(texts), "utf-8")
        words, ends, wanted = gold(corpus)
        for tagger in ("corpus", "builtin"):
            settings = {"models": "none", "tagger": tagger, "tagging": "all", "slice_by": "all"}
            project = clusterlab.run(corpus, Path(folder, tagger), document_per="file", **settings)
            text = texts_of(Results(ProjectFolder(project.path)))
            assert len(text.running.ids) == len(words)
            last = np.array(sorted(set(ends.values())))
            first = np.array(
                [min(n for n in range(end - 12, end + 1) if ends.get(n) == end) for end in last]
            )
            numbers, places = describing(text, Spans(first, last + 1), "en")
            found = set(zip(last[numbers].tolist(), places.tolist(), strict=True))
            right = len(found & wanted)
            print(
                f"{tagger} tags, {len(wanted)} pairs: precision {right / len(found):.3f}, recall {right / len(wanted):.3f}"
            )


if __name__ == "__main__":
    main()
