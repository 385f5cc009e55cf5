"""A column is declared once, and the manual, the window and the report show its meaning."""

import runpy
from typing import Annotated, TypedDict

from made import ROOT

from clusterlab.actions.tables import TABLES
from clusterlab.analyses.usage import columns as usage
from clusterlab.output.grids import Grid, shown
from clusterlab.output.tables import Table


def test_the_manuals_page_of_columns_is_current():
    script = runpy.run_path(str(ROOT / "docs" / "write_columns.py"))
    current = script["PAGE"].read_text("utf-8") == script["page"]()
    assert current, "Run `python docs/write_columns.py`."


def test_a_grid_takes_no_meaning_on_which_its_tables_differ():
    class Fruit(TypedDict):
        name: Annotated[str, "The fruit."]
        price: Annotated[float, "In pence."]

    class Shop(TypedDict):
        name: Annotated[str, "The shop."]

    fruit, shops = Table("fruit", "Fruit", Fruit), Table("shops", "Shops", Shop)
    grid = Grid({"name": ["fig"], "price": [3.0], "other": [1]})
    assert grid.described(fruit, shops).meanings == {"price": "In pence."}
    kept = grid.described(fruit).described(shops).where([True])
    assert kept.meanings == {"name": "The fruit.", "price": "In pence."}


def test_a_declared_heading_is_shown_and_its_tooltip_has_the_name_in_files():
    class Book(TypedDict):
        tokens: Annotated[int, "words", "Its length."]

    grid = Grid({"tokens": [9], "shelf": ["a"]}).described(Book, others="A field.")
    assert [grid.heading(name) for name in grid.columns] == ["words", "shelf"]
    assert grid.explanation("tokens") == "Its length.\nIn CSV files: tokens"
    assert grid.explanation("shelf") == "A field."
    assert Grid({"tokens": [9], "words": ["few"]}).described(Book).heading("tokens") == "tokens"
    both = Grid({"tokens": [114_722], "words": [512]}).described(TABLES["metrics"])
    assert [both.heading(name) for name in both.columns] == ["words", "clustered words"]


def test_no_declared_heading_is_a_code_or_is_used_twice_in_a_table():
    codes = {"q", "p", "k", "sd", "ari", "rbo", "pmi", "propn", "adj", "tokens", "tfidf", "a", "b"}
    for table in (*TABLES.values(), *usage.TABLES):
        headings = [column.heading for column in table.columns.values()]
        assert len(set(headings)) == len(headings), table.name
        assert not [one for one in headings if {one.split()[0], one.split()[-1]} & codes]


def test_codes_are_shown_and_found_as_words():
    grid = Grid({"kind": ["ADJ", "PROPN"]})
    assert shown("kind", "PROPN") == "proper noun"
    assert grid.arranged("proper", "", False) == [1]
    assert shown("warnings", "word_class;few_words") == "⚠ clusters follow word class, few words"
