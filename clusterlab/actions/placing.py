"""Moves an export into the user's folder. No file that is there is lost."""

import json
from itertools import count
from pathlib import Path

from clusterlab.corpus.exported import MANIFEST, listed_files, looks_exported, read_manifest
from clusterlab.errors import ClusterLabError, listed
from clusterlab.pipeline.inputs import file_hash
from clusterlab.project.files import replacing

_KEPT = "kept"


def place(staged: Path, names: list[str], folder: Path, format: str) -> str:
    """Move these files from `staged` into `folder`. Returns a sentence if any were set aside.

    A file of an earlier export is replaced, or set aside if it may have been edited or has no
    successor. Any other file with one of the names stops the export before anything is changed.
    """
    manifest, known = read_manifest(folder), listed_files(folder)
    earlier = manifest.get(format, {})
    hashes = {name: file_hash(staged / name) for name in names}
    aside = [
        name
        for name in earlier
        if name not in hashes
        and (folder / name).resolve().is_relative_to(folder.resolve())
        and (folder / name).is_file()
    ]
    for name in names:
        path = folder / name
        ours = hashes[name], earlier.get(name)
        if not path.exists() or (path.is_file() and file_hash(path) in ours):
            continue
        if not (path.is_file() and (path in known or looks_exported(path))):
            raise ClusterLabError(
                f"{path} is not from an earlier export, and would be replaced. Nothing was written. "
                "Choose another folder, or move that file."
            )
        aside.append(name)
    keep = next(f"earlier {n}" for n in count(1) if not (folder / f"earlier {n}").exists())
    manifest[_KEPT] = manifest.get(_KEPT, {}) | {f"{keep}/{name}": "" for name in aside}
    # First, so that a stopped export leaves no file that the next would take for the user's.
    with replacing(folder / MANIFEST) as file:
        json.dump(manifest | {format: hashes}, file, indent=1)
    moves = [(folder / name, folder / keep / name) for name in aside]
    for source, target in moves + [(staged / name, folder / name) for name in names]:
        target.parent.mkdir(parents=True, exist_ok=True)
        source.replace(target)
    if not aside:
        return ""
    return f"Kept from an earlier export, in {folder / keep}: {listed(aside, 4)}."
