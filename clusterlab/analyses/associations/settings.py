"""The settings of group associations."""

import os
from dataclasses import dataclass
from typing import Self

from clusterlab.bundled import built_in_lists
from clusterlab.errors import ClusterLabError, Setting
from clusterlab.project.options import MAIN_GROUP, MORE_GROUP, BaseSettings, absolute, setting
from clusterlab.project.settings import Attachment

WEAT_EXAMPLE = ("career", "family", "male-terms", "female-terms")


def _absolute_list(words: str) -> str:
    """A list of words as it is stored: a file by its absolute path, anything else as it is."""
    if words.lower() in built_in_lists():
        return words.lower()
    return absolute(words) if os.path.isfile(absolute(words)) else words


@dataclass(frozen=True, kw_only=True)
class AssociationSettings(BaseSettings):
    """What `clusterlab associate` asks of a project's vectors."""

    groups: tuple[str, ...] = setting(
        ("men", "women"),
        MAIN_GROUP,
        "Groups",
        "Two lists of words. A list is a built-in name (men, women), a file with a word on each "
        "line, or words with commas between them.",
        tuple,
        parts=("A", "B"),
    )
    top: int = setting(
        7, MAIN_GROUP, "Top words", "How many adjectives each side lists.", int, low=1
    )
    min_count: int = setting(
        20,
        MAIN_GROUP,
        "Count to be ranked",
        "Rarer adjectives are measured but not ranked.",
        int,
        low=1,
    )
    words: tuple[str, ...] = setting(
        (),
        MAIN_GROUP,
        "Lists to follow",
        "A word or a list whose bias is followed over the slices.",
        tuple,
        flag="words",
    )
    all_words: bool = setting(
        False,
        MAIN_GROUP,
        "All words",
        "Measure every word that has a vector, not only adjectives.",
        bool,
    )
    lexicon: str | None = setting(
        None,
        MAIN_GROUP,
        "Lexicon",
        "More categories: the General Inquirer's spreadsheet, or lines of word,category.",
        str,
        is_path=True,
    )
    weat: tuple[str, ...] = setting(
        (),
        MORE_GROUP,
        "Test of lists (WEAT)",
        "Test whether lists X and Y differ in their closeness to lists A and B. For men and women "
        f"the default is {' '.join(WEAT_EXAMPLE)}.",
        tuple,
        parts=("X", "Y", "A", "B"),
    )
    whole_corpus: bool = setting(
        False,
        MORE_GROUP,
        "Whole corpus",
        "Also train on all slices as one, and measure that.",
        bool,
    )
    documents: tuple[str, ...] = setting(
        (),
        MORE_GROUP,
        "Single documents",
        "Also train on this document alone, by name.",
        tuple,
        flag="document",
    )
    vectors: tuple[str, ...] = setting(
        (),
        MORE_GROUP,
        "Pretrained vectors",
        "Also measure the vectors in [NAME=]FILE.",
        tuple,
        flag="vectors",
    )
    replace: bool = setting(
        False,
        MORE_GROUP,
        "Forget other groups",
        "Drop the rows of all other pairs of groups.",
        bool,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.groups:
            raise ClusterLabError(Setting("groups"), " takes 2 values, not 0.")

    def resolved(self, language: str = "en") -> Self:
        """These settings with every file given by its absolute path."""
        lists = {
            name: tuple(map(_absolute_list, getattr(self, name)))
            for name in ("groups", "words", "weat")
        }
        lists["vectors"] = tuple(
            str(one._replace(path=absolute(one.path)))
            for one in map(Attachment.parse, self.vectors)
        )
        return self.changed(lexicon=self.lexicon and absolute(self.lexicon), **lists)

    def differences(self, then: Self, language: str = "en") -> list[str]:
        """How these settings differ from `then`, leaving out `replace`, which changes no result."""
        return BaseSettings.differences(self.changed(replace=False), then)
