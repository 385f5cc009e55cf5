"""The manual, inside the program."""

import re

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTextBrowser, QWidget

from clusterlab.bundled import manual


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

    def open_at(self, page: str, heading: str = "") -> None:
        """Show the manual's Markdown file `page`, scrolled to `heading` if it has one."""
        if not manual(page).is_file():
            return
        self.page, self.heading = page, ""
        contents = " · ".join(
            f"[{path.read_text('utf-8').partition(chr(10))[0][2:]}]({path.name})"
            for path in sorted(manual("").glob("*.md"))
        )
        # Its pictures show the window, which is at hand.
        text = re.sub(r"!\[.*?\]\(.*?\)", "", manual(page).read_text("utf-8"))
        self.setMarkdown(f"{text}\n\n---\n\n{contents}")
        self.show()
        self.raise_()
        block, wanted = self.document().begin(), heading.lower().replace("-", " ")
        while block.isValid():
            if block.blockFormat().headingLevel() and block.text().lower() == wanted:
                self.heading = block.text()
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(int(top))
            block = block.next()
