"""What a user would write instead: tag everything, call gensim four times, call SciPy.

It has ClusterLab's tokeniser and training settings, and its first tagger. gensim gets every core.
"""

import argparse
import csv
import json
import os
from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np
from gensim.models import FastText, Word2Vec
from reference import as_tokens
from released import current_tagger, first_tagger
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score, silhouette_score

from clusterlab.embeddings.models import MODELS, PAPER_MODELS, sized_buckets
from clusterlab.embeddings.vectors import Vectors
from clusterlab.text.tagging import capitals_of
from clusterlab.text.tokeniser import folded, words_of


def study(texts, tagger, epochs, out):
    tokens = as_tokens(texts)
    written = [list(map(folded, tokens.sentence(n))) for n in range(len(tokens.sentences) - 1)]
    counts, tags, sentences = Counter(), Counter(), []
    for forms, tagged in zip(written, tagger(written, capitals_of(tokens)), strict=True):
        pairs = [
            (word, tag) for form, tag in zip(forms, tagged, strict=True) for word in words_of(form)
        ]
        sentences.append([word for word, _ in pairs])
        counts.update(sentences[-1])
        tags.update(pairs)
    frequent = [word for word, count in counts.items() if count >= 5]
    words = [w for w in frequent if 2 * max(tags[w, "PROPN"], tags[w, "ADJ"]) > counts[w]]

    labels, measures = {}, {}
    for name, kind in ((name, MODELS[name]) for name in PAPER_MODELS):
        if kind.family == "glove":
            continue
        options = {"sg": int(name.endswith("-sg")), "alpha": kind.rate, "epochs": epochs}
        options["workers"] = os.cpu_count()
        if kind.family == "fasttext":
            vectors = FastText(sentences, bucket=sized_buckets(len(frequent)), **options).wv
        else:
            vectors = Word2Vec(sentences, **options).wv
        points = vectors[words] / np.linalg.norm(vectors[words], axis=1, keepdims=True)
        labels[name] = fcluster(linkage(points, "ward"), 8, "maxclust")
        distances = squareform(pdist(points, "cosine"))
        together = labels[name][:, None] == labels[name]
        measures[name] = {
            "dunn": distances[~together].min() / distances[together].max(),
            "silhouette": silhouette_score(distances, labels[name], metric="precomputed"),
        }
        (out / name).mkdir(parents=True)
        Vectors(vectors.index_to_key, vectors.vectors, np.zeros(len(vectors))).save(out / name)
    agreement = [adjusted_rand_score(a, b) for a, b in combinations(labels.values(), 2)]
    (out / "measures.json").write_text(json.dumps([measures, agreement]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with metadata.csv and texts/")
    parser.add_argument("out", type=Path)
    parser.add_argument("slices")
    parser.add_argument("epochs", type=int)
    parser.add_argument("tagger", choices=["first", "current"])
    options = parser.parse_args()
    with (options.corpus / "metadata.csv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table))
    for decade in options.slices.split(","):
        files = [row["file"] for row in rows if row["year"][:3] == decade[:3]]
        texts = [(options.corpus / "texts" / name).read_text(encoding="utf-8") for name in files]
        tagger = first_tagger() if options.tagger == "first" else current_tagger()
        study(texts, tagger, options.epochs, options.out / decade)


if __name__ == "__main__":
    main()
