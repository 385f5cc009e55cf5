import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clusterlab.errors import ClusterLabError
from clusterlab.text import parsers
from clusterlab.text.parsers import Parse, conllu
from clusterlab.text.parsers.parse import ROOT, Word
from clusterlab.text.parsers.pieces import parsed_in_pieces


def flat(sentences):
    return [[Word(form, "NN", ROOT, "root") for form in sentence] for sentence in sentences]


def sentences_in(parse):
    forms = [parse.text[start:end] for start, end in zip(parse.starts, parse.ends, strict=True)]
    return [" ".join(forms[first:end]) for first, end in pairwise(parse.sentences)]


def arcs(parse):
    return [
        f"{lemma}-{relation}-{'' if head == ROOT else parse.lemmas[head]}"
        for lemma, relation, head in zip(parse.lemmas, parse.relations, parse.heads, strict=True)
    ]


def rows(sentence):
    """Ten-cell rows from words written as form/lemma/tag/head/relation."""
    words = (word.split("/") for word in sentence.split())
    return [
        [str(number), form, lemma, tag, "_", "_", head, relation, "_", "_"]
        for number, (form, lemma, tag, head, relation) in enumerate(words, 1)
    ]


@pytest.fixture(scope="module")
def spacy_parser():
    pytest.importorskip("en_core_web_sm")
    return parsers.load(parsers.choose("spacy", "en", None, False)[0])


def test_tokens_are_places_in_the_unchanged_text():
    text = (
        "CHAPTER I\r\n\r\n“I _cannot_ go--don’t\r\nask!” said Mr. Grey. He left. 'Why?' she asked."
    )
    parse = parsed_in_pieces(flat, text, lambda _: None)
    assert parse.text == text
    assert sentences_in(parse) == [
        "CHAPTER I",
        "“ I can not go -- do n’t ask ! ” said Mr. Grey .",
        "He left .",
        "' Why ? ' she asked .",
    ]


AWKWARD = st.sampled_from([*"aB1 .,'’“\"_-\n\r\u00ad\u0301\u200b😀", "n't", "Mr", "cannot"])


@given(st.lists(AWKWARD | st.characters()).map("".join))
def test_every_letter_is_in_exactly_one_token(text):
    parse = parsed_in_pieces(flat, text, lambda _: None)
    assert np.all(parse.starts < parse.ends)
    assert np.all(parse.ends[:-1] <= parse.starts[1:])
    assert [*filter(str.isalnum, "".join(sentences_in(parse)))] == [*filter(str.isalnum, text)]


def test_text_without_punctuation_is_parsed_in_bounded_pieces():
    pieces, shares = [], []

    def label(sentences):
        pieces.append([len(sentence) for sentence in sentences])
        return flat(sentences)

    parse = parsed_in_pieces(label, "and on " * 10_000, shares.append)
    assert len(parse.tags) == 20_000
    assert max(map(max, pieces)) <= 150
    assert max(map(sum, pieces)) < 4000
    assert shares == sorted(shares)
    assert shares[-1] == 1


@pytest.mark.parametrize("text", ["", "“Café,” she said.\r\n\r\nHe left."])
def test_a_parse_is_stored_and_read_back(text, tmp_path):
    parse = parsed_in_pieces(flat, text, lambda _: None)
    parse.save(tmp_path, "7")
    assert {path.suffix for path in tmp_path.iterdir()} == {".json", ".npy"}
    again = Parse.load(tmp_path, "7")
    assert (again.text, sentences_in(again), arcs(again)) == (
        text,
        sentences_in(parse),
        arcs(parse),
    )


