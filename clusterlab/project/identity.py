"""Tells projects apart. One that is moved stays the same project, and a copy becomes another."""

import hashlib
import json
import secrets
from pathlib import Path

import msgspec

from clusterlab.project.files import atomic_write

_FILE = ".identity.json"


class _Identity(msgspec.Struct):
    key: str
    place: str
    """The path at which the project was last seen."""


def _stored(project: Path) -> _Identity | None:
    """The key and path saved in a project's identity file, or None if that cannot be read."""
    try:
        return msgspec.convert(json.loads((project / _FILE).read_bytes()), _Identity)
    except (OSError, ValueError, msgspec.ValidationError):
        return None


def project_key(project: Path) -> str:
    """A project's random id, made and saved when first needed. A move keeps it, and a copy gets another."""
    stored, place = _stored(project), str(project.resolve())
    if stored and stored.place == place:
        return stored.key
    moved = stored if stored and not _is_copy(project, stored) else None
    key = moved.key if moved else secrets.token_hex(8)
    try:
        with atomic_write(project / _FILE) as file:
            json.dump({"key": key, "place": place}, file)
    except OSError:  # a project that can only be read is known by its place
        return moved.key if moved else hashlib.sha256(ascii(place).encode()).hexdigest()[:16]
    return key


def _is_copy(project: Path, stored: _Identity) -> bool:
    """Whether a project with the same identity still stands at the path saved in `stored`."""
    original = Path(stored.place)
    return _stored(original) == stored and not original.samefile(project)
