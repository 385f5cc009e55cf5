"""How soon the window shows the effect of a correction, and its longest stall meanwhile.

It works on a copy of a project that has themes. The peer is the first listing of those themes.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop, QSettings
from PySide6.QtWidgets import QApplication
from window import Watch

from ui.window import MainWindow


def seconds_until_shown(window: MainWindow, action: Callable[[], object]) -> float:
    """The time until the list of themes and the picked theme's tabs are those after `action`."""
    loop, started = QEventLoop(), time.perf_counter()
    window.pages["Themes"].detail.taught.connect(loop.quit)
    action()
    loop.exec()
    return time.perf_counter() - started


def measure(project: Path, marks: int) -> None:
    window = MainWindow()
    window.resize(1366, 768)
    window.show()
    window.session.failed.connect(print)
    page, watch = window.pages["Themes"], Watch(window)
    peer = seconds_until_shown(
        window, lambda: (window.session.open_path(str(project)), window.go("Themes"))
    )
    print(f"First listing: {peer:.2f} s")
    watch.do("teaching", page.seeds_button.click)
    watch.report("in opening")
    passages = page.detail.passages
    buttons = [passages.no_button, passages.yes_button]
    for name, actions in (
        ("a mark", [buttons[n % 2].click for n in range(marks)]),
        ("a seed", [lambda: page.seeds.suggestions.linkActivated.emit("0")] * 3),
        ("undoing a seed", [window.undo_action.trigger] * 3),
    ):
        watch.doing = name
        times = [seconds_until_shown(window, action) for action in actions]
        middle = statistics.median(times)
        print(
            f"After {name}: {middle:.2f} s ({middle / peer:.2f} of that), at most {max(times):.2f} s"
        )
    watch.do("writing the tables", window.runner.write_due_tables)
    watch.report("in teaching")
    window.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--marks", type=int, default=10)
    options, application = parser.parse_args(), QApplication([])
    with tempfile.TemporaryDirectory() as scratch:
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, scratch)
        measure(shutil.copytree(options.project, Path(scratch, "project")), options.marks)
