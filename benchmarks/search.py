"""The Word page on a large project: the first lines, the profile, and the window's longest stall."""

import argparse
import re
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from window import Watch

from ui.window import MainWindow


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project")
    parser.add_argument("queries", nargs="+")
    parser.add_argument("--peer", type=Path, help="plain files to scan with a regular expression")
    options = parser.parse_args()
    application = QApplication([])
    application.setOrganizationName("ClusterLab benchmark")
    with tempfile.TemporaryDirectory() as scratch:
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, scratch)
        window = MainWindow()
        window.show()
        application.processEvents()
        watch, page = Watch(window), window.pages["Word"]
        watch.do("opening", window.session.open_path, options.project)
        watch.do("the page", window.go, "Word")
        watch.report("while opening")
        for query in options.queries:
            watch.doing, started, times = query, time.perf_counter(), []
            page.entry.setText(query)
            page.invalidate()
            for shown in (lambda: page.lines.model.total, lambda: page.profile.rows):
                while not shown() and window.session.viewer.busy:
                    application.processEvents()
                    time.sleep(0.002)
                times.append(time.perf_counter() - started)
            print(
                f"{query}: {page.lines.model.total:,} hits, lines {times[0]:.2f} s, profile {times[1]:.2f} s"
            )
        watch.report("while searching")
        window.close()
    if options.peer:
        started, pattern = time.perf_counter(), re.compile(r"\bthe\b", re.I)
        for path in options.peer.rglob("*.txt"):
            pattern.findall(path.read_text("utf-8"))
        print(f"A regular expression over the files: {time.perf_counter() - started:.2f} s")


if __name__ == "__main__":
    main()
