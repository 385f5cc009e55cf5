"""The project folder: its JSON files, its lock and its store."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from clusterlab.corpus.sources import is_housekeeping
from clusterlab.errors import ClusterLabError
from clusterlab.jobs.store import Store, bytes_in
from clusterlab.locked_files import retry_if_locked
from clusterlab.project.choices import Corrections
from clusterlab.project.files import atomic_write, cannot_write
from clusterlab.project.identity import project_key
from clusterlab.project.record import Record, decoded, encoded
from clusterlab.project.record_file import read_record, record_text
from clusterlab.project.settings import Settings
from clusterlab.rows import Row


class ProjectFolder:
    """A folder that is a project, or is about to be one."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        path = Path(os.path.abspath(Path(path).expanduser()))
        self.path = path.parent if path.name == "project.json" else path
        self.store = Store(self.path / "store")
        self.results = self.path / "results"
        self.table_hashes = self.path / ".results.json"
        self.cache, self.clippings = self.path / "cache", self.path / "report"
        self.view = self.path / "view.json"
        self.log = self.path / "log.txt"
        self._description = self.path / "project.json"
        self._unfinished = self.path / "unfinished.json"
        self._annotations = self.path / "annotations.json"

    def exists(self) -> bool:
        """Whether the folder has a `project.json`."""
        return self._description.is_file()

    def read(self) -> Record:
        """The contents of `project.json`, with the settings that its results were made with."""
        return read_record(self._description)

    def typed_settings(self) -> Settings:
        """The settings that stand in `project.json`, where a user may have changed them."""
        return read_record(self._description, as_typed=True).settings

    def has_unfinished(self) -> bool:
        """Whether a run has been started since the one in `project.json`, and has not replaced it."""
        return self._unfinished.exists()

    def unfinished(self) -> Record | None:
        """The record of a run that is going or was stopped, or None if there is no such run."""
        try:
            return read_record(self._unfinished)
        except ClusterLabError:
            if self.has_unfinished():
                raise
            return None

    def latest(self) -> Record:
        """The record of the latest run, finished or not."""
        return self.unfinished() or self.read()

    def write_unfinished(self, record: Record) -> None:
        """Store a run's record in `unfinished.json`, so that it does not yet replace the finished one."""
        with atomic_write(self._unfinished) as file:
            file.write(record_text(record))

    def drop_unfinished(self) -> None:
        """Delete the record of an unfinished run. Its work stays in the store."""
        retry_if_locked(lambda: self._unfinished.unlink(missing_ok=True))

    def write(self, record: Record, outdating: Iterable[str] = ()) -> list[Path]:
        """Replace `project.json`, and remove the tables that it outdates. Returns those that stay.

        The tables are moved aside first, so they never stand beside a record that is not theirs, and
        they come back if it cannot be written. One stays if another program holds it open.
        """
        locked, moved = [], {}
        try:
            for path in filter(Path.exists, (self.results / f"{name}.csv" for name in outdating)):
                self.store.scratch.mkdir(parents=True, exist_ok=True)
                try:
                    moved[path] = retry_if_locked(
                        partial(path.replace, self.store.scratch / path.name), 2
                    )
                except PermissionError:
                    locked.append(path)
            with atomic_write(self._description) as file:
                file.write(record_text(record))
        except OSError:
            for path, aside in moved.items():
                aside.replace(path)
            raise
        return locked

    def unused(self) -> list[Path]:
        """The folders in the store that neither the finished run nor an unfinished one uses."""
        return self.store.unused(self.read().entries() | self.latest().entries())

    def clear_unused(self) -> int:
        """Delete the cache and the unused stored results, except locked ones. Returns the bytes freed."""
        with self.writing():
            self.store.sweep()
            size = 0
            for folder in filter(Path.exists, [*self.unused(), self.cache]):
                own = bytes_in(folder)
                with suppress(PermissionError):
                    self.store.discard(folder, 1)
                    size += own
        return size

    def check_free(self) -> None:
        """Raise unless the path is a readable project, an empty folder or not there yet."""
        if self.exists():
            self.read()
        elif self.path.is_file():
            raise ClusterLabError(f"{self.path} is a file. Choose a new or empty folder.")
        elif self.path.is_dir() and not all(is_housekeeping(p.name) for p in self.path.iterdir()):
            raise ClusterLabError(
                f"{self.path} is not empty and is not a ClusterLab project. "
                "Choose a new or empty folder."
            )

    @contextmanager
    def writing(self, corpus: str = "", settings: Settings | None = None) -> Iterator[None]:
        """Hold the project's lock for writing. With `settings`, create the project if it is new."""
        try:
            self.check_free()
            self.path.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path / ".lock", timeout=1):
                if settings and not self.exists():
                    self.write(Record(corpus=corpus, settings=settings))
                self.store.root.mkdir(exist_ok=True)
                project_key(self.path)  # a copy gets its own while its original can be found
                yield
        except Timeout:
            raise ClusterLabError(
                f"The project {self.path} is in use by another run. Wait for it, or stop it."
            ) from None
        except OSError as error:
            raise cannot_write(error, self.path) from error

    def corrections(self) -> Corrections:
        """The user's saved corrections, cluster names and clippings, from `annotations.json`."""
        return decoded(self._stored_annotations(), Corrections, self._annotations)

    def _stored_annotations(self) -> Row:
        """The JSON of `annotations.json`, with any unknown keys. Empty if there is no such file."""
        try:
            return decoded(
                json.loads(retry_if_locked(self._annotations.read_bytes)), Row, self._annotations
            )
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except ValueError as error:
            raise ClusterLabError(
                f"{self._annotations} is damaged ({error}). It holds your corrections and names, "
                "so it is left as it is. Mend it, or move it away."
            ) from error

    def update_corrections(self, change: Callable[[Corrections], Corrections]) -> Corrections:
        """Apply `change` to the saved corrections under a lock, save the result and return it."""
        try:
            with FileLock(self.path / ".annotations.lock", timeout=10):
                changed = change(self.corrections())
                with atomic_write(self._annotations) as file:
                    json.dump(self._stored_annotations() | encoded(changed), file, indent=1)
        except OSError as error:
            raise cannot_write(error, self.path) from error
        return changed
