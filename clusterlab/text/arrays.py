"""Arrays and string tables on disk: `.npy` and JSON, never pickle."""

import json
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array = NDArray[Any]


def load_array(folder: Path, name: str) -> Array:
    """Open the array `name.npy` of a folder, memory-mapped and read-only."""
    return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r", allow_pickle=False))


def save_arrays(folder: Path, **arrays: Array) -> None:
    """Write each array to the folder as `NAME.npy`, where NAME is its keyword."""
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array, allow_pickle=False)


def load_json(folder: Path, name: str) -> Any:
    """Read the value in the file `name.json` of a folder."""
    return json.loads((folder / f"{name}.json").read_bytes())


def save_json(folder: Path, name: str, value: object) -> None:
    """Write a value to the file `name.json` of a folder. Undefined numbers must be None."""
    (folder / f"{name}.json").write_text(json.dumps(value, allow_nan=False), encoding="ascii")


@dataclass(frozen=True)
class Stored:
    """A record that is kept in a folder, a file a field: `.npy` for an `Array`, otherwise JSON."""

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Read the record that `save` wrote to a folder, with its arrays memory-mapped."""
        loaders = {f.name: load_array if f.type == Array else load_json for f in fields(cls)}
        return cls(**{name: load(folder, name) for name, load in loaders.items()})

    def save(self, folder: Path) -> None:
        """Write each field to a file of its name in the folder."""
        for field in fields(self):
            if field.type == Array:
                save_arrays(folder, **{field.name: getattr(self, field.name)})
            else:
                save_json(folder, field.name, getattr(self, field.name))


def ranges(starts: Array, ends: Array) -> Array:
    """Concatenate `range(start, end)` for each start and end into one array of indices."""
    lengths = ends - starts
    before = np.cumsum(lengths) - lengths
    indices: Array = np.repeat(starts - before, lengths) + np.arange(lengths.sum())
    return indices


def offsets(lengths: ArrayLike) -> Array:
    """Return 0 and the running sums of `lengths`: where each piece starts and the last ends."""
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)


class GrowingArray:
    """A one-dimensional `.npy` file that is written piece by piece."""

    def __init__(self, folder: Path, name: str, dtype: DTypeLike) -> None:
        self._dtype = np.dtype(dtype)
        self._file = (folder / f"{name}.npy").open("wb")
        self.length = 0
        self._write_header()
        self._start = self._file.tell()

    def _write_header(self) -> None:
        """Write the `.npy` header, with the present length, at the file's position."""
        # NumPy pads the header so that its size does not depend on the length.
        header = {"descr": self._dtype.str, "fortran_order": False, "shape": (self.length,)}
        np.lib.format.write_array_header_1_0(self._file, header)

    def extend(self, values: ArrayLike) -> None:
        """Append values to the array on disk."""
        array = np.asarray(values).astype(self._dtype)
        self._file.write(array.tobytes())
        self.length += len(array)

    def truncate(self, length: int) -> None:
        """Forget all but the first `length` values."""
        self._file.seek(self._start + length * self._dtype.itemsize)
        self._file.truncate()
        self.length = length

    def close(self) -> None:
        """Put the final length into the header, and close the file."""
        self._file.seek(0)
        self._write_header()
        self._file.close()
