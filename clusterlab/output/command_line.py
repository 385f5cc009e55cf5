"""The commands that repeat a project's analyses."""

import shlex
import subprocess
import sys
from collections.abc import Iterable, Sequence

from clusterlab.project.further.settings import AttributionSettings, EventSettings
from clusterlab.project.options import Described
from clusterlab.project.settings import READING, Settings


def flags_for(settings: Described, *defaults: Described, only: Iterable[str] = ()) -> list[str]:
    """A flag for each setting that differs from what it would be without one."""
    arguments, options, plain = [], settings.options(), type(settings)()
    for name in only or options:
        option, flag, value = options[name], settings.flag(name), getattr(settings, name)
        unasked = (plain,) if name == "preset" else (plain, *defaults)
        if any(value == getattr(other, name) for other in unasked):
            continue
        if option.kind is bool or option.parts:
            arguments += [flag, *(value if option.parts else ())]
            continue
        values = (
            [value] if option.kind is not tuple else value if option.flag else [",".join(value)]
        )
        for text in map(str, values):
            arguments += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return arguments


def arguments_for(
    corpus: str, out: str, settings: Settings, further: Described | None = None
) -> list[str]:
    """The arguments of `clusterlab` for the main job, or for a further analysis."""
    if further is None:
        return [
            "run",
            corpus,
            "--out",
            out,
            *flags_for(settings, Settings(preset=settings.preset).resolved()),
        ]
    reading = [corpus, "--out", out, *flags_for(settings, only=READING)]
    if isinstance(further, EventSettings):
        implied = not further.by_slice and (settings.slices or settings.slice_by != "decade")
        return ["events", *reading, *flags_for(further), *["--no-by-slice"] * bool(implied)]
    if isinstance(further, AttributionSettings):
        by_preset = AttributionSettings(preset=further.preset).resolved(settings.language)
        return ["attribute", *reading, *flags_for(further, by_preset)]
    return ["associate", out, *flags_for(further)]


def quoted(arguments: Sequence[str]) -> str:
    """A command of `clusterlab`, for this system's shell."""
    whole = ["clusterlab", *arguments]
    return subprocess.list2cmdline(whole) if sys.platform == "win32" else shlex.join(whole)


def command_line(
    corpus: str, out: str, settings: Settings, further: Described | None = None
) -> str:
    """The command for these settings."""
    return quoted(arguments_for(corpus, out, settings, further))
