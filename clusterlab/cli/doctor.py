"""What is on this computer, and how to get what is not."""

import platform
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import PackageNotFoundError, version

from clusterlab.analyses.attribution.settings import AttributionSettings
from clusterlab.errors import ClusterLabError
from clusterlab.jobs.log import log_path
from clusterlab.system import window_obstacle
from clusterlab.text import parsers, taggers
from clusterlab.version import __version__

_EXTRAS = {
    "spacy": ("spacy",),
    "dask": ("dask", "distributed"),
    "attribution": ("transformers", "captum", "simplemma"),
}


def _tagger(name: str, language: str) -> str:
    choice, _ = taggers.choose(name, language, None, False)
    return f"{choice.version} {choice.model}".strip()


def _parser(name: str) -> str:
    choice, _ = parsers.choose(name, "en", None, False)
    return f"{choice.version} {choice.model}"


def _libraries(*names: str) -> str:
    try:
        return ", ".join(f"{name} {version(name)}" for name in names)
    except PackageNotFoundError:
        raise ClusterLabError(f"Install it with: pip install {' '.join(names)}") from None


def _window() -> str:
    if obstacle := window_obstacle():
        raise ClusterLabError(obstacle)
    return _libraries("PySide6-Essentials")


def _encoder(language: str) -> str:
    _libraries("huggingface_hub")
    from huggingface_hub import try_to_load_from_cache

    name = AttributionSettings().resolved(language).model or ""
    if not isinstance(try_to_load_from_cache(name, "config.json"), str):
        raise ClusterLabError(f"`clusterlab attribute` downloads {name} when it first needs it.")
    return name


def findings(language: str) -> Iterator[str]:
    """The lines of the report. Nothing goes to the network."""
    checks: dict[str, Callable[[], str]] = {
        "Window": _window,
        "Training": partial(_libraries, "gensim", "numba"),
        **{f"Tagger {n}": partial(_tagger, n, language) for n in ("builtin", "stanza", "spacy")},
        **{f"Parser {name}": partial(_parser, name) for name in ("stanza", "spacy")},
        **{f"Extra {name}": partial(_libraries, *names) for name, names in _EXTRAS.items()},
        "Attribution model": partial(_encoder, language),
    }
    yield f"ClusterLab {__version__}, Python {platform.python_version()}, {platform.platform()}"
    for name, check in checks.items():
        try:
            state, detail = "present", check()
        except ClusterLabError as error:
            state, detail = "missing", str(error)
        yield f"{name:<19}{state}  {detail}"
    yield f"The log of unexpected errors is {log_path()}"
