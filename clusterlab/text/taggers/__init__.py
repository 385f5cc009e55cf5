"""The taggers, and the choice between them. Each is imported only where it runs."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from clusterlab.errors import ClusterLabError, Setting
from clusterlab.text.taggers.interface import Capitals, Tagger, TaggerChoice

__all__ = ["Capitals", "Tagger", "TaggerChoice"]

TAGGERS = ("stanza", "builtin", "spacy", "corpus")

BUILT_IN_LANGUAGES = ("en", "de", "nl")

_loaded = threading.local()


def choose(
    name: str, language: str, model: str | None, tagged: bool, getting: str = ""
) -> tuple[TaggerChoice, str]:
    """Resolve the `--tagger` setting to a tagger on this machine, with a note for the user.

    `tagged` says whether all input has its own tags, and `getting` how to get Stanza, if not by a
    command.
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
    """Load the chosen tagger. Each thread keeps the last one that it loaded."""
    if getattr(_loaded, "choice", None) != choice:
        _loaded.tagger = import_module(f"{__name__}.{choice.name}").load(choice)
        _loaded.choice = choice
    tagger: Tagger = _loaded.tagger
    return tagger


def find_on_this_machine(choice: TaggerChoice) -> dict[str, TaggerChoice] | None:
    """Look on this machine for the same tagger as another machine chose.

    Returns the job's `tagger` argument for this machine, or None if it lacks that version.
    """
    for model in (choice.model or None, None):
        with suppress(ClusterLabError):
            own, _ = choose(choice.name, choice.language, model, False)
            if own.version == choice.version:
                return {"tagger": own}
    return None


def usual_tags(words: Sequence[str]) -> list[str]:
    """Return each English word's commonest tag in HanTa's training text, or `_` if it has none."""
    from clusterlab.text.taggers import builtin

    tagger = load(builtin.locate("en", None))
    assert isinstance(tagger, builtin.EnglishTagger)
    every = map(tagger.lexicon_shares, words)
    return [max(shares, key=shares.__getitem__, default="_") for shares in every]
