"""Reads and writes a record.

Results keep a copy of their settings under `as_run`. So a setting that is typed into the file is
one for the next run, and never changes what the stored results are said to be.
"""

import json
from pathlib import Path

from clusterlab.errors import ClusterLabError
from clusterlab.locked_files import retry_if_locked
from clusterlab.project.migrations import migrate
from clusterlab.project.record import FORMAT, Record, decoded, encoded
from clusterlab.project.settings import Settings
from clusterlab.rows import Row

_AS_RUN = ("settings", "choices", "reading")


def read_record(path: Path, as_typed: bool = False) -> Record:
    """Read a record file, migrated to the present format.

    With `as_typed` its settings are those that stand in the file, not those of its results.
    """
    try:
        stored = json.loads(retry_if_locked(path.read_bytes))
        version = int(stored["clusterlab_format"])
        if version <= FORMAT:
            for holder in () if as_typed else (stored, *stored.get("analyses", {}).values()):
                holder.update(holder.pop("as_run", {}))
            settings = stored["settings"]
            migrate(stored, path)
            # Settings check themselves, and take what their flags take.
            stored["settings"] = Settings().changed(
                **(settings if as_typed else stored["settings"])
            )
    except (FileNotFoundError, NotADirectoryError):
        raise ClusterLabError(
            f"{path.parent} is not a ClusterLab project: it has no {path.name}. "
            "Choose the folder that a run wrote."
        ) from None
    except (OSError, ValueError, KeyError, TypeError, AttributeError, ClusterLabError) as error:
        raise ClusterLabError(
            f"{path} is damaged, or is not ClusterLab's ({error}). Mend it, restore it from a copy, "
            "or choose another folder."
        ) from error
    if version > FORMAT:
        raise ClusterLabError(
            f"{path.parent} has project format {version}, from a newer ClusterLab. This one reads "
            f"up to format {FORMAT}. Upgrade ClusterLab to open it."
        )
    return decoded(stored, Record, path)


def record_text(record: Record) -> str:
    """A record as the JSON text of `project.json`, with copies of its settings under `as_run`."""

    def with_as_run(holder: Row) -> Row:
        return holder | {"as_run": {name: holder[name] for name in _AS_RUN if name in holder}}

    stored = encoded(record) | {"analyses": {n: with_as_run(o) for n, o in record.analyses.items()}}
    return json.dumps(with_as_run(stored) if record.results else stored, indent=1)