@pytest.mark.parametrize(
    ("universal", "spacys", "expected"),
    [
        (
            "She/she/PRON/3/nsubj:pass was/be/AUX/3/aux:pass seen/see/VERB/0/root "
            "by/by/ADP/5/case Tom/Tom/PROPN/3/obl:agent",
            "She/she/PRON/3/nsubjpass was/be/AUX/3/auxpass seen/see/VERB/0/ROOT "
            "by/by/ADP/3/agent Tom/Tom/PROPN/4/pobj",
            "she-nsubj:pass-see be-aux:pass-see see-root- by-case-tom tom-obl:agent-see",
        ),
        (
            "He/he/PRON/3/nsubj was/be/AUX/3/cop poor/poor/ADJ/0/root yet/yet/CCONJ/5/cc "
            "sang/sing/VERB/3/conj",
            "He/he/PRON/2/nsubj was/be/AUX/0/ROOT poor/poor/ADJ/2/acomp yet/yet/CCONJ/5/cc "
            "sang/sing/VERB/2/conj",
            "he-nsubj-be be-root- poor-pred-be yet-cc-sing sing-conj-be",
        ),
        (
            "He/he/PRON/2/nsubj saw/see/VERB/0/root her/she/PRON/2/obj going/go/VERB/2/xcomp",
            "He/he/PRON/2/nsubj saw/see/VERB/0/ROOT her/she/PRON/4/nsubj going/go/VERB/2/ccomp",
            "he-nsubj-see see-root- she-obj-see go-xcomp-see",
        ),
    ],
)
def test_both_label_schemes_become_one(universal, spacys, expected):
    assert arcs(conllu.parse_of([rows(universal)])) == expected.split()
    assert arcs(conllu.parse_of([rows(spacys)])) == expected.split()


def test_conllu_text_is_rebuilt_from_ranges_and_spaces():
    first = rows(
        "I/I/PRON/4/nsubj do/do/AUX/4/aux n't/not/PART/4/advmod go/go/VERB/0/root ././PUNCT/4/punct"
    )
    first[3][9] = "SpaceAfter=No"
    first.insert(1, ["2-3", "don't", *"_" * 8])
    first.append(["5.1", "go", *"_" * 8])
    second = [["1-2", "Lemme", *"_" * 8], *rows("Let/let/VERB/0/root me/I/PRON/1/obj")]
    parse = conllu.parse_of([first, second])
    assert parse.text == "I don't go. Lemme"
    assert sentences_in(parse) == ["I do n't go .", "Lemme Lemme"]
    assert parse.heads.tolist() == [3, 3, 3, ROOT, 3, ROOT, 5]


@pytest.mark.parametrize(
    ("sentence", "message"),
    [
        ("He/he/PRON/_/_ ran/run/VERB/_/_", "no head and relation for “He”"),
        ("He/he/PRON/9/nsubj ran/run/VERB/0/root", "no head and relation for “He”"),
        ("He/he/PRON/2/nsubj ran/run/VERB/1/conj", "circle"),
        ("He/_/PRON/2/nsubj ran/_/VERB/0/root", "no lemma for “ran”"),
    ],
)
def test_conllu_without_a_usable_tree_is_refused(sentence, message):
    with pytest.raises(ClusterLabError, match=f"Sentence 1 .*{message}.*--parser"):
        conllu.parse_of([rows(sentence)])


def test_the_corpus_own_parses_come_first():
    choice, note = parsers.choose("auto", "en", None, True)
    assert (choice.name, note) == ("corpus", "Using the corpus's own parses.")


@pytest.mark.parametrize(
    ("name", "language", "message"),
    [
        ("auto", "de", "English"),
        ("corpus", "en", "needs CoNLL-U"),
        ("stanza", "en", "clusterlab download --parser stanza"),
        ("malt", "en", "stanza, spacy, corpus"),
    ],
)
def test_a_parser_that_cannot_be_had_gets_a_remedy(name, language, message):
    with pytest.raises(ClusterLabError, match=message):
        parsers.choose(name, language, None, False)


def test_with_no_parser_the_message_says_how_to_get_one(monkeypatch, tmp_path):
    monkeypatch.setattr("clusterlab.text.parsers.spacy.find_spec", lambda _: None)
    for model in (None, str(tmp_path)):
        with pytest.raises(
            ClusterLabError, match=r"--parser stanza.*--parser spacy.*--parser-model"
        ):
            parsers.choose("auto", "en", model, False)


def test_choosing_imports_no_parser():
    pytest.importorskip("en_core_web_sm")
    script = (
        "import sys; from clusterlab.text.parsers import choose;"
        "print(choose('auto', 'en', None, False)[0].name, {'torch', 'spacy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == [
        "spacy",
        "set()",
    ]


def test_spacy_is_not_misled_by_hard_wraps(spacy_parser):
    text = "The old king gave his\r\ndaughter a ring, and she was\r\nkissed by the queen."
    wrapped, plain = (spacy_parser(t, lambda _: None) for t in (text, text.replace("\r\n", " ")))
    assert arcs(wrapped) == arcs(plain)
    assert {"king-nsubj-give", "she-nsubj:pass-kiss", "queen-obl:agent-kiss"} <= set(arcs(wrapped))


