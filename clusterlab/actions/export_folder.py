"""Moves an export into the user's folder. No file that is there is lost."""

import json
from itertools import count
from pathlib import Path

from clusterlab.corpus.exported import MANIFEST, listed_files, read_manifest
from clusterlab.errors import ClusterLabError, listed
from clusterlab.pipeline.inputs import file_hash
from clusterlab.project.files import atomic_write

_KEPT = "kept"
_OF = " of project "


def new_backup_name(folder: Path) -> str:
    """The first name *earlier N* that is free in `folder`, for a subfolder of files that are set aside."""
    return next(f"earlier {n}" for n in count(1) if not (folder / f"earlier {n}").exists())


def move_export(
    staged: Path, names: list[str], folder: Path, format: str, project: str, partial: bool = False
) -> str:
    """Move these files from `staged` into `folder`. Returns a sentence if any were set aside.

    `project` is the key of the project that exports. A file of its own earlier export is replaced,
    or set aside if it was edited or has no successor. Another project's file, or one that the manifest
    does not list, stops the export before anything is changed. A `partial` export leaves the rest of
    an earlier one where it is.
    """
    manifest, known = read_manifest(folder), listed_files(folder)
    earlier = manifest.pop(own := format + _OF + project, {})
    others = [files for heading, files in manifest.items() if _OF in heading]
    hashes = {name: file_hash(staged / name) for name in names}
    aside = [
        name
        for name in earlier
        if not partial
        and name not in hashes
        and (folder / name).resolve().is_relative_to(folder.resolve())
        and (folder / name).is_file()
    ]
    for name in names:
        path, owner = folder / name, next((files for files in others if name in files), {})
        now = file_hash(path) if path.is_file() else ""
        if not path.exists():
            owner.pop(name, None)
        elif owner and now == hashes[name]:
            del hashes[name]  # it stays the other project's
        elif owner:
            raise ClusterLabError(
                f"{path} was exported from another project, and would be replaced. Nothing was "
                "written. Choose another folder, or move that project's files away."
            )
        elif now not in (hashes[name], earlier.get(name)):
            if not (now and path in known):
                raise ClusterLabError(
                    f"{path} is not from an earlier export, and would be replaced. Nothing was "
                    "written. Choose another folder, or move that file."
                )
            aside.append(name)
    keep = new_backup_name(folder)
    manifest[_KEPT] = manifest.get(_KEPT, {}) | {f"{keep}/{name}": "" for name in aside}
    # First, so that a stopped export leaves no file that the next would take for the user's.
    with atomic_write(folder / MANIFEST) as file:
        json.dump(manifest | {own: (earlier if partial else {}) | hashes}, file, indent=1)
    moves = [(folder / name, folder / keep / name) for name in aside]
    for source, target in moves + [(staged / name, folder / name) for name in names]:
        target.parent.mkdir(parents=True, exist_ok=True)
        source.replace(target)
    if not aside:
        return ""
    return f"Kept from an earlier export, in {folder / keep}: {listed(aside, 4)}."
