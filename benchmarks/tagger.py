"""F1 of a tagger's selected word lists against the gold tags of the English Web Treebank."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from reference import DATA

from clusterlab.corpus.formats import conllu
from clusterlab.corpus.sources import Source
from clusterlab.corpus.tagsets import ADJ, PROPN
from clusterlab.text import taggers
from clusterlab.text.selection import Criteria, select, tally
from clusterlab.text.tagging import capitals_of, tag_sentences
from clusterlab.text.tokens import Tokens
from clusterlab.text.training import training_text
from clusterlab.text.writer import TokenWriter


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["dev", "test"], help="tune on dev; report on test")
    parser.add_argument("--tagger", default="builtin")
    parser.add_argument("--tagger-model")
    parser.add_argument("--errors", action="store_true", help="list the words that differ")
    options = parser.parse_args()
    path = DATA / "ud-ewt" / f"en_ewt-ud-{options.part}.conllu"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, path.open("rb") as file:
        writer = TokenWriter(Path(folder))
        for document in conllu.read(Source(path.name, file)):
            writer.add(document.content)
        writer.close()
        tokens = Tokens.load(Path(folder))
        tagger = taggers.load(taggers.choose(options.tagger, "en", options.tagger_model, False)[0])
        everything = np.arange(len(tokens.sentences) - 1)
        tags = tag_sentences(tokens, everything, tagger, capitals_of(tokens))
        text = training_text(tokens)
        both = [select(text, tally(text, one), Criteria(2)) for one in (tokens.tags, tags)]
    for name, kind in (("proper nouns", PROPN), ("adjectives", ADJ)):
        gold, found = ({text.vocabulary[r] for r in s.rows if s.kinds[r] == kind} for s in both)
        print(f"{name}: F1 {2 * len(gold & found) / (len(gold) + len(found)):.3f}")
        if options.errors:
            print("  missed:", *sorted(gold - found), "\n  wrong:", *sorted(found - gold))


if __name__ == "__main__":
    main()
