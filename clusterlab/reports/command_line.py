"""The command that repeats a run."""

import shlex
import subprocess
import sys

from clusterlab.project.settings import OPTIONS, Settings, flag_of


def arguments_for(corpus: str, out: str, settings: Settings) -> list[str]:
    """The arguments of `clusterlab`, with a flag for each setting that the preset does not give."""
    plain, by_preset = Settings(), Settings(preset=settings.preset).resolved()
    arguments = ["run", corpus, "--out", out]
    for name, option in OPTIONS.items():
        value = getattr(settings, name)
        if value == getattr(plain, name) or (
            name != "preset" and value == getattr(by_preset, name)
        ):
            continue
        if option.kind is bool:
            arguments.append(flag_of(name))
            continue
        values = (
            [value] if option.kind is not tuple else value if option.flag else [",".join(value)]
        )
        for text in map(str, values):
            arguments += (
                [f"{flag_of(name)}={text}"] if text.startswith("-") else [flag_of(name), text]
            )
    return arguments


def command_line(corpus: str, out: str, settings: Settings) -> str:
    """The same, quoted for this system's shell."""
    arguments = ["clusterlab", *arguments_for(corpus, out, settings)]
    return subprocess.list2cmdline(arguments) if sys.platform == "win32" else shlex.join(arguments)
