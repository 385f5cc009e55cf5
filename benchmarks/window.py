"""How soon the window is up, and its longest stall while running and while browsing.

The project has 20 decades × 5 models × 20,000 clustered words. The decades share one text, so that
it is built in minutes; the window is sent as much as if they differed.
"""

import argparse
import itertools
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop, QPointF, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication, QTabWidget

from ui.widgets.table import Table
from ui.window import MainWindow

UP = """
from PySide6.QtWidgets import QApplication
from ui.window import MainWindow
application = QApplication([]); window = MainWindow(); window.show(); application.processEvents()
print(flush=True)
"""
PEER = """
from PySide6.QtWidgets import QApplication, QWidget
application = QApplication([]); window = QWidget(); window.show(); application.processEvents()
print(flush=True)
"""


def seconds_until_up(code: str) -> float:
    times = []
    for _ in range(3):
        started = time.perf_counter()
        with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            times.append(time.perf_counter() - started)
    return sorted(times)[1]


def write_corpus(folder: Path, decades: int, size: int) -> None:
    spellings = itertools.islice(itertools.product("bdfgklmnprst", "aeiou", repeat=3), size)
    tokens = [f"{''.join(s)}\t{('NNP', 'JJ')[n % 2]}\n" for n, s in enumerate(spellings)] * 5
    random.Random(0).shuffle(tokens)
    text = "".join(token + "\n" * (n % 20 == 19) for n, token in enumerate(tokens))
    folder.mkdir(parents=True, exist_ok=True)
    for decade in range(decades):
        (folder / f"{1810 + 10 * decade}.vrt").write_text(text)


class Watch:
    """The longest gap between the ticks of a 5 ms timer, and what was being done then."""

    def __init__(self, window: MainWindow) -> None:
        self.window, self.worst, self.doing = window, (0.0, ""), ""
        self._last = time.perf_counter()
        self._timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    def _tick(self) -> None:
        now = time.perf_counter()
        self.worst, self._last = max(self.worst, (now - self._last, self.doing)), now

    def do(self, name: str, action: Callable[..., object], *arguments: object) -> None:
        """Act, and run the event loop until everything that it started has ended."""
        self.doing, session = name, self.window.session
        action(*arguments)
        quiet = 0
        while quiet < 2:
            QTimer.singleShot(100, (loop := QEventLoop()).quit)
            loop.exec()
            busy = any(one.busy for one in session.services) or self.window.runner.running
            quiet = 0 if busy else quiet + 1

    def report(self, what: str) -> None:
        print(f"Longest stall {what}: {1000 * self.worst[0]:.0f} ms ({self.worst[1]})", flush=True)
        self.worst, self._last = (0.0, ""), time.perf_counter()


def frames_a_second(compare) -> float:
    viewpoint, started, frames = compare.viewpoint, time.perf_counter(), 60
    for frame in range(frames):
        viewpoint.look(QPointF(3 * frame, 0), 1 + frame / 20)
        QApplication.processEvents()
    return frames / (time.perf_counter() - started)


def pan_and_zoom(watch: Watch, compare) -> None:
    for pane in compare.panes:
        pane.model.select("word2vec-sg")
    watch.do("maps of words", compare.panes[0].changed.emit)
    words = min(len(pane.map.positions) for pane in compare.panes)
    print(f"Four maps of {words:,} words: {frames_a_second(compare):.0f} frames a second")


def browse(watch: Watch) -> None:
    window = watch.window
    watch.do("word", window.session.select_word, "bababe")
    window.pages["Side by side"].count.select(4)
    for name in window.pages:
        watch.do(name, window.go, name)
        page = window.pages[name]
        tabs = page.findChild(QTabWidget)
        for tab in reversed(range(tabs.count() if tabs else 1)):
            if tabs:
                watch.do(f"{name}, tab {tab}", tabs.setCurrentIndex, tab)
            for table in filter(Table.isVisible, page.findChildren(Table)):
                watch.do(f"{name}, sort", table.view.sortByColumn, 0, Qt.SortOrder.DescendingOrder)
                watch.do(f"{name}, search", table.search.setText, "ba")
        if name == "Side by side":
            watch.do("linked selection", window.session.select_word, "bababi")
            pan_and_zoom(watch, page)
        elif name == "Themes":
            watch.do("all themes", page.themes.view.selectAll)
        elif name == "One model":
            watch.do("k slider", page.slider.setValue, 15)
        elif name == "Tables":
            watch.do(
                "clusters table",
                page.name.setCurrentIndex,
                list(window.session.outline.tables).index("clusters"),
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--decades", type=int, default=20)
    parser.add_argument("--words", type=int, default=20_000)
    parser.add_argument("--keep", type=Path, help="a folder in which the project is kept")
    options = parser.parse_args()
    own, bare = seconds_until_up(UP), seconds_until_up(PEER)
    print(f"Window up in {own:.2f} s, {own / bare:.1f} times an empty Qt window", flush=True)
    application = QApplication([])
    application.setOrganizationName("ClusterLab benchmark")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, scratch)
        folder = options.keep or Path(scratch)
        write_corpus(folder / "corpus", options.decades, options.words)
        window = MainWindow()
        window.show()
        application.processEvents()
        watch = Watch(window)
        watch.do("reading", window.session.open_path, os.fspath(folder / "corpus"))
        window.session.project = os.fspath(folder / "project")
        window.session.change(epochs=2, engine="fast", dim=50)
        watch.do("Run page", window.go, "Run")
        watch.do("running", window.runner.start)
        assert len(window.session.outline.finished) == options.decades, window.runner.outcome
        watch.report("while reading and running")
        browse(watch)
        watch.report("while browsing")
        window.close()


if __name__ == "__main__":
    main()
