"""Stanza's models (Qi et al. 2020): finding, fetching and loading them."""

import hashlib
import json
import os
import pickle
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path, user_data_path

from clusterlab.errors import ClusterLabError, Download, Setting

QUICK = "nocharlm"
"""Stands for the tagger without character models, wherever a model's folder is named."""

NOT_INSTALLED = (
    "Stanza is not installed. It needs a PyTorch that Macs with Intel processors cannot have; "
    "elsewhere, pip install stanza adds it."
)

_BATCH_TOKENS = 2_000  # Stanza's own 5,000 takes over twice the memory, and is no quicker
_DEPENDENCIES = ("pretrain", "forward_charlm", "backward_charlm")


def download_of(language: str, quick: bool = False) -> Download:
    """The download of a language's tagger, or of its quicker one, as a part of a message."""
    button = "Get its quicker model" if quick else "Get Stanza's model"
    flags = f" --language {language}" * (language != "en") + " --quick" * quick
    return Download(f"“{button}”, on the Run page", f"clusterlab download{flags}")


def home() -> Path:
    """Return the folder into which ClusterLab downloads Stanza's models."""
    chosen = os.environ.get("STANZA_RESOURCES_DIR")
    return Path(chosen) if chosen else user_data_path("ClusterLab", appauthor=False) / "stanza"


def usual_folders() -> list[Path]:
    """List the folders to search for Stanza's models: ClusterLab's, and then Stanza's own."""
    # Importing Stanza to ask for its folders takes seconds.
    ours = [home(), home() / QUICK]
    if os.environ.get("STANZA_RESOURCES_DIR") or not is_installed():
        return ours
    release = ".".join(version("stanza").split(".")[:2])
    cached = user_cache_path("stanza", "StanfordNLP").glob(f"{release}*/resources")
    return [*ours, *sorted(cached), Path.home() / "stanza_resources"]


def is_installed() -> bool:
    """Whether the Stanza package is installed. On Intel Macs it cannot be."""
    return find_spec("stanza") is not None


def require_stanza() -> None:
    """Raise an error if Stanza is not installed."""
    if not is_installed():
        raise ClusterLabError(NOT_INSTALLED)


def _listing(folder: Path, language: str) -> tuple[str, dict[str, Any]]:
    """The code under which Stanza keeps a language (`nb` for `no`), and its list of models."""
    try:
        listed = json.loads((folder / "resources.json").read_bytes())
    except (OSError, ValueError):
        return language, {}
    code = listed.get(language, {}).get("alias", language)
    return code, listed.get(code, {})


def model_files(folder: Path, language: str, processor: str = "pos") -> dict[str, Path] | None:
    """Find a Stanza processor's model file in a folder, with the files that it depends on.

    They are keyed as Stanza's options name them. None if any is absent.
    """
    if folder.is_file():
        return {"model": folder} if processor == "pos" else None
    if (folder / "pos").is_dir() and folder.name == _listing(folder.parent, language)[0]:
        folder = folder.parent
    code, listed = _listing(folder, language)
    models = sorted((folder / code / processor).glob("*.pt"))
    if not models and processor == "pos":
        models = sorted(folder.glob("*.pt"))
    default = listed.get("packages", {}).get("default", {}).get(processor)
    for model in sorted(models, key=lambda path: path.stem != default):
        needs = listed.get(processor, {}).get(model.stem, {}).get("dependencies", [])
        files = {n["model"]: folder / code / n["model"] / f"{n['package']}.pt" for n in needs}
        if not listed and processor != "lemma":
            # Without Stanza's list, a file can only be told by being the one of its kind.
            kinds = {kind: list((folder / code / kind).glob("*.pt")) for kind in _DEPENDENCIES}
            files = {kind: found[0] for kind, found in kinds.items() if len(found) == 1}
        if all(path.is_file() for path in files.values()):
            return {"model": model, **files}
    return None


def fingerprint(model: Path) -> str:
    """Return a model file's name and a digest of its content, in one string."""
    with model.open("rb") as file:
        return f"{model.stem} {hashlib.file_digest(file, 'sha256').hexdigest()[:16]}"


