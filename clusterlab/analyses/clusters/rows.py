"""The last stage: the rows of the tables, within each slice and then across slices."""

from collections.abc import Callable, Sequence
from itertools import combinations
from pathlib import Path

import numpy as np

from clusterlab.analyses.clusters.columns import AGREEMENTS, PairRow
from clusterlab.analyses.clusters.pairs import Clustered, robust_pairs
from clusterlab.analyses.clusters.stored import has_clusters
from clusterlab.clustering.cuts import Cuts, shared_rows
from clusterlab.clustering.tree import points_of
from clusterlab.corpus.tagsets import PROPN
from clusterlab.embeddings.vectors import Vectors, unit
from clusterlab.jobs.job import Job
from clusterlab.jobs.store import Entry
from clusterlab.pipeline.slices import SlicePlan
from clusterlab.progress import Progress
from clusterlab.project.record import Run, Slice
from clusterlab.project.settings import Settings
from clusterlab.rows import Row
from clusterlab.statistics.health import is_sound, joined, warnings_of
from clusterlab.text.arrays import load_array, load_json, save_json
from clusterlab.text.lexicons import Lexicon
from clusterlab.text.training import TrainingText

_VERSION, _FINDINGS_VERSION = 6, 4
_FARTHEST_SLICES = 30


def _job(kind: str, function: Callable[..., None], seconds: float, **arguments: object) -> Job:
    """A job that calls `function` with these arguments, and is expected to take `seconds`."""
    return Job(Entry.of(kind, _VERSION, arguments), function, arguments, seconds)


def rows_job(plan: SlicePlan, settings: Settings, lexicon: Lexicon | None) -> Job:
    """The job that makes a slice's rows from its runs that succeeded."""
    return _job(
        "rows",
        make_slice_rows,
        0.1 * len(plan.runs),
        facts={"slice": plan.name, **plan.facts},
        text=plan.entries["text"],
        runs=[run for run in plan.runs if "error" not in run],
        k=settings.k,
        centre=settings.centre,
        control=plan.control,
        lexicon=lexicon,
    )


def overall_jobs(plans: Sequence[Slice], settings: Settings) -> list[Job]:
    """The jobs that test models' differences and compare clusters across the finished slices."""
    real = [plan for plan in plans if not plan.control]
    every = {"slices": [plan.entries["rows"] for plan in real]}
    jobs = [Job(Entry.of("rows", _VERSION, _FINDINGS_VERSION, every), make_tests, every, 1)]
    for model in dict.fromkeys(run["model"] for plan in real for run in plan.runs):
        runs = [run for plan in real if (run := _first_run_entries(plan, model))]
        seconds = 0.1 + len(runs) ** 2 / 400
        jobs.append(
            _job("rows", make_slice_agreement, seconds, model=model, sides=runs, k=settings.k)
        )
    return jobs


def _first_run_entries(plan: Slice, model: str) -> Row | None:
    """The store entries of a model's first run in a slice, or None if that run failed."""
    for run in plan.runs:
        if run["model"] == model and not run["repeat"] and "error" not in run:
            return {"cuts": run["cuts"], "rows": plan.entries["rows"]}
    return None


def _agreement(first: Cuts, second: Cuts, k: int) -> Row:
    """The agreement of two clusterings at k on the words that they share, and their number.

    With no more shared words than clusters, only the number is given.
    """
    from clusterlab.clustering.agreement import agreement

    left, right = shared_rows(first.words, second.words)
    if len(left) <= k:
        return {"words": len(left)}
    return {
        "words": len(left),
        **agreement(first.labels(k)[left], second.labels(k)[right])._asdict(),
    }


def make_slice_rows(
    folder: Path,
    progress: Progress,
    facts: Row,
    text: Path,
    runs: list[Run[Path]],
    k: int,
    centre: bool,
    control: bool,
    lexicon: Lexicon | None,
) -> None:
    """Job: write one slice's rows of every table of the clusters into `folder`, as JSON."""
    tables: dict[str, list[Row]] = {name: [] for name in ("runs", "k_sweep", "stability")}
    clustered: list[tuple[Run[Path], Row, Cuts]] = []
    for run in runs:
        grown = load_json(run["tree"], "facts")
        row: Row = {name: run.get(name) for name in ("model", "repeat", "seed", "epochs", "engine")}
        row |= {"tokens": facts["tokens"], "k": k, **grown}
        row["largest_document_share"] = facts["largest_document_share"]
        if has_clusters(row):
            cuts = Cuts.load(run["cuts"])
            shares = np.bincount(cuts.labels(k)) / len(cuts.words)
            row |= cuts.measures[k] | {"shares": shares.tolist()}
            vectors = Vectors.load(run["vectors"])
            row["length"] = vectors.trained_length(cuts.words)
            row["distinct"] = len(np.unique(unit(vectors.of(cuts.words)).round(6) + 0.0, axis=0))
            clustered.append((run, row, cuts))
        row["warnings"] = warnings_of(row)
        tables["runs"].append(row)

    firsts = [item for item in clustered if not item[0]["repeat"]]
    tables["jaccard"] = [
        {"model_a": a["model"], "model_b": b["model"], **_agreement(left, right, k)}
        | {"warnings": joined(a["warnings"], b["warnings"])}
        for (_, a, left), (_, b, right) in combinations(firsts, 2)
    ]
    if not control:
        for run, _, _ in firsts:
            repeats = [
                (row, cuts) for other, row, cuts in clustered if other["model"] == run["model"]
            ]
            tables["k_sweep"] += _sweep(repeats)
            if len(repeats) > 1:
                tables["stability"].append(_stability(repeats, k))
        tables["robust_pairs"] = list(map(dict, _robust_pair_rows(text, clustered, k, centre)))
    if lexicon and not control:
        from clusterlab.analyses.clusters.enrichment import enrichment

        tables["enrichment"] = [
            {"model": row["model"], **found, "warnings": row["warnings"]}
            for _, row, cuts in firsts
            for found in enrichment(cuts.words, cuts.labels(k), lexicon)
        ]
    for name, rows in tables.items():
        save_json(folder, name, [{"slice": facts["slice"], **row} for row in rows])


