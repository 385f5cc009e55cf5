"""The taggers, and the choice between them. Each is imported only where it runs."""

import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from typing import Protocol

from clusterlab.errors import ClusterLabError, Setting

TAGGERS = ("stanza", "builtin", "spacy", "corpus")

BUILT_IN_LANGUAGES = ("en", "de", "nl")

_kept = threading.local()

Capitals = Mapping[str, tuple[int, int]]
"""For a word in lower case: how often it is capitalised in mid-sentence, and how often not."""


class Tagger(Protocol):
    """What a module of this package returns from `load(choice)`."""

    def __call__(self, sentences: Sequence[Sequence[str]], capitals: Capitals) -> list[list[str]]:
        """A universal part-of-speech tag for each token."""


@dataclass(frozen=True)
class TaggerChoice:
    """A tagger that is known to be on this machine. A module gives it from `locate`."""

    name: str
    language: str
    model: str = ""
    version: str = ""
    """Changes whenever the tags might."""


def choose(
    name: str, language: str, model: str | None, tagged: bool, getting: str = ""
) -> tuple[TaggerChoice, str]:
    """Settle `--tagger`, and say what was taken.

    `tagged`: whether all input has its own tags. `getting`: how to get Stanza, if not by a command.
    """
    if name == "corpus" and not tagged:
        raise ClusterLabError(
            Setting("tagger"),
            " corpus needs tags in every document (CoNLL-U, vertical or COHA wlp files), "
            "and this corpus has documents without. Choose another tagger.",
        )
    if name == "corpus" or (name == "auto" and tagged and not model):
        return TaggerChoice("corpus", language), "Using the corpus's own tags."
    if name == "auto":
        from clusterlab.text import stanza_models
        from clusterlab.text.taggers import builtin, stanza

        if not (model or stanza_models.is_installed()):
            note = f"Tagging with the built-in tagger. {stanza_models.NOT_INSTALLED}"
            return builtin.locate(language, None), note

        if not (model or stanza.is_on_disk(language)):
            by_command = f"get it on the Run page, or in a terminal with {stanza_models.download_of(language)}."
            return builtin.locate(language, None), (
                "Tagging with the built-in tagger, because Stanza's model is not on this "
                f"computer. Stanza is more accurate; {getting or by_command}"
            )
        name = "stanza"
    choice: TaggerChoice = import_module(f"{__name__}.{name}").locate(language, model)
    label = {"builtin": "the built-in tagger", "stanza": "Stanza", "spacy": "spaCy"}[name]
    return choice, f"Tagging with {label}{f' ({choice.model})' if choice.model else ''}."


def load(choice: TaggerChoice) -> Tagger:
    """The tagger itself. Each thread of a worker keeps its own between jobs."""
    if getattr(_kept, "choice", None) != choice:
        _kept.tagger = import_module(f"{__name__}.{choice.name}").load(choice)
        _kept.choice = choice
    tagger: Tagger = _kept.tagger
    return tagger


def found_here(choice: TaggerChoice) -> dict[str, TaggerChoice] | None:
    """Another computer's tagger, if this one has it in the same folder or in a usual one."""
    for model in (choice.model or None, None):
        with suppress(ClusterLabError):
            own, _ = choose(choice.name, choice.language, model, False)
            if own.version == choice.version:
                return {"tagger": own}
    return None
