"""Settings that describe themselves, so that flags, forms and checks are made from one place."""

import math
import os
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, NamedTuple, Self

from clusterlab.errors import ClusterLabError, listed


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


def setting(default: Any, *described: Any, **limits: Any) -> Any:
    """A field with its `Option`."""
    return field(default=default, metadata={"option": Option(*described, **limits)})


@dataclass(frozen=True, kw_only=True)
class Described:
    """Each field that has an `Option` is checked, and is the flag of the same name."""

    @classmethod
    def options(cls) -> dict[str, Option]:
        """The described fields."""
        return {item.name: item.metadata["option"] for item in fields(cls) if item.metadata}

    @classmethod
    def flag(cls, name: str) -> str:
        """The flag of a setting."""
        return "--" + (cls.options()[name].flag or name).replace("_", "-")

    def __post_init__(self) -> None:
        for name, option in self.options().items():
            value = getattr(self, name)
            if value is not None or getattr(type(self), name) is not None:
                object.__setattr__(self, name, _checked(self.flag(name), option, value))

    def changed(self, **changes: Any) -> Self:
        """A copy with some settings changed."""
        if unknown := set(changes) - {item.name for item in fields(self)}:
            raise ClusterLabError(
                f"There is no setting {listed(unknown)}. See: {listed(self.options(), 50)}."
            )
        return replace(self, **changes)

    def to_json(self) -> dict[str, Any]:
        """The settings as `project.json` holds them."""
        return asdict(self)


def absolute(name: str) -> str:
    """The absolute path of what exists. Anything else is a name, and stays."""
    path = os.path.expanduser(name)
    return os.path.abspath(path) if os.path.exists(path) else name


def _several(flag: str, option: Option, value: Any) -> tuple[str, ...]:
    if isinstance(value, str | os.PathLike):
        value = [value] if option.flag or option.parts else str(value).split(",")
    if not hasattr(value, "__iter__"):
        raise ClusterLabError(f"{flag} takes a list, not “{value}”.")
    # A list of words may stand where the name of a list is expected.
    given = (",".join(item) + "," if isinstance(item, list | tuple) else item for item in value)
    texts = [str(item).strip() for item in given if str(item).strip()]
    if option.parts and len(texts) not in (0, len(option.parts)):
        raise ClusterLabError(f"{flag} takes {len(option.parts)} values, not {len(texts)}.")
    return tuple(texts if option.parts else dict.fromkeys(texts))


def _checked(flag: str, option: Option, value: Any) -> Any:
    """The value in its proper type, or an error that says what is allowed."""
    if option.kind is tuple:
        value = _several(flag, option, value)
    elif isinstance(value, os.PathLike):
        value = os.fspath(value)
    elif hasattr(value, "item"):
        value = value.item()
    if option.kind in (int, float):
        if type(value) not in (int, option.kind) or not option.low <= value <= option.high:
            most = f"to {option.high:,}" if option.high < math.inf else "up"
            number = "a whole number" if option.kind is int else "a number"
            raise ClusterLabError(f"{flag} takes {number} from {option.low} {most}, not “{value}”.")
    elif not isinstance(value, option.kind):
        raise ClusterLabError(f"{flag} takes a {option.kind.__name__}, not “{value}”.")
    for item in (value if isinstance(value, tuple) else [value]) if option.choices else ():
        if item not in option.choices:
            raise ClusterLabError(
                f"{flag} does not know “{item}”. Choose from: {listed(option.choices)}."
            )
    return value
