"""Change: how words differ between any two selections of documents."""

from clusterlab.actions.replies import Outline

from ..runner import Runner
from ..session import Session
from ..widgets.basics import column
from ..widgets.contrast import Contrast
from .page import Place, ResultsPage, Step


class ChangePage(ResultsPage):
    """The contrast needs no model."""

    title, group, shortcut = "Change", "Explore", "Ctrl+8"
    manual = "change.md"

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self.contrast = Contrast(session)
        self.set_body(column(self.contrast))

    def is_ready(self, outline: Outline) -> bool:
        """The text is there before any model is trained."""
        return bool(outline.tagged)

    def first_step(self) -> Step:
        """Offer to tag without training."""
        return self.tagging_step("Comparing needs the corpus to be read and tagged, and no model.")

    def place(self) -> Place:
        """With the two selections."""
        return super().place() | {
            "a": self.contrast.a.field.text(),
            "b": self.contrast.b.field.text(),
        }

    def return_to(self, place: Place) -> None:
        """Compare them again."""
        self.contrast.a.show_conditions([place.get("a", "")])
        self.contrast.b.show_conditions([place.get("b", "")])
        super().return_to(place)

    def refresh(self, outline: Outline) -> None:
        """Ask for the contrast."""
        self.contrast.refresh(outline)
