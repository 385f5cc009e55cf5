"""The project folder: its two JSON files, its lock and its store."""

import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from clusterlab.corpus.sources import is_housekeeping
from clusterlab.errors import ClusterLabError
from clusterlab.jobs.store import Store, bytes_in
from clusterlab.project.choices import Annotations
from clusterlab.project.files import cannot_write, replacing
from clusterlab.project.record import FORMAT, Record, decoded, encoded
from clusterlab.project.settings import Settings


def read_record(path: Path) -> Record:
    """A `project.json` of a format that this version knows."""
    try:
        stored = json.loads(path.read_bytes())
        version = int(stored["clusterlab_format"])
        if version <= FORMAT:
            # Settings check themselves, and take what their flags take.
            stored["settings"] = Settings().changed(**stored["settings"])
    except (FileNotFoundError, NotADirectoryError):
        raise ClusterLabError(
            f"{path.parent} is not a ClusterLab project: it has no {path.name}. "
            "Choose the folder that a run wrote."
        ) from None
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ClusterLabError(
            f"{path} is damaged, or is not ClusterLab's ({error}). Restore it from a copy, "
            "or choose another folder."
        ) from error
    if version > FORMAT:
        raise ClusterLabError(
            f"{path.parent} has project format {version}, from a newer ClusterLab. This one reads "
            f"up to format {FORMAT}. Upgrade ClusterLab to open it."
        )
    return decoded(stored, Record, path)


class ProjectFolder:
    """A folder that is a project, or is about to be one."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        path = Path(os.path.abspath(Path(path).expanduser()))
        self.path = path.parent if path.name == "project.json" else path
        self.store = Store(self.path / "store")
        self.results = self.path / "results"
        self.log = self.path / "log.txt"
        self._description = self.path / "project.json"
        self._annotations = self.path / "annotations.json"

    def exists(self) -> bool:
        """Whether a project has been started here."""
        return self._description.is_file()

    def read(self) -> Record:
        """The contents of `project.json`."""
        return read_record(self._description)

    def write(self, record: Record, outdating: Iterable[str] = ()) -> None:
        """Replace `project.json`, and remove the tables that it outdates.

        The tables go only once the new file is on the disk, so a full disk costs none of them.
        """
        with replacing(self._description) as file:
            json.dump(encoded(record), file, indent=1)
            file.flush()
            for name in outdating:
                (self.results / f"{name}.csv").unlink(missing_ok=True)

    def unused(self) -> list[Path]:
        """The stored results that nothing in `project.json` uses."""
        return self.store.unused(self.read().entries())

    def clear_unused(self) -> int:
        """Remove the unused results, and return their bytes."""
        with self.writing():
            self.store.sweep()
            folders = self.unused()
            size = sum(map(bytes_in, folders))
            for folder in folders:
                shutil.rmtree(folder)
        return size

    def check_free(self) -> None:
        """Refuse a place that holds anything but a project."""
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
        """Be the project's one writer. With a corpus and settings, start it if it is new."""
        try:
            self.check_free()
            self.path.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path / ".lock", timeout=1):
                if settings and not self.exists():
                    self.write(Record(corpus=corpus, settings=settings))
                self.store.root.mkdir(exist_ok=True)
                yield
        except Timeout:
            raise ClusterLabError(
                f"The project {self.path} is in use by another run. Wait for it, or stop it."
            ) from None
        except OSError as error:
            raise cannot_write(error, self.path) from error

    def annotations(self) -> Annotations:
        """The contents of `annotations.json`."""
        try:
            stored = json.loads(self._annotations.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return Annotations()
        except ValueError as error:
            raise ClusterLabError(
                f"{self._annotations} is damaged ({error}). It holds your corrections and names, "
                "so it is left as it is. Mend it, or move it away."
            ) from error
        return decoded(stored, Annotations, self._annotations)

    def annotate(self, change: Callable[[Annotations], Annotations]) -> Annotations:
        """Change `annotations.json`, and return it. This may happen while a run is going."""
        try:
            with FileLock(self.path / ".annotations.lock", timeout=10):
                changed = change(self.annotations())
                with replacing(self._annotations) as file:
                    json.dump(encoded(changed), file, indent=1)
        except OSError as error:
            raise cannot_write(error, self.path) from error
        return changed
