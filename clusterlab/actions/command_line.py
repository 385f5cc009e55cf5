"""The commands that repeat a project's analyses."""

import shlex
import subprocess
import sys
from collections.abc import Iterable, Sequence

from clusterlab.analyses.description import AnyAnalysis
from clusterlab.project.options import BaseSettings, with_commas
from clusterlab.project.settings import READING, Settings


def flags_for(
    settings: BaseSettings, plain: BaseSettings, language: str = "en", only: Iterable[str] = ()
) -> list[str]:
    """A flag for each setting that differs from what it would be without one."""
    arguments, options = [], settings.options()
    preset = {"preset": settings.to_json()["preset"]} if "preset" in options else {}
    unflagged = plain.changed(**preset)
    by_preset = unflagged.resolved(language)
    for name in only or options:
        option, flag, value = options[name], str(settings.named(name)), getattr(settings, name)
        usual = (plain,) if name == "preset" else (unflagged, by_preset)
        if any(value == getattr(one, name) for one in usual):
            continue
        if name == "models" and not value:
            arguments += [flag, "none"]
            continue
        if value is False:
            arguments.append(f"--no-{flag.removeprefix('--')}")
            continue
        if option.kind is bool or option.parts:
            arguments += [flag, *(value if option.parts else ())]
            continue
        values = (
            [value] if option.kind is not tuple else value if option.flag else [with_commas(value)]
        )
        for text in map(str, values):
            arguments += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return arguments


def arguments_for(
    analysis: AnyAnalysis | None, settings: BaseSettings, corpus: str, out: str, reading: Settings
) -> list[str]:
    """The arguments of `clusterlab` that run an analysis, or else the main job, with these settings."""
    if not (analysis and analysis.command):
        return ["run", corpus, "--out", out, *flags_for(settings, Settings(), reading.language)]
    own = flags_for(settings, analysis.default(reading), reading.language)
    if not analysis.reads_corpus:
        return [analysis.command, out, *own]
    read = flags_for(reading, Settings(), only=READING)
    return [analysis.command, corpus, "--out", out, *read, *own]


def quoted(arguments: Sequence[str]) -> str:
    """A command of `clusterlab`, for this system's shell."""
    whole = ["clusterlab", *arguments]
    return subprocess.list2cmdline(whole) if sys.platform == "win32" else shlex.join(whole)
