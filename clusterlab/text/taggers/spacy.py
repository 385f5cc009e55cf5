"""spaCy, an optional tagger."""

import json
from collections.abc import Sequence
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from clusterlab.errors import ClusterLabError, Setting
from clusterlab.text.taggers.interface import Capitals, Tagger, TaggerChoice


def pipeline_folder(name: str) -> Path | None:
    """Find a spaCy pipeline's folder, given its package's name or a folder at or just above it."""
    folder = Path(name).expanduser()
    if not folder.is_dir() and name.isidentifier() and (spec := find_spec(name)) and spec.origin:
        folder = Path(spec.origin).parent
    for pattern in ("config.cfg", "*/config.cfg", "*/*/config.cfg"):
        for config in sorted(folder.glob(pattern)):
            if config.with_name("meta.json").is_file():
                return config.parent.resolve()
    return None


def require_spacy() -> None:
    """Raise an error if spaCy is not installed."""
    if not find_spec("spacy"):
        raise ClusterLabError("spaCy is not installed. Install it with: pip install spacy")


def locate(language: str, model: str | None) -> TaggerChoice:
    """Find the spaCy tagger of this name or in this folder; by default the language's small one."""
    require_spacy()
    name = model or f"{language}_core_{'web' if language in ('en', 'zh') else 'news'}_sm"
    if not (folder := pipeline_folder(name)):
        raise ClusterLabError(
            f"spaCy's pipeline “{name}” is not on this computer. Get it with "
            f"`python -m spacy download {Path(name).name}`, or point ",
            Setting("tagger_model"),
            " at its folder.",
        )
    meta = json.loads((folder / "meta.json").read_bytes())
    if meta["lang"] != language:
        raise ClusterLabError(
            f"The pipeline “{name}” is for “{meta['lang']}”, not “{language}”. Set ",
            Setting("language"),
            ".",
        )
    described = f"spacy {version('spacy')}, {meta['name']} {meta['version']}"
    return TaggerChoice("spacy", language, str(folder), described)


def load(choice: TaggerChoice) -> Tagger:
    """Load a spaCy pipeline, without its parser and other parts, as a tagging function."""
    import spacy
    from spacy.tokens import Doc

    pipeline = spacy.load(choice.model, exclude=["parser", "ner", "lemmatizer", "senter"])

    def tag(sentences: Sequence[Sequence[str]], capitals: Capitals) -> list[list[str]]:
        documents = (Doc(pipeline.vocab, words=list(sentence)) for sentence in sentences)
        tagged = [[token.pos_ for token in document] for document in pipeline.pipe(documents)]
        if not any(map(any, tagged)):
            raise ClusterLabError(f"The pipeline in {choice.model} gives no parts of speech.")
        return tagged

    return tag
