"""Keeps the tables in a project's `results/` that the user has edited, or that have no other copy."""

import json
import shutil
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

import msgspec

from clusterlab.actions.export_folder import new_backup_name
from clusterlab.errors import listed
from clusterlab.locked_files import retry_if_locked
from clusterlab.pipeline.inputs import file_hash
from clusterlab.project.files import atomic_write
from clusterlab.project.folder import ProjectFolder


def _written(folder: ProjectFolder) -> dict[str, list[str]]:
    """For each file in `results/`, the hashes that it may have if the user has not edited it."""
    try:
        return msgspec.json.decode(folder.table_hashes.read_bytes(), type=dict[str, list[str]])
    except (OSError, msgspec.DecodeError):
        return {}


def back_up_edited(folder: ProjectFolder, tables: Iterable[str], staged: Sequence[Path]) -> str:
    """Before these tables are replaced or removed, copy those that may have been edited.

    `staged` are the files that are about to move into `results/`. Returns a sentence if any table
    was copied. One whose hash was never noted counts as edited. The tables of an earlier
    release that cannot be made again are always copied.
    """
    written, new = _written(folder), {path.name: file_hash(path) for path in staged}
    paths = filter(Path.is_file, (folder.results / f"{name}.csv" for name in tables))
    present = {path.name: retry_if_locked(partial(file_hash, path)) for path in paths}
    only_copies = folder.read().kept_tables()
    earlier = [name for name in present if Path(name).stem in only_copies]
    edited = [
        name
        for name, now in present.items()
        if name not in earlier and now not in (new.get(name), *written.get(name, ()))
    ]
    keep = folder.results / new_backup_name(folder.results)
    for name in (*earlier, *edited):
        keep.mkdir(exist_ok=True)
        shutil.copy2(folder.results / name, keep / name)
    # A run may stop before the new files are in place, so the present ones stay known too.
    for name, coming in new.items():
        written[name] = [
            coming,
            *(one for one in written.get(name, ()) if one == present.get(name)),
        ]
    with atomic_write(folder.table_hashes) as file:
        json.dump(written, file, indent=1)
    kinds = {"The tables of an earlier release": earlier, "Tables that you may have edited": edited}
    return " ".join(
        f"{kind} are kept in {keep}: {listed(names, 4)}." for kind, names in kinds.items() if names
    )
