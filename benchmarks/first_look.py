"""What needs no training: tagging, a first look, and how themes, search and contrast scale."""

import argparse
import tempfile
import time
import zipfile
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec
from measuring import measured
from reference import DATA, as_tokens
from released import first_tagger
from scale import write_corpus

from clusterlab.text import taggers
from clusterlab.text.arrays import ranges
from clusterlab.text.selection import Criteria, select, tally
from clusterlab.text.tagging import capitals_of, covering_sample, tag_sentences
from clusterlab.text.training import training_text

SPEECHES = DATA / "ungd"


def decades():
    for path in sorted(SPEECHES.glob("*.zip")):
        with zipfile.ZipFile(path) as archive:
            yield as_tokens(archive.read(name).decode() for name in archive.namelist())


def tagging() -> None:
    """The sampled sentences of each decade, under the built-in tagger and under its first release."""
    both = taggers.load(taggers.choose("builtin", "en", None, False)[0]), first_tagger()
    both[0]([["Compiledfirst"]], {})
    seconds, words = [0.0, 0.0], [set(), set()]
    for decade, tokens in enumerate(decades()):
        text, capitals = training_text(tokens), capitals_of(tokens)
        chosen = covering_sample(text, 5)
        places = ranges(tokens.sentences[chosen], tokens.sentences[chosen + 1])
        for side, tagger in enumerate(both):
            started, tags = time.process_time(), np.zeros(len(tokens.ids), np.uint8)
            tags[places] = tag_sentences(tokens, chosen, tagger, capitals)
            seconds[side] += time.process_time() - started
            found = select(text, tally(text, tags), Criteria(5))
            words[side] |= {(decade, row, found.kinds[row]) for row in found.rows.tolist()}
    same = 2 * len(words[0] & words[1]) / sum(map(len, words))
    print(
        f"Tagging: {seconds[1] / seconds[0]:.1f} times the first release ({seconds[0]:.1f} s); F1 {same:.4f}"
    )


def first_look() -> None:
    with tempfile.TemporaryDirectory() as out:
        own = measured(
            "-m", "clusterlab", "run", SPEECHES, "--out", out, "--models", "none"
        ).seconds
    epoch = 0.0
    for text in map(training_text, decades()):
        sentences = [
            [text.vocabulary[n] for n in ids] for ids in np.split(text.ids, text.sentences[1:-1])
        ]
        model = Word2Vec(sg=1, workers=1)
        model.build_vocab(sentences)
        started = time.perf_counter()
        model.train(sentences, total_examples=len(sentences), epochs=1)
        epoch += time.perf_counter() - started
    print(
        f"--models none: {own:.1f} s, {own / epoch:.2f} of one gensim skip-gram epoch ({epoch:.1f} s)"
    )


def scaling() -> None:
    for millions in (3, 30):
        with tempfile.TemporaryDirectory() as folder:
            corpus, out = Path(folder, "corpus"), Path(folder, "project")
            write_corpus(corpus, millions * 10**6)
            for path in sorted(corpus.iterdir())[::2]:
                path.rename(path.with_name(path.name.replace("1900", "1905", 1)))
            run = "run", corpus, "--out", out, "--models", "none"
            steps = {
                "first look": run,
                "themes": (*run, "--themes", 9),
                "search": ("search", out, "ab*"),
                "contrast": ("contrast", out, "--a", "1900-1904", "--b", "1905-1909"),
            }
            for name, arguments in steps.items():
                cost = measured("-m", "clusterlab", *arguments)
                print(
                    f"{millions} M words, {name}: {cost.seconds / millions:.2f} s a million, {cost.largest_gb:.2f} GB",
                    flush=True,
                )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (tagging, first_look, scaling)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    for name in [only] if only else parts:
        parts[name]()
