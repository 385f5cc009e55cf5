"""Reads a project's results from its store. Nothing is trained, measured again or changed."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from clusterlab.clustering.cuts import Cuts
from clusterlab.clustering.tree import points_of
from clusterlab.embeddings.models import label
from clusterlab.embeddings.vectors import Vectors
from clusterlab.errors import ClusterLabError, listed
from clusterlab.project.choices import Choices, names_for
from clusterlab.project.folder import Json, ProjectFolder
from clusterlab.project.settings import Settings
from clusterlab.statistics.health import warnings_of
from clusterlab.text.arrays import Array, load_array, load_json
from clusterlab.text.selection import Selection
from clusterlab.text.tokens import Tokens
from clusterlab.text.training import TrainingText

# An entry's path names its contents for good, so what was loaded from it never goes stale.
_text = lru_cache(maxsize=32)(TrainingText.load)
_vectors = lru_cache(maxsize=16)(Vectors.load)
_cuts = lru_cache(maxsize=16)(Cuts.load)
_rows = lru_cache(maxsize=2)(load_json)
_MOST_KEPT = 5_000
_NO_MAIN_JOB: Json = {"complete": True, "slices": [], "overall": [], "failures": []}
_ACROSS = ("findings", "model_differences", "slice_jaccard", "word_change")


@dataclass(frozen=True)
class Clustering:
    """One model's clusters in one slice, from its first seed."""

    slice: str
    model: str
    cuts: Cuts
    counts: Array
    documents: Array
    row: Json
    """Its row of `metrics.csv`."""
    tree: Path
    vectors: Vectors
    centre: bool

    @cached_property
    def points(self) -> Array:
        """The unit vectors that were clustered."""
        return points_of(self.vectors.of(self.cuts.words), self.cuts.kinds, self.centre)

    def measures(self, k: int) -> Json:
        """Its row as it would be at another k, from the stored cuts."""
        if k not in self.cuts.measures:
            raise ClusterLabError(
                f"{self.slice} has {len(self.cuts.words)} words here, too few for {k} clusters."
            )
        row = self.row | self.cuts.measures[k] | {"k": k}
        return row | {"warnings": warnings_of(row)}

    def members(self, k: int) -> list[set[str]]:
        """The words of each cluster."""
        words, labels = np.array(self.cuts.words, object), self.cuts.labels(k)
        return [set(words[labels == number]) for number in range(k)]


