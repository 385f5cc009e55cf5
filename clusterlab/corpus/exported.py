"""Recognises ClusterLab's own exports, so that they are never read back as a corpus."""

import json
from collections.abc import Iterable
from pathlib import Path

import msgspec

MANIFEST = ".clusterlab-export.json"
Manifest = dict[str, dict[str, str]]
"""For each export into a folder, by its format and project: its files' paths and their hashes."""


def read_manifest(folder: Path) -> Manifest:
    """The list of what was exported into a folder. Empty if that is missing or damaged."""
    try:
        return msgspec.convert(json.loads((folder / MANIFEST).read_bytes()), Manifest)
    except (OSError, ValueError, msgspec.ValidationError):
        return {}


def listed_files(folder: Path) -> set[Path]:
    """The files that a folder's manifest names."""
    return {folder / name for files in read_manifest(folder).values() for name in files}


def exports_among(paths: Iterable[Path]) -> set[Path]:
    """The files among `paths` that an export's manifest lists, in their folder or up to two above."""
    files = [path for path in paths if path.is_file()]
    folders = {folder for path in files for folder in path.parents[:3]}
    return {path for folder in folders for path in listed_files(folder)}.intersection(files)
