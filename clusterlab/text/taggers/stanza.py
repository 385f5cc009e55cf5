"""Stanza (Qi et al. 2020), the paper's tagger."""

from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path

from clusterlab.errors import ClusterLabError, Setting
from clusterlab.text import stanza_models as models
from clusterlab.text.taggers.interface import Capitals, Tagger, TaggerChoice


def is_on_disk(language: str) -> bool:
    """Whether Stanza is installed, and a whole model lies in one of the usual folders."""
    folders = models.usual_folders() if models.is_installed() else []
    return any(models.model_files(folder, language) for folder in folders)


def locate(language: str, model: str | None) -> TaggerChoice:
    """Find Stanza's tagger in the folder or file `model`, or else in a usual folder."""
    models.require_stanza()
    quick = model == models.QUICK
    given = str(models.home() / models.QUICK) if quick else model
    for folder in [Path(given).expanduser()] if given else models.usual_folders():
        if files := models.model_files(folder, language):
            described = f"stanza {version('stanza')}, {models.fingerprint(files['model'])}"
            return TaggerChoice("stanza", language, str(folder.resolve()), described)
    raise ClusterLabError(
        f"Stanza's model for “{language}” is not {f'in {given}' if given else 'on this computer'}. "
        "Get it with ",
        models.download_of(language, quick),
        ", point ",
        Setting("tagger_model"),
        " at a folder that holds it, or use ",
        Setting("tagger"),
        " builtin.",
    )


def download(
    language: str,
    folder: Path | None = None,
    progress: Callable[[int], None] = lambda _: None,
    quick: bool = False,
) -> Path:
    """Download Stanza's tagger for a language, and return its folder.

    The `quick` one, without character models, has a folder of its own.
    """
    folder = folder or (models.home() / models.QUICK if quick else models.home())
    models.fetch(language, ["pos"], folder, progress, Setting("tagger_model"), quick)
    locate(language, str(folder))
    return folder


def load(choice: TaggerChoice) -> Tagger:
    """Load the chosen Stanza model as a tagging function."""
    files = {"pos": models.model_files(Path(choice.model), choice.language) or {}}
    remedy = models.download_of(choice.language)
    annotated = models.offline_pipeline(choice.language, choice.model, files, remedy)

    def tag(sentences: Sequence[Sequence[str]], capitals: Capitals) -> list[list[str]]:
        return [[word.upos for word in sentence.words] for sentence in annotated(sentences)]

    return tag
