"""Keeps what the window works out on demand, such as a map. It can all be deleted."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar, cast

from clusterlab.jobs.store import Entry
from clusterlab.project.files import atomic_write
from clusterlab.project.folder import ProjectFolder

Value = TypeVar("Value")


def cached(folder: ProjectFolder, name: Entry, make: Callable[[], Value]) -> Value:
    """The JSON value cached under `name` in a project. If there is none, `make` it and try to save it."""
    path = folder.cache / f"{name.name.replace('/', '-')}.json"
    with suppress(OSError, ValueError):
        return cast(Value, json.loads(path.read_bytes()))
    value = make()
    with suppress(OSError):
        folder.cache.mkdir(exist_ok=True)
        with atomic_write(path) as file:
            json.dump(value, file)
    return value
