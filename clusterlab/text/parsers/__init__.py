"""The dependency parsers, and the choice between them."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from clusterlab.errors import ClusterLabError, Setting, listed
from clusterlab.progress import Progress
from clusterlab.text.parsers import spacy, stanza
from clusterlab.text.parsers.parse import Parse
from clusterlab.text.parsers.pieces import parsed_in_pieces

__all__ = ["PARSERS", "Parse", "Parser", "ParserChoice", "choose", "download", "load"]

PARSERS = ("stanza", "spacy", "corpus")

RULES = 2
"""Part of every parser's version. Raise it when tokens, sentences or labels change."""

Parser = Callable[[str, Progress], Parse]
"""Takes a document's text, and a function that is told the share done."""

_MODULES = {"stanza": stanza, "spacy": spacy}
_LABELS = {"stanza": "Stanza", "spacy": "spaCy"}

_loaded = threading.local()


@dataclass(frozen=True)
class ParserChoice:
    """A parser that is known to be on this machine. A module gives it from `locate`."""

    name: str
    language: str
    model: str = ""
    version: str = ""
    """Changes whenever the parses might."""


def choose(name: str, language: str, model: str | None, parsed: bool) -> tuple[ParserChoice, str]:
    """Resolve the `--parser` setting to a parser on this machine, with a note for the user.

    `parsed` says whether all input has its own parses.
    """
    if name not in ("auto", *PARSERS):
        raise ClusterLabError(f"There is no parser “{name}”. Choose auto, {listed(PARSERS)}.")
    if language != "en":
        raise ClusterLabError(
            f"Event chains need English text, and the language is set to “{language}”: the rules "
            "for pronouns and the verb scheme are English. If the text is, use ",
            Setting("language"),
            " en.",
        )
    if name == "corpus" and not parsed:
        raise ClusterLabError(
            Setting("parser"),
            " corpus needs CoNLL-U with heads and relations for every document, and this "
            "corpus has documents without. Choose another parser.",
        )
    if name == "corpus" and model:
        raise ClusterLabError(
            Setting("parser"), " corpus takes no model. Leave out ", Setting("parser_model"), "."
        )
    if name == "corpus" or (name == "auto" and parsed and not model):
        choice = ParserChoice("corpus", language, version=f"rules {RULES}")
        return choice, "Using the corpus's own parses."
    if name == "auto":
        name = "stanza" if stanza.folder_of(model) else "spacy" if spacy.folder_of(model) else ""
    if not name:
        lack = f"There is no parser in {model}" if model else "No parser is on this computer"
        raise ClusterLabError(
            f"{lack}, and event chains need one. Get one with ",
            stanza.DOWNLOAD,
            " (more accurate) or ",
            spacy.DOWNLOAD,
            " (faster), or point ",
            Setting("parser_model"),
            " FOLDER at a folder that holds one.",
        )
    folder, version = _MODULES[name].locate(model)
    choice = ParserChoice(name, language, str(folder), f"{version}, rules {RULES}")
    return choice, f"Parsing with {_LABELS[name]} ({folder})."


def load(choice: ParserChoice) -> Parser:
    """Load the chosen parser. Each thread keeps the last one that it loaded."""
    if choice.name not in _LABELS:
        raise ClusterLabError("The corpus's own parses cover only its CoNLL-U. Choose a parser.")
    if getattr(_loaded, "choice", None) != choice:
        _loaded.labeller = _MODULES[choice.name].load(choice.model)
        _loaded.choice = choice
    return partial(parsed_in_pieces, _loaded.labeller)


def find_on_this_machine(choice: ParserChoice) -> dict[str, ParserChoice] | None:
    """Look on this machine for the same parser as another machine chose.

    Returns the job's `parser` argument for this machine, or None if it lacks that version.
    """
    for model in (choice.model or None, None):
        with suppress(ClusterLabError):
            own, _ = choose(choice.name, choice.language, model, True)
            if own.version == choice.version:
                return {"parser": own}
    return None


def download(
    name: str, folder: Path | None = None, progress: Callable[[int], None] = lambda _: None
) -> Path:
    """Fetch a parser's English model, and say where it is. `progress` is told bytes on disk."""
    if name not in _LABELS:
        raise ClusterLabError(f"There is no parser “{name}” to download. Choose {listed(_LABELS)}.")
    place: Path = _MODULES[name].download(folder, progress)
    return place
