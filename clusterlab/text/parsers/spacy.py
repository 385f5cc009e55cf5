"""spaCy's parser: finding, fetching and running its English pipeline."""

import json
import subprocess
from collections.abc import Callable, Sequence
from importlib import invalidate_caches
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from clusterlab.errors import ClusterLabError, Download, Setting
from clusterlab.interpreter import python_command
from clusterlab.text.parsers.labels import harmonised, penn_tag
from clusterlab.text.parsers.parse import ROOT, Word
from clusterlab.text.parsers.pieces import Labeller
from clusterlab.text.taggers.spacy import pipeline_folder, require_spacy

_PIPELINE = "en_core_web_sm"
_POINT_AT_IT = ("point ", Setting("parser_model"), " at its folder.")
DOWNLOAD = Download("“Get spaCy's parser”", "clusterlab download --parser spacy")
_REMEDY = ("Get one with ", DOWNLOAD, ", or ", *_POINT_AT_IT)


def folder_of(model: str | None) -> Path | None:
    """Find the folder of the spaCy pipeline `model`, by default the small English one, or None."""
    return pipeline_folder(model or _PIPELINE) if model or find_spec("spacy") else None


def locate(model: str | None) -> tuple[Path, str]:
    """Return the folder and version of spaCy's English parser. If it is absent, raise an error."""
    require_spacy()
    if not (folder := folder_of(model)):
        place = f"in {model}" if model else "on this computer"
        raise ClusterLabError(f"No English pipeline of spaCy's is {place}. ", *_REMEDY)
    meta = json.loads((folder / "meta.json").read_bytes())
    if meta["lang"] != "en" or not {"parser", "lemmatizer"} <= set(meta.get("pipeline", ())):
        raise ClusterLabError(
            f"The pipeline in {folder} is not an English one with a parser and lemmas. ", *_REMEDY
        )
    return folder, f"spacy {version('spacy')}, {meta['name']} {meta['version']}"


def download(folder: Path | None, progress: Callable[[int], None]) -> Path:
    """Have spaCy install its pipeline, beside itself or in a folder."""
    require_spacy()
    target = ["--no-deps", "--upgrade", "--target", str(folder)] if folder else []
    command = [*python_command(), "-m", "spacy", "download", _PIPELINE, *target]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        cause = (done.stderr.strip() or done.stdout.strip()).rpartition("\n")[2][:200]
        raise ClusterLabError(
            f"spaCy's pipeline could not be downloaded ({cause}). Check the connection, or copy "
            f"{_PIPELINE} from another computer and ",
            *_POINT_AT_IT,
        )
    invalidate_caches()
    found, _ = locate(str(folder) if folder else None)
    progress(sum(path.stat().st_size for path in found.rglob("*")))
    return found


def load(model: str) -> Labeller:
    """Load a spaCy pipeline as a function that parses tokenised sentences."""
    import spacy
    from spacy.tokens import Doc, Token

    try:
        pipeline = spacy.load(model, exclude=["ner", "senter"])
    except Exception as error:
        raise ClusterLabError(
            f"spaCy cannot load the pipeline in {model} ({str(error)[:200]}). ", *_REMEDY
        ) from error

    def word(token: Token) -> Word:
        tag = penn_tag(token.text, token.pos_, token.tag_, "")
        head = ROOT if token.head.i == token.i else token.head.i
        return Word(token.lemma_.lower(), tag, head, token.dep_)

    def label(sentences: Sequence[Sequence[str]]) -> list[list[Word]]:
        documents = (Doc(pipeline.vocab, words=list(sentence)) for sentence in sentences)
        return [harmonised(list(map(word, document))) for document in pipeline.pipe(documents)]

    return label
