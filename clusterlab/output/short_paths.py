"""Shortens the paths in what is exported to their last names, so that it can be sent to others."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PureWindowsPath

import pandas as pd
from pandas.api.types import is_numeric_dtype

from clusterlab.corpus.sources import printable
from clusterlab.project.record import encoded
from clusterlab.project.results import Results

# A project may come from another system, so the paths of all systems are recognised.
_WINDOWS_ROOT = r"(?:file:/+)?[A-Za-z]:[\\/]+|\\\\+(?=\w)"
_ROOT = rf"(?:{_WINDOWS_ROOT}|file:/+|~?/(?=[\w.]))"
# Not in the middle of a word, a date, a relative path or a web address.
_START = r"(?<![\w.:/\\<>*}\])~%-])"
_HOME = rf"{_ROOT}(?:(?:home|Users)[\\/]+[^\\/]+|root)"
_SYSTEM_FOLDERS = "home|Users|root|tmp|mnt|media|Volumes|private|var|opt|usr|srv|scratch"
# A folder's name may hold spaces, so the end of a sentence or of a file's name must stop it.
_FOLDER = r"(?! )(?:(?![.'] |\.\w+[ ,)])[^\\/\n:“”\"])+(?<![ (])[\\/]+"

_HOME_ALONE = re.compile(rf"{_HOME}$")
_BELOW_HOME = re.compile(rf"^{_HOME}[\\/]+")
_IN_MESSAGE = re.compile(rf"{_START}(?:{_HOME}[\\/]+|{_ROOT}{_FOLDER})(?:{_FOLDER})*")
_LOCAL = re.compile(rf"{_WINDOWS_ROOT}|file:/|~/|/(?:{_SYSTEM_FOLDERS})/")
_IN_SETTING = re.compile(rf"(?:[^=/\\]+=)?((?:{_ROOT}|/).+)", re.S)

_MESSAGE_COLUMNS = ("file", "problem", "status", "error", "reason", "note")
_IDENTIFYING_COLUMNS = ("document", "source", "slice")
_QUOTING_COLUMNS = ("left", "match", "right", "sentence", "text")


def _paths_in(stored: object, in_setting: bool = False) -> Iterator[str]:
    """The absolute paths that a record, or a part of one, has as corpora, settings and files."""
    if isinstance(stored, dict):
        for key, value in stored.items():
            if key not in ("filters", "slices", "choices", "inputs"):
                inside = in_setting or key in ("corpus", "settings", "reading", "files")
                yield from _paths_in([key, value], inside)
    elif isinstance(stored, list | tuple):
        for item in stored:
            yield from _paths_in(item, in_setting)
    elif in_setting and isinstance(stored, str) and (found := _IN_SETTING.fullmatch(stored)):
        yield found[1]


class ShortPaths:
    """Shortens file paths in text: a project's own, and any that are known by their form."""

    def __init__(self, results: Results | None = None) -> None:
        paths, self._home = [], ""
        with suppress(RuntimeError):  # an account may have no home folder
            self._home = str(Path.home())
        if results:
            paths += [str(results.folder.path), *_paths_in(encoded(results.record))]
        forms = {form for path in paths if len(path) > 1 for form in (path, printable(path))}
        known = [*map(re.escape, sorted(forms, key=len, reverse=True))]
        if len(self._home) > 1:
            known.append(re.escape(self._home) + r"(?![\\/])")
        self._known = re.compile(rf"{_START}(?:{'|'.join(known) or '(?!)'})(?![\w-])")
        tops = (re.match(r"/[^/]+/", path) for path in (*paths, self._home))
        self._top_folders = tuple({top[0] for top in tops if top})

    def name(self, path: str) -> str:
        """The last part of a path, unless that is a user's login name."""
        name = PureWindowsPath(path).name
        is_login = name == PureWindowsPath(self._home).name or _HOME_ALONE.match(path)
        return "home" if name and is_login else name

    def message(self, text: str) -> str:
        """A message of ClusterLab's or of a library's, with each path cut to its last name."""
        return _IN_MESSAGE.sub("", self._without_known(text))

    def cell(self, column: str, text: str) -> str:
        """A table's cell, or with no column a command's argument, with its paths shortened.

        Quotations stay as they are, and the names of documents and slices stay distinct.
        """
        if column in _QUOTING_COLUMNS or not ("/" in text or "\\" in text):
            return text
        if column in _MESSAGE_COLUMNS:
            return self.message(text)
        if column in _IDENTIFYING_COLUMNS:
            return _BELOW_HOME.sub("", self._without_known(text))
        if "\n" not in text and (_LOCAL.match(text) or text.startswith(self._top_folders)):
            return self.name(text)
        return self._without_known(text)

    def table(self, parts: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        """The pieces of a table, with the paths in every cell shortened."""
        for part in parts:
            changed = {}
            for name, column in part.items():
                if not is_numeric_dtype(column):
                    values = column.tolist()
                    short = [self.cell(str(name), v) if isinstance(v, str) else v for v in values]
                    if short != values:
                        changed[str(name)] = pd.Series(short, part.index, dtype=object)
            yield part.assign(**changed) if changed else part

    def _without_known(self, text: str) -> str:
        """The text with the project's own paths and the home folder cut to their last names."""
        return self._known.sub(lambda found: self.name(found[0]), text)
