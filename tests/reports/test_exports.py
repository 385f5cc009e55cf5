import re

import numpy as np
import openpyxl
import pypdfium2
import pytest
from gensim.models import KeyedVectors
from made import Themes, rows
from PySide6.QtGui import QImage

import clusterlab
from clusterlab.actions.command_line import arguments_for
from clusterlab.analyses.clusters.names import name_cluster
from clusterlab.analyses.clusters.stored import clustering_of
from clusterlab.cli.commands import _changes
from clusterlab.cli.parser import parser
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results

pytestmark = pytest.mark.usefixtures("in_process")
HOSTILE = ("=1+1", "../<script>$x_{$</script>")


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    folder, themes = tmp_path_factory.mktemp("hostile"), Themes()
    themes.themes[0][:2] = [("nan", "PROPN"), ("null", "PROPN")]
    themes.write(folder / "c", documents=1)
    (folder / "c" / "metadata.csv").write_text(
        f"file,group\n1851_texta,{HOSTILE[0]}\n1861_texta,{HOSTILE[1]}"
    )
    options = {
        "models": "glove,word2vec-sg",
        "engine": "fast",
        "slice_by": "column:group",
        "dim": 16,
    }
    return clusterlab.run(folder / "c", folder / "p", repeats=2, control=True, **options)


def test_csv_guards_text_and_leaves_numbers(hostile):
    assert (hostile.path / "results" / "metrics.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert {row["slice"] for row in rows(hostile.path / "results" / "metrics.csv")} == {
        "'=1+1",
        HOSTILE[1],
    }
    pairs = rows(hostile.path / "results" / "robust_pairs.csv")
    assert min(float(row["mean_cosine"]) for row in pairs) < 0
    assert {"nan", "null"} <= set(hostile.table("clusters")["word"])


def test_the_key_explains_every_exported_column_and_names_the_papers_tables(hostile, tmp_path):
    files = hostile.export(tmp_path)
    assert set(files) == set(tmp_path.glob("*.csv"))
    key = (tmp_path / "key to the tables.txt").read_text("utf-8-sig")
    parts = dict(re.findall(r"^(\S+\.csv)\n-+\n(.*?)(?:\n\n\n|\Z)", key, re.S | re.M))
    assert set(parts) == {path.name for path in files}
    for path in files:
        header = path.read_text("utf-8-sig").splitlines()[0].split(",")
        assert re.findall(r"^  (\S+): \S", parts[path.name], re.M) == header
        assert re.search(rf"\b{len(rows(path)):,}\srow", parts[path.name])
    assert "earlier release" not in key
    assert re.findall(r"^  (\w+)\.csv: .*Table (\w+) of", key, re.M) == [
        ("dunn_summary", "II"),
        ("balance_summary", "III"),
        ("jaccard_matrix", "IV"),
    ]


def test_the_workbook_has_typed_cells(hostile, tmp_path):
    book = openpyxl.load_workbook(hostile.export(tmp_path, "xlsx")[0])
    assert book.sheetnames == [*hostile.table_names, "key"]
    assert {(cell.value, cell.data_type) for cell in book["slices"]["A"][1:]} == {
        (n, "s") for n in HOSTILE
    }
    assert [cell.value for cell in book["metrics"]["H"][1:]] == pytest.approx(
        hostile.table("metrics")["dunn"].tolist()
    )


def test_the_report_stands_alone_and_tells_the_real_settings(hostile, tmp_path):
    page = hostile.export(tmp_path, "html")[0].read_text(encoding="utf-8")
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    assert set(re.findall(r'(?:src|href)="(.{5})', page)) == {"data:", "#part"}
    for phrase in (
        "16 dimensions",
        "seeds 0 to 1",
        "compiled kernels",
        "Mostly one document",
        "cannot tell",
        "Following Bihani and Rayz (2020)",
        "GloVe: global vectors",
    ):
        assert phrase in page
    assert "fastText" not in page[page.index("<b>Corpus.") : page.index("Bihani, G.")]


def test_vectors_stay_inside_their_folder_and_come_back_exactly(hostile, tmp_path):
    files = hostile.export(tmp_path / "v", "vectors")
    assert {path.resolve().parents[1] for path in files} == {(tmp_path / "v").resolve()}
    read = KeyedVectors.load_word2vec_format(tmp_path / "v" / "=1+1" / "glove.txt")
    assert np.array_equal(read.vectors, hostile.vectors("=1+1", "glove").vectors)


def pixels_of(path):
    if path.suffix == ".pdf":
        return pypdfium2.PdfDocument(path)[0].render().to_numpy()[..., 2::-1]
    image = QImage(str(path)).convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


@pytest.mark.parametrize(
    "format",
    [
        "svg",
        pytest.param("png", marks=pytest.mark.slow),
        pytest.param("pdf", marks=pytest.mark.slow),
    ],
)
def test_each_figure_is_drawn_and_shows_the_models_that_were_run(format, hostile, tmp_path, qapp):
    def colours_of(path):
        packed = np.unique(pixels_of(path)[::2, ::2] @ [1 << 16, 1 << 8, 1])
        return {one.to_bytes(3) for one in packed.tolist()}

    files = hostile.export(tmp_path, format)
    colours = {path.stem: colours_of(path) for path in files if path.suffix == f".{format}"}
    assert len(colours) == 11
    # A page with only a message has nothing but greys.
    assert all(any(max(one) - min(one) > 60 for one in own) for own in colours.values())
    glove, skip_gram, fasttext = map(bytes.fromhex, ("009E73", "0072B2", "D55E00"))
    assert {glove, skip_gram, fasttext} & colours["k"] == {glove, skip_gram}


def test_a_name_follows_its_words_to_another_k_and_seed(corpus, tmp_path):
    def named(**options):
        clusters = clusterlab.run(
            corpus, tmp_path / "p", models="glove", slices="1850s", **options
        ).table("clusters")
        return set(clusters.query("cluster_name == 'sea'")["word"])

    assert named() == set()
    results = Results(ProjectFolder(tmp_path / "p"))
    clustering = clustering_of(results, "1850s", "glove")
    name_cluster(results, clustering, 8, 3, "sea")
    assert named(k=2) == set()
    assert named(seed=5) == clustering.members(8)[3]


def test_the_copied_command_gives_the_same_settings():
    settings = clusterlab.Settings(
        preset="paper", k=5, centre=True, models="glove", filters=["a=b,c", "d!=e"]
    ).resolved()
    options = parser().parse_args(arguments_for(None, settings, "my texts", "out", settings))
    assert clusterlab.Settings(**_changes(options)).resolved() == settings
