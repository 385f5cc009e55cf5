"""The project folder: its two JSON files, its lock and its store."""

import json
import os
import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from filelock import FileLock, Timeout

from clusterlab.corpus.sources import is_housekeeping
from clusterlab.errors import ClusterLabError
from clusterlab.jobs.store import Store, bytes_in, replace_entries
from clusterlab.project.choices import Choices
from clusterlab.project.schema import TABLES
from clusterlab.project.settings import Settings
from clusterlab.project.versions import library_versions

FORMAT = 1
Json = dict[str, Any]


@contextmanager
def replacing(path: Path, mode: str = "w", encoding: str | None = "utf-8") -> Iterator[IO[Any]]:
    """Write a file so that a reader sees the old one or the new one, and never half of one."""
    partial = path.with_name(f".{path.name[:100]}.{os.getpid()}.part")
    try:
        binary = "b" in mode
        with partial.open(
            mode, encoding=None if binary else encoding, newline=None if binary else ""
        ) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def cannot_write(error: OSError, where: Path) -> ClusterLabError:
    """A failure of the disk, for the user."""
    return ClusterLabError(
        f"Cannot write to {error.filename2 or error.filename or where} ({error.strerror or error}). "
        "Free some space, close programs that have the file open, or choose another folder."
    )


def read_description(path: Path) -> Json:
    """A `project.json` of a format that this version knows."""
    try:
        stored = json.loads(path.read_bytes())
        version = int(stored["clusterlab_format"])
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
    described: Json = stored
    return described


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

    def read(self) -> Json:
        """The contents of `project.json`."""
        return read_description(self._description)

    def write(self, changes: Json, outdating: Collection[str] = ()) -> None:
        """Replace some keys of `project.json`, and remove the tables of the analyses they outdate.

        The tables go only once the new file is on the disk, so a full disk costs none of them.
        """
        earlier = self.read() if self.exists() else {}
        named = replace_entries(changes, lambda entry: entry.name)
        with replacing(self._description) as file:
            json.dump({"clusterlab_format": FORMAT} | earlier | named, file, indent=1)
            file.flush()
            for name, table in TABLES.items():
                if table.analysis in outdating:
                    (self.results / f"{name}.csv").unlink(missing_ok=True)

    def record(self, analysis: str, record: Json) -> None:
        """Replace the record of a further analysis."""
        records = self.read().get("analyses", {})
        self.write(
            {"analyses": records | {analysis: record | {"versions": library_versions()}}},
            [analysis],
        )

    def unused(self) -> list[Path]:
        """The stored results that nothing in `project.json` uses."""
        stored = self.read()
        records = [stored["results"] or {}, *stored.get("analyses", {}).values()]
        return self.store.unused({name for record in records for name in record.get("entries", ())})

    def clear_unused(self) -> int:
        """Remove those, and return their bytes."""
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
                    self.write({"corpus": corpus, "settings": settings.to_json(), "results": None})
                self.store.root.mkdir(exist_ok=True)
                yield
        except Timeout:
            raise ClusterLabError(
                f"The project {self.path} is in use by another run. Wait for it, or stop it."
            ) from None
        except OSError as error:
            raise cannot_write(error, self.path) from error

    def annotations(self) -> Json:
        """The contents of `annotations.json`."""
        try:
            stored: Json = {**json.loads(self._annotations.read_bytes())}
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (ValueError, TypeError) as error:
            raise ClusterLabError(
                f"{self._annotations} is damaged ({error}). It holds your corrections and names, "
                "so it is left as it is. Mend it, or move it away."
            ) from error
        return stored

    def annotate(self, change: Callable[[Json], Json]) -> None:
        """Replace some keys of `annotations.json`. This may happen while a run is going."""
        try:
            with FileLock(self.path / ".annotations.lock", timeout=10):
                stored = self.annotations()
                with replacing(self._annotations) as file:
                    json.dump(stored | change(stored), file, indent=1)
        except OSError as error:
            raise cannot_write(error, self.path) from error

    def choices(self) -> Choices:
        """The saved corrections."""
        return Choices.from_json(self.annotations())
