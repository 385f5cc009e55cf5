"""Remakes the manual's pictures from a project: python docs/screenshots.py PROJECT FOLDER

`clusters.png` is Side by side on the demo, and `themes.png` is Themes on the UN speeches.
`associations.png` and `events.png` are those pages, on the demo and on some fairy tales.
"""

import argparse
import tempfile
import time
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication, QTabWidget, QWidget

from clusterlab.analyses.themes.replies import Place
from ui.pages.further import FurtherPage
from ui.widgets.table import Table
from ui.window import MainWindow


def settle(window: MainWindow) -> None:
    """Run the event loop until every request has been answered."""
    quiet_since = time.monotonic()
    while time.monotonic() - quiet_since < 0.4:
        QApplication.processEvents()
        time.sleep(0.01)
        if any(service.busy for service in window.session.services):
            quiet_since = time.monotonic()


def pick_a_row(page: QWidget) -> None:
    """In the further analyses, pick something, so that the picture shows its sentences."""
    for table in page.findChildren(Table) if isinstance(page, FurtherPage) else ():
        if table.isVisible() and table.model.rows:
            table.view.setCurrentIndex(table.model.index(0, min(3, len(table.model.names) - 1)))


def save(window: MainWindow, file: Path) -> None:
    """Write the window as a PNG of 256 colours, which is a third of the size."""
    window.grab().save(str(file))
    with Image.open(file) as picture:
        small = picture.convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)
    small.save(file, optimize=True)


def main() -> None:
    """Take the pictures at 1366 × 768."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--word", default="", help="a word to look up")
    parser.add_argument("--pages", default="Side by side", help="PAGE or PAGE:TAB, or all")
    parser.add_argument("--theme", type=int, default=1, help="the number of the theme to show")
    parser.add_argument("--colours", default="Light")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    application = QApplication([])
    application.setOrganizationName("ClusterLab screenshots")
    with tempfile.TemporaryDirectory() as settings:
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, settings)
        window = MainWindow()
        window.resize(1366, 768)
        window.show()
        window.session.open_path(options.project)
        settle(window)
        window.session.select_word(options.word)
        window.set_colour_scheme(options.colours)
        for wanted in window.pages if options.pages == "all" else options.pages.split(","):
            name, _, tab = wanted.partition(":")
            window.go(name, Place(options.theme) if name == "Themes" else None)
            tabs = window.pages[name].findChild(QTabWidget)
            every = (
                range(tabs.count()) if tabs and (options.pages == "all" or tab == "all") else None
            )
            for number in every or [int(tab or 0)]:
                if tabs:
                    tabs.setCurrentIndex(number)
                settle(window)
                pick_a_row(window.pages[name])
                settle(window)
                file = f"{name}{f'-{number}' * bool(every)}.png".lower().replace(" ", "-")
                save(window, options.folder / file)
        window.close()


if __name__ == "__main__":
    main()
