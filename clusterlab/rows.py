"""The rows of result tables."""

from typing import Any

Row = dict[str, Any]
"""One row of a table: each column's name with its value."""
