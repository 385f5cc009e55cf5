"""The clusters, arranged for reading in the terminal, the window and the report."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import pandas as pd

from clusterlab.analyses.clusters import claims, tables
from clusterlab.analyses.clusters.columns import AGREEMENTS, MEASURES, TABLES, ListedCluster
from clusterlab.analyses.clusters.methods import corpus_methods, model_methods
from clusterlab.analyses.clusters.names import lost_names, names_of
from clusterlab.analyses.clusters.readings import readings_of
from clusterlab.analyses.clusters.stored import clusterings, findings_of, first_runs, rows_of
from clusterlab.calls import deferred
from clusterlab.embeddings.models import label
from clusterlab.errors import counted, listed
from clusterlab.output.grids import Grid, grid_of, shown
from clusterlab.output.pictures import Chart, chart
from clusterlab.output.section import Section
from clusterlab.output.tables import Rows
from clusterlab.project.results import Results
from clusterlab.statistics.health import explained, is_sound, joined, left_out_note, sound_rows

if TYPE_CHECKING:
    from clusterlab.analyses.clusters import charts
else:
    (charts,) = deferred(__package__, "charts")

_PAIR_COLUMNS = ["slice", "proper_noun", "adjective", "runs", "near", "shared_sentences"]
_TERMS = ("dunn", "silhouette", "jaccard", "jaccard_chance", "ari")
_MOST_SLICES, _MOST_PAIRS = 6, 24
_CLAIMS = "The claims of Bihani and Rayz (2020), tested here (evidence in findings.csv)"
_ELSEWHERE = (
    "The CSV export has the measures of each slice and model in metrics.csv, each claim in "
    "findings.csv, and the tests behind the claims in model_differences.csv."
)
_COMPUTED: dict[str, Callable[[Results, str | None], Iterator[Rows]]] = {
    "dunn_summary": tables.dunn_summary,
    "balance_summary": tables.balance_summary,
    "metrics": tables.metrics,
    "enrichment": tables.enrichment,
    "slices": tables.slices,
}


def _frame(results: Results, name: str) -> pd.DataFrame:
    """The whole of one of the tables that the report shows."""
    pieces = _COMPUTED[name](results, None) if name in _COMPUTED else [rows_of(results, name)]
    return pd.concat(TABLES[name].frames(pieces), ignore_index=True)


def summary_tables(results: Results) -> dict[str, Grid]:
    """The paper's Tables II to IV by title, with each model's warnings and the runs left out."""
    metrics, left_out = _frame(results, "metrics"), left_out_note(first_runs(results))

    def flags(model: str) -> str:
        """Each warning code of a model, with the number of its slices that have it."""
        own = metrics.loc[metrics["model"] == model, "warnings"]
        return ";".join(f"{code} {n}/{len(own)}" for code, n in tables.warning_counts(own).items())

    def flagged(name: str) -> Grid:
        made = _frame(results, name).drop(columns="warnings")
        made = made.assign(warnings=[flags(model) for model in made["model"]])
        unused = ["seed_sd"] * (results.settings.repeats < 2) + ["left_out"] * (not left_out)
        return Grid.of(made.drop(columns=unused, errors="ignore"), left_out).described(TABLES[name])

    real, chance = (tables.matrix(results, n).to_dict() for n in ("jaccard", "jaccard_chance"))

    def cell(a: str, b: str) -> str:
        if pd.isna(real[a][b]):
            return "1" if a == b and results.settings.repeats < 2 else ""
        return f"{real[a][b]:.2f} ({chance[a][b]:.2f})"

    square = {b: [cell(a, b) for a in results.models] for b in results.models}
    note = "In brackets: the value for clusters of the same sizes filled at random."
    if results.settings.repeats > 1:
        note += " On the diagonal: the model's agreement with itself under other seeds."
    note = f"{note} {left_out}".strip()
    slices = counted(len(results.finished), "slice")
    over = f"mean over {'the sound results of ' if left_out else ''}{slices}"
    matrix = TABLES["jaccard_matrix"]
    return {
        f"Dunn index, {over}": flagged("dunn_summary"),
        f"Cluster balance (k = {results.settings.k}), {over}": flagged("balance_summary"),
        f"Jaccard similarity, {over}": Grid({"model": results.models, **square}, note).described(
            matrix, others=matrix.further_columns
        ),
    }


def findings_note(results: Results) -> str:
    """A note on how many runs the verdicts leave out, and on the warnings of those that they
    use."""
    runs = rows_of(results, "runs")
    flags = shown("warnings", joined(*(run["warnings"] for run in sound_rows(runs))))
    caveat = f"These verdicts rest on results with warnings: {flags}." if flags else ""
    return f"{left_out_note(runs)} {caveat}".strip()


def warning_notes(results: Results) -> list[str]:
    """A sentence for each warning that the clusters have, with where it occurs and its meaning."""
    rows = first_runs(results)
    notes = []
    for code, count in tables.warning_counts(row["warnings"] for row in rows).items():
        hit = [row for row in rows if code in row["warnings"].split(";")]
        by_slice = code in ("one_document", "few_words")
        where = dict.fromkeys(row["slice"] if by_slice else label(row["model"]) for row in hit)
        notes.append(
            f"{code}, in {count} of {len(rows)} results ({', '.join(where)}): {explained(code)}"
        )
    if results.study.complete and (lost := lost_names(results)):
        names = (f"“{row['name']}” ({row['slice']}, {label(row['model'])})" for row in lost)
        notes.append(
            f"No cluster matches these names of yours any more: {listed(names)}. They are kept in "
            "the table cluster_names, and can be given again on the page One model."
        )
    return notes


def printed(results: Results) -> tuple[str, list[str]]:
    """The text that `clusterlab run` prints about the clusters, and the warnings."""
    if not results.models:
        return Section("", headlines=dict(_details(results, "slices"))).text(), []
    sentences = [f"{one.measure}: {one.sentence}" for one in readings_of(results)]
    parts = [Section("", headlines=summary_tables(results)).text(), Section("", sentences).text()]
    if findings := findings_of(results):
        lines = [f"{row['claim']} {claims.standing(row).capitalize()}." for row in findings]
        lines += filter(None, [left_out_note(rows_of(results, "runs"))])
        parts.append("\n".join([_CLAIMS, *lines]))
    return "\n\n".join(parts), warning_notes(results)


def sections(results: Results) -> list[Section]:
    """The report's sections on the corpus and, if models were trained, on their clusters."""
    corpus = Section(
        "Corpus",
        details=dict(_details(results, "slices")),
        methods=corpus_methods(results),
        settings=results.settings,
        prominence=9,
    )
    if not results.trained:
        return [corpus]
    figures = _figures(results)
    main = {name: figures.pop(name) for name in ("dunn", "jaccard")}
    verdicts = [row | {"verdict": claims.standing(row)} for row in findings_of(results)]
    tested = grid_of(
        verdicts, "claim verdict evidence", f"{claims.SOURCE} {findings_note(results)}".strip()
    )
    readings = readings_of(results)
    shown_slices = _some_slices(results)
    every = len(shown_slices) == len(results.finished)
    where = (
        "each slice" if every else f"{len(shown_slices)} of the {len(results.finished):,} slices"
    )
    about = (
        f"These are one model's clusters in {where}, and any that you have named. The CSV export has "
        "every word of every slice and model, in clusters.csv."
    )
    warnings = warning_notes(results)
    pointer = "Some of these results have warnings, which the appendix explains."
    return [
        corpus,
        Section(
            "Clusters",
            headlines=dict([*_clusters(results, shown_slices), *_details(results, "robust_pairs")]),
            paragraphs=[about],
            methods=model_methods(results),
            prominence=1,
        ),
        Section(
            "The models compared",
            [pointer] if warnings else [],
            summary_tables(results) | {TABLES["findings"].title: tested},
            main,
            paragraphs=[f"{one.measure}: {one.sentence}" for one in readings],
        ),
        Section(
            "Checks of the models",
            warnings,
            paragraphs=[*(one.more for one in readings), _ELSEWHERE],
            figures=figures,
            details=dict(_details(results, "stability", "enrichment")),
            unprinted=[name for name in figures if name.startswith("slices_")],
            terms=[(MEASURES | AGREEMENTS)[name] for name in _TERMS],
            is_check=True,
        ),
    ]