def fetch(
    language: str,
    processors: Sequence[str],
    folder: Path,
    progress: Callable[[int], None],
    setting: Setting,
    quick: bool = False,
) -> None:
    """Download Stanza's models for these processors into a folder, reporting bytes so far.

    An error names `setting` as the way to point at a model that was copied by hand.
    """
    require_stanza()
    import stanza
    from stanza.resources.common import download_resources_json

    try:
        download_resources_json(str(folder))
        code, listed = _listing(folder, language)
        wanted = {name: _package(listed, name, quick, language) for name in processors}
        with _reporting_bytes(folder, code, progress):
            stanza.download(code, str(folder), None, wanted, download_json=False)
    except ClusterLabError:
        raise
    except Exception as error:
        raise ClusterLabError(
            f"Stanza's model for “{language}” could not be downloaded ({str(error)[:200]}). Check "
            "the connection, or copy the model from another computer and point ",
            setting,
            " at its folder.",
        ) from error


def _package(listed: Mapping[str, Any], processor: str, quick: bool, language: str) -> str:
    """Return the name of a processor's default Stanza model, or of its `quick` variant."""
    if not listed:
        raise ClusterLabError(
            f"Stanza knows no language “{language}”. Give its code, such as fr or grc."
        )
    usual: str | None = listed.get("packages", {}).get("default", {}).get(processor)
    if not usual:
        raise ClusterLabError(
            f"Stanza has no tagger for “{language}”. Tag the corpus with another program, and "
            "bring it as CoNLL-U."
        )
    without = usual.removesuffix("_charlm").removesuffix(f"_{QUICK}") + f"_{QUICK}"
    if quick and without not in listed[processor]:
        raise ClusterLabError(
            f"Stanza has no quicker tagger for “{language}”. Get the usual one with ",
            download_of(language),
            ".",
        )
    return without if quick else usual


@contextmanager
def _reporting_bytes(folder: Path, code: str, progress: Callable[[int], None]) -> Iterator[None]:
    """While the block runs, report the bytes of a Stanza download to `progress` twice a second."""
    from huggingface_hub.constants import HF_HUB_CACHE

    places = (folder, Path(HF_HUB_CACHE, f"models--stanfordnlp--stanza-{code}", "blobs"))
    done = threading.Event()

    def watch() -> None:
        while not done.wait(0.5):
            with suppress(OSError):
                progress(max(sum(p.stat().st_size for p in f.rglob("*")) for f in places))

    with ThreadPoolExecutor(1) as helper:
        helper.submit(watch)
        try:
            yield
        finally:
            done.set()


def offline_pipeline(
    language: str, model: str, files: Mapping[str, Mapping[str, Path]], remedy: Download
) -> Callable[[Sequence[Sequence[str]]], list[Any]]:
    """Load Stanza's models from `files`, without going to the network.

    Returns a function from tokenised sentences to Stanza's annotated sentences.
    """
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
            pipeline = stanza.Pipeline(
                language,
                dir=folder,
                processors=dict.fromkeys(["tokenize", *files], "default"),
                tokenize_pretokenized=True,
                allow_unknown_language=True,
                download_method=None,
                use_gpu=False,
                logging_level="ERROR",
                pos_batch_maximum_tokens=_BATCH_TOKENS,
                depparse_batch_size=_BATCH_TOKENS,
                **paths,
            )
        except MemoryError:
            raise
        except Exception as error:
            raise ClusterLabError(
                f"Stanza cannot load the model in {model}: {_cause(error)}. Get a fresh one with ",
                remedy,
                ".",
            ) from error

    def annotated(sentences: Sequence[Sequence[str]]) -> list[Any]:
        # Stanza pads each batch to its longest sentence, so like lengths go together.
        order = sorted(range(len(sentences)), key=lambda n: -len(" ".join(sentences[n])))
        made = pipeline([list(sentences[n]) for n in order]).sentences
        return [one for _, one in sorted(zip(order, made, strict=True))]

    return annotated


def _cause(error: Exception) -> str:
    """Explain in the user's words why Stanza failed to load a model."""
    if isinstance(error, pickle.UnpicklingError):
        return "it is damaged, or was saved by a Stanza older than 1.10"
    if isinstance(error, KeyError | FileNotFoundError | AssertionError | AttributeError):
        return (
            "it needs word vectors or character models that are not there, or that only the "
            "folder's resources.json can name"
        )
    return str(error)[:200]
