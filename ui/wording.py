"""Turns what a message says of the command line into what the window has for it."""

import re

from clusterlab.analyses.registry import ANALYSES

_CONTROLS = {
    name.replace("_", "-"): label
    for analysis in reversed(ANALYSES)
    for name, label in analysis.settings.labels().items()
} | {"jobs": "Processes", "scheduler": "Dask scheduler"}
_COMMANDS = {
    r"`?clusterlab download --parser stanza`?": "“Get Stanza's parser”",
    r"`?clusterlab download --parser spacy`?": "“Get spaCy's parser”",
    r"`?clusterlab download( --language [\w-]+)?`?": "“Get Stanza's model”, on the Run page",
    r"with --settings PROJECT": "from here",
}
_FLAG = re.compile(r"(?<![\w-])--([a-z][a-z-]*)")


def in_window(message: str) -> str:
    """Messages are stored with a project, and are written once for the terminal and the window."""
    for pattern, control in _COMMANDS.items():
        message = re.sub(pattern, control, message)
    return _FLAG.sub(lambda m: f"“{_CONTROLS[m[1]]}”" if m[1] in _CONTROLS else m[0], message)