def _some_slices(results: Results) -> list[str]:
    """The slices whose clusters are printed: the first, the last, and a few evenly between them."""
    last = len(results.finished) - 1
    steps = range(_MOST_SLICES)
    return list(dict.fromkeys(results.finished[round(n * last / steps[-1])] for n in steps))


def _clusters(results: Results, slices: list[str]) -> Iterator[tuple[str, Grid]]:
    """Titled tables of clusters: one sound model's in these slices, and any that the user named."""
    k, runs = results.settings.k, first_runs(results)
    usual: dict[str, str] = {}
    for run in sorted(
        runs, key=lambda r: (not is_sound(r["warnings"]), r["model"] != "word2vec-sg")
    ):
        usual.setdefault(run["slice"], run["model"])
    for one in clusterings(results):
        is_usual = one.slice in slices and one.model == usual[one.slice]
        if (names := names_of(results, one, k)) or is_usual:
            ranked, flags = one.ranked_members(k), shown("warnings", one.row["warnings"])
            columns: dict[str, list[Any]] = {
                "cluster": list(range(1, k + 1)),
                "name": [names.get(n, "") for n in range(k)],
                "size": list(map(len, ranked)),
                "words": [", ".join(one.cuts.words[n] for n in own[:12]) for own in ranked],
            }
            yield (
                f"Clusters of {one.slice}: {label(one.model)}",
                Grid(columns, f"Up to twelve words of each, from one seed. {flags}").described(
                    ListedCluster
                ),
            )


def _details(results: Results, *names: str) -> Iterator[tuple[str, Grid]]:
    """Those of these tables that the project has, each with its title."""
    for name in names:
        if TABLES[name].unmet_need(results.settings):
            continue
        made, note = _frame(results, name), ""
        if name == "robust_pairs":
            each = max(1, _MOST_PAIRS // len(results.finished))
            made = made.groupby("slice", sort=False).head(each)[_PAIR_COLUMNS]
            meaning = TABLES[name].columns["near"].meaning
            note = f"Near: {meaning} These are each slice's first {each}; robust_pairs.csv has all."
        elif "significant" in made:
            made = made[made["significant"]]
            note = "Only rows that are significant at a false discovery rate of 5%."
        grid = Grid.of(made.dropna(axis=1, how="all") if len(made) else made, note)
        yield TABLES[name].title, grid.described(TABLES[name])


def _figures(results: Results) -> dict[str, Chart]:
    """The figures on the clusters, by file name."""
    figures = {
        "dunn": chart(charts.by_slice),
        "dunn_by_size": chart(charts.by_size),
        "silhouette": chart(charts.by_slice, measure="silhouette"),
        "balance": chart(charts.cluster_sizes),
        "jaccard": chart(charts.between_models),
        "ari": chart(charts.between_models, column="ari"),
    }
    for model in results.models if len(results.finished) > 1 else ():
        figures[f"slices_{model}"] = chart(charts.between_slices, model=model, column="jaccard")
    largest = max(results.finished, key=lambda name: results.slices[name].facts["tokens"])
    return figures | {"k": chart(charts.by_k, slice=largest)}
