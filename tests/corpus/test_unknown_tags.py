from made import read, said


def test_a_file_with_unknown_tags_is_noticed_beside_one_with_known_tags(tmp_path):
    (tmp_path / "1850.vrt").write_text("we\tZZA\nsaw\tZZB\nParis\tZZC\n")
    (tmp_path / "1851.vrt").write_text("they\tPRP\nleft\tVBD\nLondon\tNNP\n")
    catalogue, _ = read(tmp_path)
    assert [document.found.tagged for document in catalogue.documents] == [False, True]
    assert "1850.vrt: Its tags are of a scheme that is not known" in said(catalogue)
