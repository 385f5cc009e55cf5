"""Stanza at its real size, for where its real model cannot be fetched.

    python benchmarks/stanza_stand_in.py make FOLDER TREEBANK.conllu
    python benchmarks/stanza_stand_in.py run FOLDER CORPUS

`make` lays out taggers with and without character models, as Stanza does. They have the shapes of
the English ones, but random vectors and hardly any training: they show time and memory only.
`run` sets a whole run beside its estimate.
"""

import json
import random
import string
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import measured

from clusterlab.actions.background import forecast, preview
from clusterlab.bundled import word_list
from clusterlab.project.choices import Choices
from clusterlab.project.settings import Settings


def make(folder: Path, treebank: Path) -> None:
    import torch
    from stanza.models.common.char_model import CharacterLanguageModel
    from stanza.models.common.pretrain import PretrainedWordVocab
    from stanza.models.common.vocab import CharVocab

    sentences = treebank.read_text(encoding="utf-8").strip().split("\n\n")
    random.Random(0).shuffle(sentences)
    words = {
        line.split("\t")[1].lower()
        for one in sentences
        for line in one.splitlines()
        if line[0] != "#"
    }
    vocabulary = PretrainedWordVocab(
        [*sorted(words), *(f"w{n}" for n in range(250_000 - len(words)))], lower=True
    )
    (pretrain := folder / "en/pretrain/made.pt").parent.mkdir(parents=True, exist_ok=True)
    vectors = {"vocab": vocabulary.state_dict(), "emb": torch.randn(len(vocabulary), 100)}
    torch.save(vectors, pretrain, _use_new_zipfile_serialization=False)

    shape = {"char_emb_dim": 100, "char_hidden_dim": 1024, "char_num_layers": 1}
    shape |= {"char_dropout": 0, "char_rec_dropout": 0}
    letters = {"char": CharVocab([list(string.printable)])}
    for way in ("forward", "backward"):
        model = CharacterLanguageModel(shape, letters, is_forward_lm=way == "forward")
        model.save(str(folder / f"en/{way}_charlm/made.pt"))

    needs = [
        {"model": kind, "package": "made"}
        for kind in ("pretrain", "forward_charlm", "backward_charlm")
    ]
    listed = {"made_charlm": {"dependencies": needs}, "made_nocharlm": {"dependencies": needs[:1]}}
    english = {"packages": {"default": {"pos": "made_charlm"}}, "pos": listed}
    (folder / "resources.json").write_text(json.dumps({"en": english}))
    with tempfile.TemporaryDirectory() as scratch:
        for name, part in (("train", sentences[:1500]), ("dev", sentences[-20:])):
            Path(scratch, f"{name}.conllu").write_text("\n\n".join(part) + "\n\n", encoding="utf-8")
        with_characters = [
            f"--charlm_{way}_file={folder}/en/{way}_charlm/made.pt"
            for way in ("forward", "backward")
        ]
        for name, own in (
            ("made_charlm", ["--charlm", "--charlm_shorthand=made", *with_characters]),
            ("made_nocharlm", []),
        ):
            common = [
                *(f"--train_file={scratch}/train.conllu", f"--eval_file={scratch}/dev.conllu"),
                *(
                    "--lang=en",
                    "--shorthand=en_made",
                    f"--wordvec_pretrain_file={pretrain}",
                    "--cpu",
                ),
                *("--max_steps=60", "--eval_interval=60", "--batch_size=8", "--dropout=0"),
                *(f"--save_dir={folder}/en/pos", f"--save_name={name}.pt"),
            ]
            subprocess.run(
                [sys.executable, "-m", "stanza.models.tagger", *common, *own], check=True
            )


def run(folder: Path, corpus: str) -> None:
    settings = Settings(tagger="stanza", tagger_model=str(folder))
    with tempfile.TemporaryDirectory() as scratch:
        sizes = [one.tokens for one in preview(corpus, settings, Choices(), scratch).sizes]
        out = f"{scratch}/project"
        estimate = forecast(out, settings, sizes, False, None)[2]["gensim"]
        # Its tags mean nothing, so the words to cluster are given.
        (given := Path(scratch, "given.txt")).write_text("\n".join(word_list("english")))
        flags = "--tagger-model", folder, "--adjectives", given
        cost = measured("-m", "clusterlab", "run", corpus, "--out", out, *flags)
    print(f"{sum(sizes):,} words: estimated {estimate:.0f} s, took {cost.seconds:.0f} s")
    print(f"largest process: {cost.largest_gb:.2f} GB")


if __name__ == "__main__":
    action, place, given = sys.argv[1:]
    if action == "make":
        make(Path(place).resolve(), Path(given))
    else:
        run(Path(place).resolve(), given)
