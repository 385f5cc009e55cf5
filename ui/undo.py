"""The undo history of the user's corrections."""

import msgspec

from clusterlab.project.choices import Corrections
from clusterlab.project.record import encoded

Change = tuple[Corrections, Corrections]
"""How the corrections were before a change, and after it."""


class UndoHistory:
    """The stacks of changes to the corrections that can be undone and redone."""

    def __init__(self) -> None:
        self.done: list[Change] = []
        self.undone: list[Change] = []

    def add(self, before: Corrections, after: Corrections) -> None:
        """Record a change for undoing, unless `before` and `after` are the same."""
        if msgspec.json.encode(encoded(before)) != msgspec.json.encode(encoded(after)):
            self.done.append((before, after))
            self.undone.clear()

    def pop(self, redo: bool) -> Change | None:
        """Pop the next change to undo or redo, as the corrections before and after; None if there is none."""
        source, target = (self.undone, self.done) if redo else (self.done, self.undone)
        if not source:
            return None
        target.append(step := source.pop())
        return step if redo else (step[1], step[0])
