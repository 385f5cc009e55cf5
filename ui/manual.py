"""The manual, inside the program."""

import re

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTextBrowser, QWidget

from clusterlab.bundled import manual

CONTENTS = {
    "Start here": "install tutorial window",
    "How to": "corpora clusters reading-the-numbers themes teaching evidence selections change "
    "associations events attribution report",
    "Reference": "methods commands columns credits",
    "For developers": "architecture extending",
}
"""The names of the Markdown files, in the order of reading."""
PAGES = [f"{name}.md" for names in CONTENTS.values() for name in names.split()]


def anchor(heading: str) -> str:
    """What a link writes after `#` to reach this heading, by GitHub's rule."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def headings(page: str) -> list[str]:
    """The headings of a page of the manual. The first is its title."""
    return re.findall(r"^#+ (.+)", manual(page).read_text("utf-8"), re.M)


def _contents() -> str:
    return "\n\n".join(
        f"**{part}:** "
        + " · ".join(f"[{headings(f'{name}.md')[0]}]({name}.md)" for name in names.split())
        for part, names in CONTENTS.items()
    )


class Manual(QTextBrowser):
    """A separate window that shows the manual and follows the links between its pages."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, openLinks=False)
        self.setWindowFlag(Qt.WindowType.Window)
        self.setWindowTitle("ClusterLab manual")
        self.resize(860, 640)
        self.page = self.heading = ""
        self.document().setDocumentMargin(24)
        self.anchorClicked.connect(
            lambda url: self.open_at(url.path() or self.page, url.fragment())
        )

    def explain(self, title: str) -> None:
        """Open at the first heading that is the title of a page of the window, or at the overview."""
        self.open_at(next((page for page in PAGES if title in headings(page)), "window.md"), title)

    def open_at(self, page: str, heading: str = "") -> None:
        """Show the manual's Markdown file `page`, scrolled to `heading` if it has one."""
        if page not in PAGES:
            return
        self.page, self.heading = page, ""
        # Its pictures show the window, which is at hand.
        text = re.sub(r"!\[.*?\]\(.*?\)", "", manual(page).read_text("utf-8"))
        self.setMarkdown(f"{text}\n\n---\n\n{_contents()}")
        self.show()
        self.raise_()
        block = self.document().begin()
        while block.isValid() and not self.heading:
            if block.blockFormat().headingLevel() and anchor(block.text()) == anchor(heading):
                self.heading = block.text()
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(int(top))
            block = block.next()
