"""How the window names a clustering. It loads no heavy library."""

Pane = tuple[str, str]
"""A slice and a model."""

SHARED = "=shared"
"""In place of a model: what several have in common. No attached vectors can have this name."""
