"""Metadata in the names of files, such as `USA_20_1965.txt`."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from clusterlab.corpus.documents import Problem
from clusterlab.errors import ClusterLabError, Setting, listed

_FIELD = re.compile(r"\{([^{}]*)\}")
_EXTENSION = r"(?:\.[^\W\d_]\w{0,6}){0,2}"


@dataclass(frozen=True)
class NamePattern:
    """A parsed `--name-fields`. `*` stands for anything, and `/` reaches into the folders."""

    names: tuple[str, ...]
    expression: re.Pattern[str]

    @classmethod
    def parse(cls, text: str) -> "NamePattern":
        """Read a pattern such as *{country}_{session}_{year}*."""
        parts = _FIELD.split(text.strip().replace("\\", "/"))
        literals, names = parts[::2], tuple(name.strip() for name in parts[1::2])
        valid = names and all(names) and len(set(names)) == len(names)
        if not valid or re.search("[{}]", "".join(literals)):
            raise ClusterLabError(
                Setting("name_fields"),
                f" takes a different name in each pair of braces, as in {{country}}_{{year}}, "
                f"not “{text}”.",
            )
        between = [re.escape(literal).replace(r"\*", "[^/]*?") for literal in literals]
        fields = [r"(\d{3,4})" if name.lower() == "year" else "([^/]+?)" for name in names]
        whole = "".join(a + b for a, b in zip(between, [*fields, ""], strict=True))
        return cls(names, re.compile(f"(?:^|/){whole}{_EXTENSION}$", re.I))

    def fields(self, source: str) -> dict[str, str]:
        """The fields of a file, by its path in the corpus. Empty if the pattern does not fit."""
        match = self.expression.search(source)
        return dict(zip(self.names, match.groups(), strict=True)) if match else {}


def name_fields(
    pattern: str | None, sources: list[str], notes: list[Problem]
) -> list[dict[str, str]]:
    """The metadata that `pattern` finds in each file's path. Files that it does not fit are noted."""
    if not (pattern and sources):
        return [{} for _ in sources]
    found = list(map(NamePattern.parse(pattern).fields, sources))
    if not any(found):
        examples = listed(dict.fromkeys(PurePosixPath(source).name for source in sources), 3)
        raise ClusterLabError(
            f"The pattern “{pattern}” fits no file. The files have names such as {examples}. Change ",
            Setting("name_fields"),
            ".",
        )
    unmatched = dict.fromkeys(source for source, own in zip(sources, found, strict=True) if not own)
    notes += [Problem(source, f"Its name does not fit “{pattern}”.") for source in unmatched]
    return found
