"""Stanza (Qi et al. 2020), the paper's tagger: finding, fetching and running its model."""

import hashlib
import json
import os
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path, user_data_path

from clusterlab.errors import ClusterLabError, Setting
from clusterlab.text.taggers import Capitals, Tagger, TaggerChoice


def command(language: str) -> str:
    """The command that fetches a language's model."""
    return "clusterlab download" + (f" --language {language}" if language != "en" else "")


def home() -> Path:
    """Where `download` puts models."""
    chosen = os.environ.get("STANZA_RESOURCES_DIR")
    return Path(chosen) if chosen else user_data_path("ClusterLab", appauthor=False) / "stanza"


def usual_folders() -> list[Path]:
    """Ours, and those that Stanza's own downloads use. Importing Stanza to ask takes seconds."""
    if os.environ.get("STANZA_RESOURCES_DIR"):
        return [home()]
    release = ".".join(version("stanza").split(".")[:2])
    cached = user_cache_path("stanza", "StanfordNLP").glob(f"{release}*/resources")
    return [home(), *sorted(cached), Path.home() / "stanza_resources"]


def model_files(folder: Path, language: str, processor: str = "pos") -> dict[str, Path] | None:
    """A model's file and those it depends on, as Stanza's options name them. None if absent."""
    if folder.is_file():
        return {"model": folder} if processor == "pos" else None
    if folder.name == language and (folder / "pos").is_dir():
        folder = folder.parent
    models = sorted((folder / language / processor).glob("*.pt"))
    if not models and processor == "pos":
        models = sorted(folder.glob("*.pt"))
    try:
        listed = json.loads((folder / "resources.json").read_bytes()).get(language, {})
    except (OSError, ValueError):
        listed = {}
    default = listed.get("packages", {}).get("default", {}).get(processor)
    for model in sorted(models, key=lambda path: path.stem != default):
        needs = listed.get(processor, {}).get(model.stem, {}).get("dependencies", [])
        files = {n["model"]: folder / language / n["model"] / f"{n['package']}.pt" for n in needs}
        if all(path.is_file() for path in files.values()):
            return {"model": model, **files}
    return None


def fingerprint(model: Path) -> str:
    """A model's name and a digest of its file."""
    with model.open("rb") as file:
        return f"{model.stem} {hashlib.file_digest(file, 'sha256').hexdigest()[:16]}"


def is_on_disk(language: str) -> bool:
    """Whether a whole model lies in one of the usual folders."""
    return any(model_files(folder, language) for folder in usual_folders())


def locate(language: str, model: str | None) -> TaggerChoice:
    """The model in the given folder or file, or else in a usual folder."""
    for folder in [Path(model).expanduser()] if model else usual_folders():
        if files := model_files(folder, language):
            described = f"stanza {version('stanza')}, {fingerprint(files['model'])}"
            return TaggerChoice("stanza", language, str(folder.resolve()), described)
    raise ClusterLabError(
        f"Stanza's model for “{language}” is not {f'in {model}' if model else 'on this computer'}. "
        f"Get it with `{command(language)}`, point ",
        Setting("tagger_model"),
        " at a folder that holds it, or use ",
        Setting("tagger"),
        " builtin.",
    )


def download(
    language: str, folder: Path | None = None, progress: Callable[[int], None] = lambda _: None
) -> Path:
    """Fetch the tagger and what it depends on."""
    folder = fetch(language, ["pos"], folder, progress, Setting("tagger_model"))
    locate(language, str(folder))
    return folder


def fetch(
    language: str,
    processors: Sequence[str],
    folder: Path | None,
    progress: Callable[[int], None],
    setting: Setting,
) -> Path:
    """Fetch the processors' default models. Only this function goes to the network.

    Stanza tells nobody of its progress, so `progress` is told how many bytes have reached the disk.
    """
    import stanza
    from huggingface_hub.constants import HF_HUB_CACHE

    folder = folder or home()
    places = (folder, Path(HF_HUB_CACHE, f"models--stanfordnlp--stanza-{language}", "blobs"))
    wanted = dict.fromkeys(processors, "default")
    options = {"model_dir": str(folder), "package": None, "processors": wanted}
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
            "point ",
            setting,
            " at its folder.",
        ) from error
    return folder


def offline_pipeline(
    language: str, model: str, files: Mapping[str, Mapping[str, Path]], remedy: str
) -> Any:
    """A pipeline of each processor's files that takes our tokens and never goes to the network."""
    import stanza

    paths = {
        f"{processor}_{role}_path": str(path)
        for processor, roles in files.items()
        for role, path in roles.items()
    }
    with tempfile.TemporaryDirectory() as folder:
        # Every file is named outright, so Stanza's own list of models can be empty.
        Path(folder, "resources.json").write_text("{}", encoding="ascii")
        try:
            return stanza.Pipeline(
                language,
                dir=folder,
                processors=dict.fromkeys(["tokenize", *files], "default"),
                tokenize_pretokenized=True,
                allow_unknown_language=True,
                download_method=None,
                use_gpu=False,
                logging_level="ERROR",
                **paths,
            )
        except Exception as error:
            raise ClusterLabError(
                f"Stanza cannot load the model in {model} ({str(error)[:200]}). "
                f"Get a fresh one with `{remedy}`."
            ) from error


def load(choice: TaggerChoice) -> Tagger:
    """The tagger of a model on disk."""
    files = {"pos": model_files(Path(choice.model), choice.language) or {}}
    pipeline = offline_pipeline(choice.language, choice.model, files, command(choice.language))

    def tag(sentences: Sequence[Sequence[str]], capitals: Capitals) -> list[list[str]]:
        document = pipeline([list(sentence) for sentence in sentences])
        return [[word.upos for word in sentence.words] for sentence in document.sentences]

    return tag