class Results:
    """A project as `project.json` described it when it was opened."""

    def __init__(self, folder: ProjectFolder) -> None:
        self.folder = folder
        self.description = folder.read()
        self.analyses: dict[str, Json] = self.description.get("analyses", {})
        self.has_main = bool(self.description.get("results"))
        if not (self.has_main or self.analyses):
            raise ClusterLabError(f"The project {folder.path} has no results yet. Run it first.")
        self.record: Json = self.description["results"] or _NO_MAIN_JOB
        self.settings = Settings(**self.description["settings"])
        self.choices = Choices.from_json(self.description.get("choices", {}))
        self.slices = {one["name"]: one for one in self.record["slices"] if not one["control"]}
        self.finished = [name for name, one in self.slices.items() if one["status"] == "ok"]
        self.models = list(
            dict.fromkeys([*self.settings.models, *(a.name for a in self.settings.attachments())])
        )
        self._rows: dict[tuple[str, str], list[Json]] = {}

    @cached_property
    def catalogues(self) -> list[Json]:
        """The documents and problems of the main job, then those of each analysis with its own."""
        entries = [record.get("catalogue") for record in (self.record, *self.analyses.values())]
        paths = map(self.folder.store.path, dict.fromkeys(filter(None, entries)))
        return [load_json(path, "catalogue") for path in paths]

    @property
    def catalogue(self) -> Json:
        """The documents in use, and the problems."""
        return self.catalogues[0]

    @property
    def failures(self) -> list[list[str]]:
        """What failed and why, in any analysis."""
        requests = self.analyses.get("associations", {}).get("requests", ())
        unanswered = [
            ["Associations", f"Failed. {one['error']}"] for one in requests if one["error"]
        ]
        records = (self.record, *self.analyses.values())
        return [
            failure for record in records for failure in record.get("failures", ())
        ] + unanswered

    def parts(self, analysis: str) -> list[Json]:
        """The stored pieces of a further analysis. Each has an `entry` with rows of its tables."""
        record = self.analyses.get(analysis, {})
        return [part for one in record.get("requests", [record]) for part in one.get("parts", ())]

    def stored_rows(self, entry: str, table: str) -> list[Json]:
        """The rows of a table in one entry."""
        rows = self._rows.get((entry, table))
        if rows is None:
            folder = self.folder.store.path(entry)
            rows = _rows(folder, table) if (folder / f"{table}.json").exists() else []
            if len(rows) < _MOST_KEPT:
                self._rows[entry, table] = rows
        return rows

    def stored_text(self, entry: str) -> TrainingText:
        """The training words in one entry."""
        return _text(self.folder.store.path(entry))

    def stored_vectors(self, entry: str) -> Vectors:
        """The vectors in one entry."""
        return _vectors(self.folder.store.path(entry))

    def rows(self, table: str, control: bool = False, only: str | None = None) -> list[Json]:
        """The stored rows of a table, of all finished slices or of one."""
        entries = [
            one["entries"]["rows"]
            for one in self.record["slices"]
            if one["status"] == "ok" and one["control"] == control and only in (None, one["name"])
        ]
        entries += self.record["overall"] if not (control or only) and table in _ACROSS else []
        return [row for entry in entries for row in self.stored_rows(entry, table)]

    def _entry(self, name: str, kind: str) -> Path:
        if name not in self.slices:
            raise ClusterLabError(
                f"There is no slice “{name}”. There are: {listed(self.slices, 40)}."
            )
        if kind not in self.slices[name]["entries"]:
            raise ClusterLabError(f"{name} has no results ({self.slices[name]['status']}).")
        return self.folder.store.path(self.slices[name]["entries"][kind])

    @property
    def tagged(self) -> list[str]:
        """The slices whose words have been chosen."""
        return [name for name, one in self.slices.items() if "selection" in one["entries"]]

    def tokens(self, name: str) -> Tokens:
        """A slice as written."""
        return Tokens.load(self._entry(name, "tokens"))

    def text(self, name: str) -> TrainingText:
        """A slice as training saw it."""
        return _text(self._entry(name, "text"))

    def selection(self, name: str) -> tuple[Selection, Array]:
        """Why each word of a slice is clustered or not, and the counts of its tags."""
        tallies = load_array(self._entry(name, "tally"), "tally")
        return Selection.load(self._entry(name, "selection")), tallies

    def _run(self, name: str, model: str, repeat: int = 0) -> Json:
        self._entry(name, "rows")
        for run in self.slices[name]["runs"]:
            if run["model"] == model and run["repeat"] == repeat:
                if "error" in run:
                    raise ClusterLabError(f"{label(model)} failed in {name}. {run['error']}")
                found: Json = run
                return found
        if model in self.models and repeat:
            raise ClusterLabError(f"{label(model)} has no repeat {repeat} in {name}.")
        present = dict.fromkeys(run["model"] for run in self.slices[name]["runs"])
        raise ClusterLabError(f"{name} has no model “{model}”. It has: {listed(present)}.")

    def vectors(self, name: str, model: str, repeat: int = 0) -> Vectors:
        """A model's vectors in a slice."""
        return self.stored_vectors(self._run(name, model, repeat)["vectors"])

    def clustering(self, name: str, model: str) -> Clustering:
        """A model's clusters in a slice."""
        run, path = self._run(name, model), self.folder.store.path
        row = next(row for row in self.rows("runs", only=name) if row["model"] == model)
        if "max_share" not in row:
            cause = f"only {row['words']} of the words have a vector"
            cause = cause if row["finite"] else "training broke down; lower the learning rate"
            raise ClusterLabError(f"{label(model)} has no clusters in {name}: {cause}.")
        text, rows = self.text(name), load_array(path(run["tree"]), "rows")
        return Clustering(
            name,
            model,
            _cuts(path(run["cuts"])),
            text.counts[rows],
            text.document_counts[rows],
            row,
            path(run["tree"]),
            self.vectors(name, model),
            self.settings.centre,
        )

    def clusterings(self, only: str | None = None) -> Iterator[Clustering]:
        """Every slice and model that has clusters."""
        for row in self.rows("runs", only=only):
            if not row["repeat"] and "max_share" in row:
                yield self.clustering(row["slice"], row["model"])

    def names(self, clustering: Clustering, k: int) -> dict[int, str]:
        """The user's names for these clusters."""
        named = _names_of(self.folder.annotations(), clustering)
        given = names_for(named, clustering.members(k)) if named else {}
        return {number: named[place]["name"] for number, place in given.items()}

    def name_cluster(self, clustering: Clustering, k: int, number: int, name: str) -> None:
        """Name a cluster, or with an empty name take its name away."""
        members = clustering.members(k)

        def change(stored: Json) -> Json:
            named = _names_of(stored, clustering)
            place = names_for(named, members).get(number)
            # A name that only fits loosely here may fit exactly at another k, and is kept for that.
            exact = place is not None and set(named[place]["words"]) == members[number]
            old = named[place] if place is not None and (exact or not name) else None
            names = [one for one in stored.get("cluster_names", []) if one is not old]
            where = {"slice": clustering.slice, "model": clustering.model}
            new = [where | {"name": name, "words": sorted(members[number])}] if name else []
            return {"cluster_names": names + new}

        self.folder.annotate(change)


def _names_of(stored: Json, clustering: Clustering) -> list[dict[str, Any]]:
    where = (clustering.slice, clustering.model)
    return [one for one in stored.get("cluster_names", []) if (one["slice"], one["model"]) == where]
