"""Recognises ClusterLab's own exports, so that they are never read back as a corpus."""

import json
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path

import msgspec

MANIFEST = ".clusterlab-export.json"
Manifest = dict[str, dict[str, str]]
"""For each format that was exported into a folder, its files' paths there and their hashes."""

# The first release wrote no manifest. These are its tables.
_FIRST_TABLES = re.compile(
    r"(dunn|balance|jaccard|event|attribution)_summary|jaccard(_matrix)?|slice_jaccard|findings"
    r"|model_differences|(control_)?metrics|k_sweep|clusters|robust_pairs|repeats|stability"
    r"|word_(change|rankings)|enrichment|words|slices|documents|problems|associations|weat"
    r"|association_(top|coverage|agreement|categories|trends)|characters|mentions|events"
    r"|event_odds|folds|predictions|ranking_(overlap|stability)"
)
_BOM = b"\xef\xbb\xbf"
_DOCUMENTS_HEADER = _BOM + b"document,source,year,date_source,slice,tokens"
_VECTORS_START = re.compile(rb"\d+ \d+\r?\n\S+( -?\d[\d.e+-]*){2}")


def read_manifest(folder: Path) -> Manifest:
    """What was exported into a folder. Without a sound manifest, nothing is known to be."""
    try:
        return msgspec.convert(json.loads((folder / MANIFEST).read_bytes()), Manifest)
    except (OSError, ValueError, msgspec.ValidationError):
        return {}


def listed_files(folder: Path) -> set[Path]:
    """The files that a folder's manifest names."""
    return {folder / name for files in read_manifest(folder).values() for name in files}


def looks_exported(path: Path) -> bool:
    """Whether a file that no manifest names has the name and the marks of an export."""
    suffix = path.suffix
    try:
        if suffix == ".csv" and _FIRST_TABLES.fullmatch(path.stem):
            documents = _head(path.with_name("documents.csv"))
            return documents.startswith(_DOCUMENTS_HEADER) and _head(path).startswith(_BOM)
        if path.name == "results.xlsx":
            with zipfile.ZipFile(path) as book:
                sheets = book.read("xl/workbook.xml")
            return b'name="documents"' in sheets and b'name="problems"' in sheets
        if path.name == "report.html":
            return b"<title>ClusterLab report:" in _head(path)
        if suffix in (".png", ".svg"):
            return b"Matplotlib" in _head(path)
        if suffix == ".pdf" and path.stat().st_size < 1 << 20:
            return b"/Creator (Matplotlib" in path.read_bytes()
        return suffix == ".txt" and bool(_VECTORS_START.match(_head(path)))
    except (OSError, KeyError, zipfile.BadZipFile):
        return False


def exports_among(paths: Iterable[Path]) -> set[Path]:
    """Those of a corpus's files that ClusterLab exported. Vectors lie a folder below a manifest."""
    files = [path for path in paths if path.is_file()]
    folders = {folder for path in files for folder in path.parents[:3]}
    known = {path for folder in folders for path in listed_files(folder)}
    return {path for path in files if path in known or looks_exported(path)}


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(1024)