def test_spacy_is_downloaded_by_its_own_command(monkeypatch, tmp_path):
    package = Path(pytest.importorskip("en_core_web_sm").__file__).parent

    def installer(command, **_):
        assert command[1:5] == ["-m", "spacy", "download", "en_core_web_sm"]
        shutil.copytree(package, Path(command[command.index("--target") + 1], package.name))
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(subprocess, "run", installer)
    found = parsers.download("spacy", tmp_path)
    assert parsers.choose("auto", "en", str(tmp_path), True)[0].model == str(found)
    failed = subprocess.CompletedProcess([], 1, "", "Traceback\nConnectionError")
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: failed)
    with pytest.raises(ClusterLabError, match=r"ConnectionError.*--parser-model"):
        parsers.download("spacy")


TRAINING = """
import sys
from stanza.models import lemmatizer, parser, tagger

folder = sys.argv[1]
shared = "--shorthand=en_test --cpu --save_name=tiny.pt".split()
shared += [f"--train_file={folder}/train.conllu", f"--eval_file={folder}/train.conllu"]
network = '''--lang=en --no_pretrain --no_char --hidden_dim=24 --deep_biaff_hidden_dim=24
    --word_emb_dim=24 --tag_emb_dim=24 --num_layers=1 --max_steps=40 --eval_interval=40 --lr=0.02
    --batch_size=200 --dropout=0 --word_dropout=0'''.split()
tagger.main([*shared, *network, f"--save_dir={folder}/pos"])
lemmatizer.main([*shared, "--dict_only", f"--save_dir={folder}/lemma"])
parser.main([*shared, *network, "--no_checkpoint", "--optim=adam", f"--save_dir={folder}/depparse"])
"""


@pytest.fixture(scope="module")
def stanza_models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    names, verbs = ("Ann", "Tom", "Eve", "Joe"), (("saw", "see"), ("met", "meet"))
    lines = []
    for one, (form, lemma), other in [*product(names, verbs, names)] * 3:
        lines += [
            f"1\t{one}\t{one}\tPROPN\tNNP\t_\t2\tnsubj\t_\t_",
            f"2\t{form}\t{lemma}\tVERB\tVBD\t_\t0\troot\t_\t_",
            f"3\t{other}\t{other}\tPROPN\tNNP\t_\t2\tobj\t_\t_",
            "4\t.\t.\tPUNCT\t.\t_\t2\tpunct\t_\t_\n",
        ]
    (folder / "train.conllu").write_text("\n".join(lines) + "\n")
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    subprocess.run(
        [sys.executable, "-c", TRAINING, folder], check=True, env=environment, cwd=folder
    )
    english = {"lang_name": "English", "packages": {"default": {}}}
    for processor in ("pos", "lemma", "depparse"):
        digest = hashlib.md5((folder / processor / "tiny.pt").read_bytes()).hexdigest()
        english["packages"]["default"][processor] = "tiny"
        english[processor] = {"tiny": {"md5": digest}}
    (folder / "resources_1.json").write_text(json.dumps({"en": english}))
    return folder


@pytest.mark.slow
def test_stanza_is_downloaded_then_preferred_and_parses_offline(
    stanza_models, tmp_path, monkeypatch
):
    handler = partial(SimpleHTTPRequestHandler, directory=stanza_models)
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        environment = os.environ | {
            "STANZA_RESOURCES_URL": address,
            "STANZA_RESOURCES_VERSION": "1",
            "STANZA_MODEL_URL": address + "/{filename}",
            "NO_PROXY": "127.0.0.1",
        }
        script = "from clusterlab.text.parsers import download; download('stanza')"
        try:
            subprocess.run([sys.executable, "-c", script], check=True, env=environment)
        finally:
            server.shutdown()
    choice, note = parsers.choose("auto", "en", None, False)
    assert note.startswith("Parsing with Stanza")
    parse = parsers.load(choice)("Ann saw\r\nTom. Joe met Eve.", lambda _: None)
    assert sentences_in(parse) == ["Ann saw Tom .", "Joe met Eve ."]
    assert arcs(parse)[4:] == ["joe-nsubj-meet", "meet-root-", "eve-obj-meet", ".-punct-meet"]