def _mean(values: Sequence[float | None]) -> float | None:
    """The mean of the values that are not None, or None if there are none."""
    defined = [value for value in values if value is not None]
    return float(np.mean(defined)) if defined else None


def _sweep(repeats: Sequence[tuple[Row, Cuts]]) -> list[Row]:
    """A row for each k: the first seed's measures, with their range over the sound seeds."""
    first, cuts = repeats[0]
    sound = [other for run, other in repeats if is_sound(run["warnings"])]
    rows = []
    for k, measures in cuts.measures.items():
        row = {"model": first["model"], "k": k, **measures}
        for measure in ("dunn", "silhouette"):
            seen = [other.measures.get(k, {}).get(measure) for other in sound]
            values = [value for value in seen if value is not None]
            row[f"{measure}_low"] = min(values, default=None)
            row[f"{measure}_high"] = max(values, default=None)
        rows.append(row | {"warnings": warnings_of(first | row)})
    return rows


def _stability(repeats: Sequence[tuple[Row, Cuts]], k: int) -> Row:
    """One model's row of `stability`: the spread of its measures and its agreement over seeds.

    Only sound seeds count. The row has their warnings, or those of all if none is sound.
    """
    sound = [(run, cuts) for run, cuts in repeats if is_sound(run["warnings"])]
    pairs = [_agreement(a, b, k) for (_, a), (_, b) in combinations(sound, 2)]
    row: Row = {"model": repeats[0][0]["model"], "repeats": len(sound)}
    row["left_out"] = len(repeats) - len(sound)
    for measure in ("dunn", "silhouette", "min_share", "max_share", "mixing"):
        values = [run[measure] for run, _ in sound if run[measure] is not None]
        row[f"{measure}_mean"] = _mean(values)
        row[f"{measure}_sd"] = float(np.std(values, ddof=1)) if len(values) > 1 else None
    for measure in AGREEMENTS:
        row[f"self_{measure}"] = _mean([pair.get(measure) for pair in pairs])
    return row | {"warnings": joined(*(run["warnings"] for run, _ in sound or repeats))}


def _robust_pair_rows(
    text: Path, clustered: Sequence[tuple[Run[Path], Row, Cuts]], k: int, centre: bool
) -> list[PairRow]:
    """A slice's rows of `robust_pairs`, from its sound runs.

    Attached vectors count only if no model was trained.
    """
    own = [item for item in clustered if item[0]["engine"] != "attached"] or clustered
    sound = [item for item in own if is_sound(item[1]["warnings"])]
    if not sound:
        return []
    training = TrainingText.load(text)
    is_name = np.zeros(len(training.vocabulary), bool)
    runs = []
    for run, _, cuts in sound:
        rows = load_array(run["tree"], "rows")
        is_name[rows] = cuts.kinds == PROPN
        points = points_of(Vectors.load(run["vectors"]).of(cuts.words), cuts.kinds, centre)
        runs.append(Clustered(rows, points.astype(np.float32), cuts.labels(k)))
    unsound = len(own) - len(sound)
    return [row | {"unsound_runs": unsound} for row in robust_pairs(training, is_name, runs)]


def _first_row(run: Row, model: str) -> Row:
    """The stored measures of a model's first seed, from a run's folder `rows`."""
    rows: list[Row] = load_json(run["rows"], "runs")
    return next(row for row in rows if row["model"] == model)


def make_slice_agreement(
    folder: Path, progress: Progress, model: str, sides: list[Row], k: int
) -> None:
    """Job: write how far one model's clusters agree between slices, on the words they share.

    `sides` has, for each slice, the folders `cuts` and `rows` of the model's first run.
    """
    described = [(run, _first_row(run, model)) for run in sides]
    loaded = [(row, Cuts.load(run["cuts"])) for run, row in described if has_clusters(row)]
    rows = [
        {"model": model, "slice_a": a["slice"], "slice_b": b["slice"], **_agreement(left, right, k)}
        | {"warnings": joined(a["warnings"], b["warnings"])}
        for index, (a, left) in enumerate(loaded)
        for b, right in loaded[index + 1 : index + 1 + _FARTHEST_SLICES]
    ]
    save_json(folder, "slice_jaccard", rows)


def make_tests(folder: Path, progress: Progress, slices: list[Path]) -> None:
    """Job: the differences between models, and what they say of the paper's claims."""
    from clusterlab.analyses.clusters.differences import model_differences
    from clusterlab.analyses.clusters.findings import findings

    runs, jaccard = (
        [r for s in slices for r in load_json(s, name)] for name in ("runs", "jaccard")
    )
    differences = model_differences(runs)
    save_json(folder, "model_differences", differences)
    save_json(folder, "findings", findings(runs, jaccard, differences))
