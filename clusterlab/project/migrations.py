"""All that ClusterLab knows about projects that earlier releases stored.

`migrate` runs whenever a record is read. It changes only the record in memory, so a project on a
read-only disk opens too. What would be slow to supply is made when it is first asked for.
"""

import os
import tempfile
from functools import lru_cache
from itertools import takewhile
from pathlib import Path

import msgspec

from clusterlab.jobs.store import Entry, Store
from clusterlab.project.record import FORMAT, NOT_MODIFIED_AFTER, Record, Study, decoded
from clusterlab.project.settings import Attachment
from clusterlab.rows import Row

_WORD_THEME_COLUMNS = {
    "themes": {
        "str": "slice label next_slice note",
        "int64": "theme words core_words models_agreeing models seeded_words next_theme",
        "float64": "stability next_overlap",
    },
    "theme_words": {
        "str": "slice word kind",
        "int64": "theme count documents",
        "float64": "confidence",
        "bool": "core seeded",
    },
    "theme_trends": {
        "str": "slice label rising_words falling_words note",
        "int64": "theme count documents",
        "float64": "per_million low high",
    },
}
_RENAMED_PAGES = {
    "Compare": "Side by side",
    "Overview": "Measures",
    "Clusters": "One model",
    "Change": "Differences",
    "Events": "Event chains",
}
_FOLDED_PAGES = {"Pairs": "Word"}


def migrate_view(
    page: str, places: dict[str, dict[str, str]]
) -> tuple[str, dict[str, dict[str, str]]]:
    """A saved page, and what each page showed, under the titles that the pages have now.

    A page that was folded into another leads to that one, which keeps its own place.
    """
    kept = {
        _RENAMED_PAGES.get(title, title): place
        for title, place in places.items()
        if title not in _FOLDED_PAGES
    }
    return (_RENAMED_PAGES | _FOLDED_PAGES).get(page, page), kept


def migrate(stored: Row, path: Path) -> None:
    """Bring the JSON of the record file at `path` up to the present format, in place."""
    if (study := stored.get("results")) and study.get("files") is None:
        study["files"] = _files_by_time(path.stat().st_mtime, stored["settings"])
        _restore_k(stored, Store(path.parent / "store"))
    analyses = stored.get("analyses", {})
    requests = analyses.get("associations", {}).get("requests", [])
    for part in (*analyses.values(), *requests):
        if part.get("files") is None:
            settings = part.get("settings", {}), part.get("reading", {})
            part["files"] = _files_by_time(part["time"], *settings) if "time" in part else {}
    for request in requests:
        if request.get("version", 0) < 4:
            request["caveat"] = (
                "An earlier ClusterLab made these results, and its tests were too bold. Run the "
                "associations again before you quote one as significant."
            )
    if (events := analyses.get("events")) and events.setdefault("odds_version", 1) < 2:
        events["caveat"] = (
            "An earlier ClusterLab made these intervals too narrow. Run the events again."
        )
    if (themes := analyses.get("themes")) and "parts" in themes:
        _keep_word_themes(themes, stored.get("results") or {}, path)
    stored["clusterlab_format"] = FORMAT


def _keep_word_themes(themes: Row, study: Row, path: Path) -> None:
    """Turn format 1's themes, which were groups of words, into tables that are kept as files."""
    parts, remarks = themes.pop("parts"), themes.get("remarks", [])
    if not (parts or remarks):
        return
    # They stay in the table of problems, but say nothing about themes of passages.
    study["remarks"] = [*study.get("remarks", []), *remarks]
    # Only a finished run wrote its tables.
    written = path.name == "project.json" and study["complete"]
    themes["kept_tables"] = {
        table: {name: dtype for dtype, names in columns.items() for name in names.split()}
        for table, columns in _WORD_THEME_COLUMNS.items()
        if written
    }
    where = "They are on the Tables page and in exports." if written else "That run was stopped."
    remark = (
        f"This project has word themes, which an earlier release of ClusterLab made. {where} Run "
        "the project again to find the new themes, which are sets of passages on one subject."
    )
    themes["remarks"] = [["Themes", remark]]


def _files_by_time(time: float, *settings: Row) -> dict[str, str]:
    """Each file that stored settings name, with the time of the run in place of a missing hash."""
    paths: list[str] = []
    for name, value in (item for one in settings for item in one.items()):
        for text in value if isinstance(value, list) else [value]:
            if name == "vectors":
                from clusterlab.embeddings.files import constituent_files

                paths += map(str, constituent_files(Path(Attachment.parse(text).path)))
            elif isinstance(text, str):
                paths.append(text)
    return dict.fromkeys(filter(os.path.isabs, paths), f"{NOT_MODIFIED_AFTER}{time}")


def _restore_k(stored: Row, store: Store) -> None:
    """Set k to that of the stored tables, since the first release kept no copy of its settings.

    Of all settings that a user may have typed into the file, only k changes how tables are read.
    """
    for entry in filter(store.has, decoded(stored["results"], Study).row_entries()[:1]):
        for run in msgspec.json.decode((store.path(entry) / "runs.json").read_bytes())[:1]:
            stored["settings"] = stored["settings"] | {"k": run["k"]}


def running_text_folder(store: Store, study: Study, language: str) -> Path:
    """The folder of a study's `RunningText`. If none was stored, a temporary one is built."""
    if study.running:
        return store.path(study.running)
    tagged = [one.entries for one in study.slices if not one.control and "selection" in one.entries]
    slices = tuple(
        tuple(map(store.path, (one["tokens"], one["text"], *_tag_entries(study, one["tally"]))))
        for one in tagged
    )
    return Path(_rebuilt_running_text(slices, language).name)


def search_caveat(record: Record) -> str:
    """A warning if searches use a rebuilt text that lacks what was thinned out, or else ""."""
    study = record.results
    tagged = study and not study.running and any("selection" in s.entries for s in study.slices)
    if tagged and record.settings.equal_tokens:
        return "Until this project is run again, searches cover only its thinned text."
    return ""


def _tag_entries(study: Study, tally: Entry) -> list[Entry]:
    """The entries with a slice's tags, which a study lists just before that of their counts."""
    before = study.entries[: study.entries.index(tally)]
    return list(takewhile(lambda entry: entry.name.startswith("tags/"), reversed(before)))


@lru_cache(maxsize=1)
def _rebuilt_running_text(
    slices: tuple[tuple[Path, ...], ...], language: str
) -> tempfile.TemporaryDirectory[str]:
    """Write a `RunningText` from each slice's folders of tokens, training text and tags."""
    from clusterlab.text.concatenation import Piece, make_running_text

    folder = tempfile.TemporaryDirectory(prefix="clusterlab-", ignore_cleanup_errors=True)
    pieces: list[Piece[Path]] = [
        {"tokens": tokens, "text": text, "documents": [], "tagged": tokens, "tags": tags or None}
        for tokens, text, *tags in slices
    ]
    make_running_text(Path(folder.name), lambda _: None, pieces, language)
    return folder
