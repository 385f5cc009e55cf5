"""A column is declared once, and the manual, the window and the report show its meaning."""

import runpy
from typing import Annotated, TypedDict

from made import ROOT

from clusterlab.output.grids import Grid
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
