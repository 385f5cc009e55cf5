"""The fields that every corpus has: `decade` and `all`."""

from typing import Any

import numpy as np

from clusterlab.corpus.slicing import Slicing
from clusterlab.project.texts import BLANK, Texts

DATES = [{"year": 1959}, {"year": 1960, "last_year": 1969}, {"year": 1959, "last_year": 1961}]


def texts_with(**fields: str) -> Texts:
    documents: Any = [{"slice": "x", "fields": fields} | one for one in [*DATES, {"year": None}]]
    no_text: Any = None
    return Texts(no_text, documents, Slicing())


def test_a_decade_is_blank_where_the_date_does_not_give_one() -> None:
    texts = texts_with()
    names, places = texts.groups("decade", np.ones(4, bool))
    assert (names, places.tolist()) == (["1950s", "1960s", BLANK], [0, 1, 2, 2])
    assert texts.selected(["decade=1960s"]).tolist() == [False, True, False, False]
    assert texts.groups("all", np.ones(4, bool))[0] == ["all"]


def test_a_column_of_the_users_comes_before_a_built_in_field() -> None:
    assert texts_with(Decade="fifties").values("decade") == ["fifties"] * 4
