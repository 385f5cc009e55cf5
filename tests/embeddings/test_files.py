import pickle
import zipfile

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model

from clusterlab import ClusterLabError
from clusterlab.embeddings.files import read_vectors

MATRIX = np.random.default_rng(0).normal(size=(4, 30)).astype(np.float32)
MATRIX[3] = 0
KEYS = ["London", "café", "london", "missing"]


def write(path, keys=KEYS, **options):
    keyed = KeyedVectors(30)
    keyed.add_vectors(keys, MATRIX)
    keyed.save_word2vec_format(str(path), **options)


def nlpl(path):
    write(path.with_name("model.bin"), [f"{key}_NOUN" for key in KEYS], binary=True)
    with zipfile.ZipFile(path, "w") as archive:
        archive.write(path.with_name("model.bin"), "model.bin")


def histwords(path, words=KEYS):
    np.save(path, MATRIX)
    path.with_name("1990-vocab.pkl").write_bytes(pickle.dumps(words, 2))


@pytest.mark.parametrize(
    ("name", "writer"),
    [
        ("a.vec", write),
        ("a.txt.gz", write),
        ("glove.txt", lambda path: write(path, write_header=False)),
        ("a.bin", lambda path: write(path, binary=True)),
        ("29.zip", nlpl),
        ("1990-w.npy", histwords),
    ],
)
def test_each_format_gives_the_wanted_words(name, writer, tmp_path):
    writer(tmp_path / name)
    found = read_vectors(tmp_path / name, {"london", "café", "missing", "absent"})
    assert found.words == ["london", "café"]
    np.testing.assert_allclose(found.matrix, MATRIX[:2], rtol=1e-6)


def test_fasttext_gives_only_words_that_it_saw(tmp_path):
    model = FastText([["one", "two"]] * 9, vector_size=8, bucket=50, workers=1)
    save_facebook_model(model, str(tmp_path / "a.bin"))
    found = read_vectors(tmp_path / "a.bin", {"one", "three"})
    np.testing.assert_allclose(found.matrix, [model.wv["one"]], rtol=1e-5)


def test_a_pickle_cannot_run_code(tmp_path):
    histwords(tmp_path / "1990-w.npy", [print] * 4)
    with pytest.raises(ClusterLabError, match="asks for code"):
        read_vectors(tmp_path / "1990-w.npy", {"london"})


def test_a_file_that_was_cut_short_is_refused(tmp_path):
    write(path := tmp_path / "a.bin", binary=True)
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(ClusterLabError, match="ends after 2 of 4"):
        read_vectors(path, {"london"})
