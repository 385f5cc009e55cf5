"""Stanza's parser (Qi et al. 2020): finding, fetching and running its English models."""

from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path

from clusterlab.errors import ClusterLabError, Download, Setting
from clusterlab.text import stanza_models as models
from clusterlab.text.parsers.labels import harmonised, penn_tag
from clusterlab.text.parsers.parse import Word
from clusterlab.text.parsers.pieces import Labeller

# Stanza is given our tokens, so it needs neither its tokeniser nor its multiword expander.
_PROCESSORS = ("pos", "lemma", "depparse")
DOWNLOAD = Download("“Get Stanza's parser”", "clusterlab download --parser stanza")


def _files(folder: Path) -> dict[str, dict[str, Path]]:
    """Find the model files of each Stanza processor that parsing needs. Empty for one that is
    absent.
    """
    return {name: models.model_files(folder, "en", name) or {} for name in _PROCESSORS}


def folder_of(model: str | None) -> Path | None:
    """Return the folder `model`, or else the first usual one, if it holds Stanza's parser."""
    if not models.is_installed():
        return None
    folders = [Path(model).expanduser()] if model else models.usual_folders()
    return next((folder.resolve() for folder in folders if all(_files(folder).values())), None)


def locate(model: str | None) -> tuple[Path, str]:
    """Return the folder and version of Stanza's English parser. If it is absent, raise an error."""
    models.require_stanza()
    if not (folder := folder_of(model)):
        raise ClusterLabError(
            f"Stanza's English parser is not {f'in {model}' if model else 'on this computer'}. "
            "Get it with ",
            DOWNLOAD,
            ", or point ",
            Setting("parser_model"),
            " at a folder that holds its pos, lemma and depparse models.",
        )
    described = (models.fingerprint(files["model"]) for files in _files(folder).values())
    return folder, f"stanza {version('stanza')}, {', '.join(described)}"


def download(folder: Path | None, progress: Callable[[int], None]) -> Path:
    """Download Stanza's English parser and what it depends on, and return their folder."""
    folder = folder or models.home()
    models.fetch("en", _PROCESSORS, folder, progress, Setting("parser_model"))
    return locate(str(folder))[0]


def load(model: str) -> Labeller:
    """Load Stanza's models in a folder as a function that parses tokenised sentences."""
    annotated = models.offline_pipeline("en", model, _files(Path(model)), DOWNLOAD)

    def label(sentences: Sequence[Sequence[str]]) -> list[list[Word]]:
        labelled = []
        for sentence in annotated(sentences):
            words = []
            for word in sentence.words:
                lemma = (word.lemma or word.text).lower()
                tag = penn_tag(word.text, word.upos, word.xpos or "", word.feats or "")
                words.append(Word(lemma, tag, word.head - 1, word.deprel or "dep"))
            labelled.append(harmonised(words))
        return labelled

    return label
