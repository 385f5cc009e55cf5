"""Settings that describe themselves, so that flags, forms and checks are made from one place."""

import csv
import io
import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

from clusterlab.errors import ClusterLabError, Setting, listed

MAIN_GROUP, MORE_GROUP = "Main settings", "More settings"
SEED_HELP = "The number from which random choices start. The same seed gives the same results."


class Option(NamedTuple):
    """How a setting is shown and checked."""

    group: str
    label: str
    help: str
    kind: type
    """bool, int, float, str, or tuple for several strings."""
    choices: tuple[str, ...] = ()
    low: float = 0
    high: float = math.inf
    is_path: bool = False
    flag: str = ""
    """Where the flag is given once for each value, its name."""
    parts: tuple[str, ...] = ()
    """Where the flag takes a fixed number of values, what each is."""
    choice_labels: Mapping[str, str] = {}
    """What the window calls those of the choices that do not speak for themselves."""


Value = TypeVar("Value")


def setting(default: Value, *described: Any, **limits: Any) -> Value:
    """A dataclass field with a default, and with an `Option` made from the other arguments."""
    return field(default=default, metadata={"option": Option(*described, **limits)})


@dataclass(frozen=True, kw_only=True)
class BaseSettings:
    """Each field that has an `Option` is checked, and is the flag of the same name."""

    TOOL: ClassVar[str] = ""
    """The setting, if any, that chooses a tagger or parser. `TOOL_model` then names its model."""

    @classmethod
    def options(cls) -> dict[str, Option]:
        """The `Option` of each setting that has one, by the setting's name."""
        return {item.name: item.metadata["option"] for item in fields(cls) if item.metadata}

    @classmethod
    def named(cls, name: str) -> Setting:
        """A setting as messages name it. As a string it is the flag."""
        return Setting(cls.options()[name].flag or name)

    @classmethod
    def labels(cls) -> dict[str, str]:
        """The label of each setting's control, by the name that messages use."""
        return {cls.named(name).name: option.label for name, option in cls.options().items()}

    def __post_init__(self) -> None:
        for name, option in self.options().items():
            value = getattr(self, name)
            if value is not None or getattr(type(self), name) is not None:
                object.__setattr__(self, name, _checked(self.named(name), option, value))

    def changed(self, **changes: object) -> Self:
        """A checked copy with some settings changed. Changing the tagger or parser resets its model."""
        tool = getattr(self, self.TOOL, "auto")
        if changes.get(self.TOOL, tool) != tool != "auto":
            changes = {f"{self.TOOL}_model": None} | changes
        if unknown := set(changes) - {item.name for item in fields(self)}:
            raise ClusterLabError(
                f"There is no setting {listed(unknown)}. See: {listed(self.options(), 50)}."
            )
        return replace(self, **changes)

    def resolved(self, language: str = "en") -> Self:
        """A copy of the settings with absolute paths, and with what a preset decides filled in."""
        paths = [name for name, option in self.options().items() if option.is_path]
        return self.changed(**{n: absolute(path) for n in paths if (path := getattr(self, n))})

    def with_earlier_tool(self, earlier: Self | None, has_own: bool = True) -> Self:
        """The settings with a tagger or parser of `auto` replaced by the one in `earlier`, if any.

        `has_own` says whether the corpus still brings its own tags or parses.
        """
        names = self.TOOL, f"{self.TOOL}_model"
        if not earlier or [getattr(self, name, None) for name in names] != ["auto", None]:
            return self
        if getattr(earlier, self.TOOL) == "corpus" and not has_own:
            return self
        return self.changed(**{name: getattr(earlier, name) for name in names})

    def differences(self, then: Self, language: str = "en") -> list[str]:
        """The labels of the settings whose values differ from those of an earlier run, `then`."""
        now = self.resolved(language)
        if self.TOOL and not getattr(now, f"{self.TOOL}_model"):
            same = getattr(now, self.TOOL) == getattr(then, self.TOOL)
            now = (now.changed(**{self.TOOL: "auto"}) if same else now).with_earlier_tool(then)
        options = self.options().items()
        return [one.label for name, one in options if getattr(now, name) != getattr(then, name)]

    def fields_used(self) -> list[str]:
        """The fields of the documents that these settings name, and that shape the stored results."""
        return []

    def to_json(self) -> dict[str, Any]:
        """The settings as `project.json` holds them."""
        return asdict(self)


def absolute(name: str) -> str:
    """The absolute path of `name` if such a file or folder exists, or else `name` unchanged."""
    path = os.path.expanduser(name)
    return os.path.abspath(path) if os.path.exists(path) else name


def _as_tuple(flag: Setting, option: Option, value: object) -> tuple[str, ...]:
    """A setting's several values as strings, from a list or from text with commas."""
    if isinstance(value, str | os.PathLike):
        cells = csv.reader([" ".join(str(value).splitlines())], skipinitialspace=True)
        value = [value] if option.flag or option.parts else next(cells, [])
    if not isinstance(value, Iterable):
        raise ClusterLabError(flag, f" takes a list, not “{value}”.")
    # A list of words may stand where the name of a list is expected.
    given = (",".join(item) + "," if isinstance(item, list | tuple) else item for item in value)
    texts = [str(item).strip() for item in given if str(item).strip()]
    if option.parts and len(texts) not in (0, len(option.parts)):
        raise ClusterLabError(flag, f" takes {len(option.parts)} values, not {len(texts)}.")
    return tuple(dict.fromkeys(texts) if option.flag else texts)


def with_commas(values: Iterable[str]) -> str:
    """Join values with commas as a setting takes them, quoting any that holds a comma."""
    csv.writer(text := io.StringIO(), lineterminator="").writerow(values)
    return text.getvalue()


def _checked(flag: Setting, option: Option, value: Any) -> object:
    """A setting's value in its proper type. Raises an error that says what is allowed."""
    if option.kind is tuple:
        value = _as_tuple(flag, option, value)
    elif isinstance(value, os.PathLike):
        value = os.fspath(value)
    elif hasattr(value, "item"):
        value = value.item()
    if option.kind in (int, float):
        if type(value) not in (int, option.kind) or not option.low <= value <= option.high:
            most = f"to {option.high:,}" if option.high < math.inf else "up"
            number = "a whole number" if option.kind is int else "a number"
            raise ClusterLabError(flag, f" takes {number} from {option.low} {most}, not “{value}”.")
        value = option.kind(value)
    elif not isinstance(value, option.kind):
        raise ClusterLabError(flag, f" takes a {option.kind.__name__}, not “{value}”.")
    for item in (value if isinstance(value, tuple) else [value]) if option.choices else ():
        if item not in option.choices:
            raise ClusterLabError(
                flag, f" does not know “{item}”. Choose from: {listed(option.choices)}."
            )
    return value
