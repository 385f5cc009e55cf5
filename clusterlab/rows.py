"""The rows of result tables, as jobs store them."""

from typing import Any

Row = dict[str, Any]
"""A value for each column. A `Table` gives the columns their types."""
