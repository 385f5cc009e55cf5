"""Only a manifest makes a file an export. How the file looks does not."""

import json

from matplotlib.figure import Figure

import clusterlab
from clusterlab.corpus.exported import MANIFEST


def test_a_ledger_and_a_matplotlib_pdf_are_read_and_a_listed_file_is_not(tmp_path, in_process):
    (tmp_path / "1853_ledger.txt").write_text("7 1853\nOats 4 9\nRye 3 6\n")
    (figure := Figure()).text(0.1, 0.5, "The harvest was late that year.")
    figure.savefig(tmp_path / "1854_poster.pdf")
    (tmp_path / "1855_exported.txt").write_text("Words that were exported.")
    (tmp_path / MANIFEST).write_text(json.dumps({"vectors": {"1855_exported.txt": ""}}))
    documents = clusterlab.load_corpus(tmp_path).documents
    assert sorted(documents["year"]) == [1853, 1854]
