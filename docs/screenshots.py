"""Remakes the manual's pictures from a project: python docs/screenshots.py PROJECT FOLDER [--all]"""

import argparse
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication, QTabWidget

from ui.window import PAGES, MainWindow


def settle(window: MainWindow) -> None:
    """Run the event loop until every request has been answered."""
    quiet_since = time.monotonic()
    while time.monotonic() - quiet_since < 0.4:
        QApplication.processEvents()
        time.sleep(0.01)
        if window.session.viewer.busy or window.session.reader.busy:
            quiet_since = time.monotonic()


def main() -> None:
    """Take the pictures at 1280 × 720."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--word", default="england")
    parser.add_argument("--all", action="store_true", help="every page and tab, in both themes")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    application = QApplication([])
    application.setOrganizationName("ClusterLab screenshots")
    with tempfile.TemporaryDirectory() as settings:
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, settings)
        window = MainWindow()
        window.show()
        window.session.open_path(options.project)
        settle(window)
        window.session.select_word(options.word)
        for theme in ("Light", "Dark") if options.all else ("Light",):
            window.set_theme(theme)
            for name in PAGES if options.all else ("Overview", "Compare"):
                window.go(name)
                tabs = window.pages[name].findChild(QTabWidget)
                for tab in range(tabs.count() if tabs and options.all else 1):
                    if tabs:
                        tabs.setCurrentIndex(tab)
                    settle(window)
                    suffix = f"-{tab}-{theme}" if options.all else ""
                    window.grab().save(
                        str(options.folder / f"{name}{suffix}.png".lower().replace(" ", "-"))
                    )
        window.close()


if __name__ == "__main__":
    main()
