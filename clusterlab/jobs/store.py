"""The store: each job's result is a folder, named by a hash of all that decides it."""

import hashlib
import json
import shutil
import tempfile
import zlib
from collections.abc import Callable, Collection
from dataclasses import asdict, is_dataclass
from pathlib import Path
from typing import Any

from clusterlab.errors import ClusterLabError
from clusterlab.locked_files import retry_if_locked

_CHECKSUMS = "entry.json"


class Entry:
    """A result's place in a store, whether or not it has been made yet.

    It is no dataclass, so that a record can hold it as its bare name.
    """

    def __init__(self, name: str) -> None:
        self.name = name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Entry) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return self.name

    @classmethod
    def of(cls, kind: str, *inputs: object) -> "Entry":
        """Return the entry named by `kind` and a hash of the values that decide the result."""
        text = json.dumps(inputs, sort_keys=True, default=_json_value)
        return cls(f"{kind}/{hashlib.sha256(text.encode()).hexdigest()[:20]}")


def replace_entries(value: Any, change: Callable[[Entry], object]) -> Any:
    """Copy nested dicts, lists and tuples, with each `Entry` replaced by `change(entry)`."""
    if isinstance(value, Entry):
        return change(value)
    if type(value) is dict:
        return {key: replace_entries(item, change) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(replace_entries(item, change) for item in value)
    return value


def entries_in(value: object) -> list[Entry]:
    """The entries anywhere in nested dicts, lists and tuples, each once."""
    found: list[Entry] = []
    replace_entries(value, found.append)
    return list(dict.fromkeys(found))


def _json_value(value: Any) -> object:
    """Convert an entry, a dataclass or a NumPy value into something that JSON can hold."""
    if isinstance(value, Entry):
        return {"name": value.name}
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else value.tolist()


def _checksums(folder: Path) -> dict[str, list[int]]:
    """Return the size and CRC-32 of each array and JSON file in an entry's folder, by file name."""
    found = {}
    for path in folder.iterdir():
        # The desktop leaves files of its own in folders that it has shown.
        if path.name != _CHECKSUMS and path.suffix in (".npy", ".json") and path.name[0] != ".":
            size = checksum = 0
            with path.open("rb") as file:
                while block := file.read(1 << 22):
                    size, checksum = size + len(block), zlib.crc32(block, checksum)
            found[path.name] = [size, checksum]
    return found


def bytes_in(folder: Path) -> int:
    """The size of all files below a folder."""
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def _move(folder: Path, target: Path) -> None:
    """Rename a folder, or raise an error if another program has one of its files open."""
    for path in folder.iterdir():
        path.replace(path)  # refused if it is held, which not every system checks for a folder
    folder.rename(target)


class Store:
    """An entry appears whole or not at all, and one that was damaged since counts as absent."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.scratch = root / "unfinished"
        self._verified: set[Entry] = set()

    def has(self, entry: Entry) -> bool:
        """Whether the entry is there, with every byte as it was written."""
        if entry not in self._verified:
            folder = self.root / entry.name
            try:
                if json.loads((folder / _CHECKSUMS).read_bytes()) != _checksums(folder):
                    return False
            except (OSError, ValueError):
                return False
            self._verified.add(entry)
        return True

    def is_damaged(self, entry: Entry) -> bool:
        """Whether the entry was made, and has been altered."""
        return (self.root / entry.name).exists() and not self.has(entry)

    def path(self, entry: Entry) -> Path:
        """Return an entry's folder. If it is missing or damaged, raise an error."""
        if not self.has(entry):
            raise ClusterLabError(
                f"Part of the project ({self.root / entry.name}) is missing or damaged. "
                "Run it again: only that part is redone."
            )
        return self.root / entry.name

    def make(self, entry: Entry, write: Callable[[Path], None]) -> None:
        """Create an entry atomically: `write` fills a temporary folder, which is then moved into
        place.
        """
        self.scratch.mkdir(parents=True, exist_ok=True)
        holder = Path(tempfile.mkdtemp(dir=self.scratch))
        try:
            # One level down, the folder gets the usual permissions, not mkdtemp's private ones.
            (folder := holder / "entry").mkdir()
            write(folder)
            (folder / _CHECKSUMS).write_text(json.dumps(_checksums(folder)), encoding="ascii")
            target = self.root / entry.name
            target.parent.mkdir(exist_ok=True)
            if target.exists():
                self.discard(target)
            retry_if_locked(lambda: _move(folder, target))
        finally:
            shutil.rmtree(holder, ignore_errors=True)

    def discard(self, folder: Path, patience: float = 20) -> None:
        """Remove a folder. It is moved aside first, so one that is held open stays whole."""
        self.scratch.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.scratch, ignore_cleanup_errors=True) as aside:
            retry_if_locked(lambda: _move(folder, Path(aside, "old")), patience)

    def sweep(self) -> None:
        """Remove what stopped jobs left half written."""
        shutil.rmtree(self.scratch, ignore_errors=True)

    def unused(self, used: Collection[Entry]) -> list[Path]:
        """List the folders of all stored entries that are not in `used`."""
        folders = (path for path in self.root.glob("*/*") if path.is_dir())
        return [path for path in folders if Entry(f"{path.parent.name}/{path.name}") not in used]
