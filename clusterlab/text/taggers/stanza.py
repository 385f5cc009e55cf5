"""Stanza (Qi et al. 2020), the paper's tagger: finding, fetching and running its model."""

import hashlib
import json
import os
import tempfile
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path, user_data_path

from clusterlab.errors import ClusterLabError
from clusterlab.text.taggers import Capitals, Tagger, TaggerChoice


def command(language: str) -> str:
    """The command that fetches a language's model."""
    return "clusterlab download" + (f" --language {language}" if language != "en" else "")


def home() -> Path:
    """Where `download` puts models."""
    chosen = os.environ.get("STANZA_RESOURCES_DIR")
    return Path(chosen) if chosen else user_data_path("ClusterLab", appauthor=False) / "stanza"


def _usual_folders() -> list[Path]:
    """Ours, and those that Stanza's own downloads use. Importing Stanza to ask takes seconds."""
    if os.environ.get("STANZA_RESOURCES_DIR"):
        return [home()]
    release = ".".join(version("stanza").split(".")[:2])
    cached = user_cache_path("stanza", "StanfordNLP").glob(f"{release}*/resources")
    return [home(), *sorted(cached), Path.home() / "stanza_resources"]


def _files(folder: Path, language: str) -> dict[str, Path] | None:
    """The tagger's file and those it depends on, as Stanza's options name them. None if absent."""
    if folder.is_file():
        return {"model": folder}
    if folder.name == language and (folder / "pos").is_dir():
        folder = folder.parent
    models = sorted((folder / language / "pos").glob("*.pt")) or sorted(folder.glob("*.pt"))
    try:
        listed = json.loads((folder / "resources.json").read_bytes()).get(language, {})
    except (OSError, ValueError):
        listed = {}
    default = listed.get("packages", {}).get("default", {}).get("pos")
    for model in sorted(models, key=lambda path: path.stem != default):
        needs = listed.get("pos", {}).get(model.stem, {}).get("dependencies", [])
        files = {n["model"]: folder / language / n["model"] / f"{n['package']}.pt" for n in needs}
        if all(path.is_file() for path in files.values()):
            return {"model": model, **files}
    return None


def is_on_disk(language: str) -> bool:
    """Whether a whole model lies in one of the usual folders."""
    return any(_files(folder, language) for folder in _usual_folders())


def locate(language: str, model: str | None) -> TaggerChoice:
    """The model in the given folder or file, or else in a usual folder."""
    for folder in [Path(model).expanduser()] if model else _usual_folders():
        if files := _files(folder, language):
            with files["model"].open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()[:16]
            described = f"stanza {version('stanza')}, {files['model'].stem} {digest}"
            return TaggerChoice("stanza", language, str(folder.resolve()), described)
    raise ClusterLabError(
        f"Stanza's model for “{language}” is not {f'in {model}' if model else 'on this computer'}. "
        f"Get it with `{command(language)}`, point --tagger-model at a folder that holds it, "
        "or use --tagger builtin."
    )


def download(
    language: str, folder: Path | None = None, progress: Callable[[int], None] = lambda _: None
) -> Path:
    """Fetch the tagger and what it depends on. Only this function goes to the network.

    Stanza tells nobody of its progress, so `progress` is told how many bytes have reached the disk.
    """
    import stanza
    from huggingface_hub.constants import HF_HUB_CACHE

    folder = folder or home()
    places = (folder, Path(HF_HUB_CACHE, f"models--stanfordnlp--stanza-{language}", "blobs"))
    options = {"model_dir": str(folder), "package": None, "processors": {"pos": "default"}}
    try:
        with ThreadPoolExecutor(1) as helper:
            done = threading.Event()

            def watch() -> None:
                while not done.wait(0.5):
                    with suppress(OSError):
                        progress(max(sum(p.stat().st_size for p in f.rglob("*")) for f in places))

            helper.submit(watch)
            try:
                stanza.download(language, **options)
            finally:
                done.set()
    except Exception as error:
        raise ClusterLabError(
            f"Stanza's model for “{language}” could not be downloaded ({str(error)[:200]}). Check "
            "the connection and the language code, or copy the model from another computer and "
            "point --tagger-model at its folder."
        ) from error
    locate(language, str(folder))
    return folder


def load(choice: TaggerChoice) -> Tagger:
    """Build a pipeline that takes our tokens and never goes to the network."""
    import stanza

    files = _files(Path(choice.model), choice.language) or {}
    with tempfile.TemporaryDirectory() as folder:
        # Every file is named outright, so Stanza's own list of models can be empty.
        Path(folder, "resources.json").write_text("{}", encoding="ascii")
        try:
            pipeline: Any = stanza.Pipeline(
                choice.language,
                dir=folder,
                processors={"tokenize": "default", "pos": "default"},
                tokenize_pretokenized=True,
                allow_unknown_language=True,
                download_method=None,
                use_gpu=False,
                logging_level="ERROR",
                **{f"pos_{role}_path": str(path) for role, path in files.items()},
            )
        except Exception as error:
            raise ClusterLabError(
                f"Stanza cannot load the model in {choice.model} ({str(error)[:200]}). "
                f"Get a fresh one with `{command(choice.language)}`."
            ) from error

    def tag(sentences: Sequence[Sequence[str]], capitals: Capitals) -> list[list[str]]:
        document = pipeline([list(sentence) for sentence in sentences])
        return [[word.upos for word in sentence.words] for sentence in document.sentences]

    return tag
