"""The way back through the user's corrections."""

import msgspec

from clusterlab.project.choices import Corrections
from clusterlab.project.record import encoded

Step = tuple[Corrections, Corrections]
"""How the annotations were before a change, and after it."""


class Steps:
    """What can be undone, and what redone."""

    def __init__(self) -> None:
        self.done: list[Step] = []
        self.undone: list[Step] = []

    def add(self, before: Corrections, after: Corrections) -> None:
        """Note a change, if it was one."""
        if msgspec.json.encode(encoded(before)) != msgspec.json.encode(encoded(after)):
            self.done.append((before, after))
            self.undone.clear()

    def take(self, redo: bool) -> Step | None:
        """The next change to make, as its start and its end."""
        source, target = (self.undone, self.done) if redo else (self.done, self.undone)
        if not source:
            return None
        target.append(step := source.pop())
        return step if redo else (step[1], step[0])
