"""Single words: why they are clustered, their neighbours and their sentences."""

from collections import Counter

import numpy as np
import pandas as pd

from clusterlab.analyses.clusters import tables
from clusterlab.analyses.clusters.replies import SHARED
from clusterlab.analyses.clusters.stored import clustering_of, first_runs, has_clusters
from clusterlab.corpus.tagsets import ADJ, PROPN
from clusterlab.embeddings.vectors import unit
from clusterlab.errors import ClusterLabError, counted
from clusterlab.output.grids import MOST_ROWS, Grid
from clusterlab.project.results import Results
from clusterlab.rows import Row
from clusterlab.statistics.health import is_sound
from clusterlab.text.concordance import concordance
from clusterlab.text.tokeniser import as_word

_NEIGHBOURS, _LINES = 10, 1_000
_KINDS = {"nearest_adjectives": ADJ, "nearest_proper_nouns": PROPN}


def word_list(results: Results, slice: str | None, selected_only: bool) -> Grid:
    """The words that have vectors, in one slice or summed over all."""
    parts = [tables.words_of(results, name) for name in ([slice] if slice else results.tagged)]
    shown = {word for part in parts for word in part["word"][part["selected"]]}
    shown |= set(results.choices.words)
    if not selected_only:
        least = results.settings.min_count
        shown |= {word for part in parts for word in part["word"][part["count"] >= least]}
    made = pd.concat([part[part["word"].isin(shown)] for part in parts])
    columns = [
        "word",
        "kind",
        "count",
        "documents",
        "propn_share",
        "adj_share",
        "selected",
        "reason",
    ]
    if not slice:
        shares = ["propn_share", "adj_share"]
        made[shares] = made[shares].fillna(0).mul(made["tagged"], axis=0)
        by_word = made.sort_values(["selected", "count"], ascending=False).groupby("word")
        made = by_word[["count", "documents", "tagged", "selected", *shares]].sum()
        made[shares] = made[shares].div(made["tagged"].where(made["tagged"] > 0), axis=0)
        made = made.assign(kind=by_word["kind"].first()).reset_index()
        made = made.rename(columns={"selected": "slices_selected"})
        made = made.sort_values(["count", "word"], ascending=[False, True])
        columns[-2:] = ["slices_selected"]
    cut = f"Only the {MOST_ROWS:,} most frequent words are shown." if len(made) > MOST_ROWS else ""
    return Grid.of(made[columns].head(MOST_ROWS), cut)


def look_up(results: Results, typed: str) -> str:
    """The word that the user means, if the corpus has it."""
    word = as_word(typed)
    word = results.choices.spellings.get(word, word)
    if any(word in results.text(name).rows for name in results.tagged):
        return word
    hint = " Names of several words need the option “Join names”." if "_" in word else ""
    raise ClusterLabError(f"“{typed}” does not occur in these slices.{hint}")


def _nearest(results: Results, run: Row, word: str) -> Row:
    """One row: a word's nearest selected words of each kind, or why it has none."""
    text = results.text(run["slice"])
    count = int(text.counts[text.rows[word]]) if word in text.rows else 0
    row = {name: run[name] for name in ("slice", "model", "warnings")} | {
        "word": word,
        "count": count,
    }
    clustering = clustering_of(results, run["slice"], run["model"]) if count else None
    if not (clustering and word in clustering.vectors.rows):
        return row | {"lacking": "(too rare for a vector)" if count else "(does not occur)"}
    cuts, vectors = clustering.cuts, clustering.vectors
    order = np.argsort(-unit(vectors.of(cuts.words)) @ unit(vectors.of([word]))[0])
    for column, kind in _KINDS.items():
        near = [cuts.words[i] for i in order[cuts.kinds[order] == kind][: _NEIGHBOURS + 1]]
        row[column] = [other for other in near if other != word][:_NEIGHBOURS]
    return row


def _shared(rows: list[Row]) -> Row:
    """One slice's rows as one: the neighbours that two or more sound models have."""
    sound = [row for row in rows if "lacking" not in row and is_sound(row["warnings"])]
    merged = (sound or rows)[0] | {"model": counted(len(sound), "model")}
    merged["warnings"] = (
        ("one_document" if "one_document" in merged["warnings"] else "")
        if sound
        else merged["warnings"]
    )
    for column in _KINDS if "lacking" not in merged else ():
        votes = Counter(word for row in sound for word in row[column])
        merged[column] = [f"{word} ({n})" for word, n in votes.most_common() if n > 1] or [
            "(none shared)"
        ]
    return merged


def neighbours(results: Results, word: str, model: str | None, beside: str = "") -> Grid:
    """The nearest adjectives and proper nouns of a word, and perhaps of a second, in each slice."""
    rows = []
    words = list(dict.fromkeys([word, look_up(results, beside)])) if beside else [word]
    for name in results.finished:
        runs = list(filter(has_clusters, first_runs(results, name)))
        for one in words:
            own = [
                _nearest(results, run, one) for run in runs if model in (None, SHARED, run["model"])
            ]
            rows += [_shared(own)] if own and model == SHARED else own
    for row in rows:
        row |= {column: ", ".join(row.get(column, ())) for column in _KINDS}
        row["nearest_adjectives"] = row.get("lacking", row["nearest_adjectives"])
    columns = [
        "slice",
        *(["word"] if len(words) > 1 else []),
        "model",
        "count",
        *_KINDS,
        "warnings",
    ]
    note = (
        f"In brackets: the models that have it among the nearest {_NEIGHBOURS}."
        if model == SHARED
        else ""
    )
    return Grid({column: [row[column] for row in rows] for column in columns}, note)


def lines(
    results: Results,
    word: str,
    slice: str | None,
    beside: str | None = None,
    document: str | None = None,
) -> Grid:
    """Concordance lines; with `beside`, those whose sentence also holds that word."""
    if document:
        slice = next(d["slice"] for d in results.documents if d["document"] == document)
    names = [name for name in results.tagged if slice in (None, name)]
    names = [name for name in names if {word, beside or word} <= results.text(name).rows.keys()]
    rows, total = [], 0
    for name in names:
        text = results.text(name)
        documents = [one for one in results.documents if one["slice"] == name]
        other = text.rows[beside] if beside else None
        within = [one["document"] for one in documents].index(document) if document else None
        found, count = concordance(
            results.tokens(name),
            text,
            text.rows[word],
            max(10, _LINES // len(names)),
            other,
            within,
        )
        total += count
        rows += [
            (documents[line.document]["year"], *line[1:], documents[line.document]["document"])
            for line in found
        ]
    note = f"{counted(total, 'occurrence')}"
    note += f" in a sentence with “{beside}”." if beside else "."
    note += f" {len(rows):,} are shown, evenly spread." if len(rows) < total else ""
    columns = ("year", "left", "keyword", "right", "document")
    return Grid({name: [row[place] for row in rows] for place, name in enumerate(columns)}, note)
