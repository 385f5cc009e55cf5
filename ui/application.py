"""Starts the window, or says what this system lacks for it."""

import ctypes
import os
import signal
import sys
from types import TracebackType

from clusterlab.errors import ClusterLabError

_NEEDED = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libglib-2.0.so.0": "libglib2.0-0",
}
_NEEDED_FOR_X11 = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def check_system() -> None:
    """Qt aborts the process when it lacks a library or a screen, so look first."""
    if not sys.platform.startswith("linux"):
        return
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    wayland = os.environ.get("WAYLAND_DISPLAY")
    if platform in ("", "xcb") and not (wayland or os.environ.get("DISPLAY")):
        raise ClusterLabError(
            "There is no screen for the window. Use the command line: clusterlab --help"
        )
    x11 = platform == "xcb" or not (platform or wayland)
    needed = _NEEDED | (_NEEDED_FOR_X11 if x11 else {})
    if missing := [package for library, package in needed.items() if not _loads(library)]:
        raise ClusterLabError(
            "The window needs system libraries that are missing. On Debian or Ubuntu: "
            f"sudo apt install {' '.join(missing)}"
        )


def start(project: str | None = None) -> int:
    """Show the window until it is closed."""
    check_system()
    from PySide6.QtWidgets import QApplication

    from clusterlab.project.log import logged

    from .window import MainWindow

    application = QApplication(sys.argv[:1])
    application.setOrganizationName("ClusterLab")
    application.setApplicationName("ClusterLab")
    window = MainWindow()

    def show_error(_: type[BaseException], error: BaseException, __: TracebackType | None) -> None:
        window.session.failed.emit(logged(error))

    sys.excepthook = show_error
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window.show()
    if project:
        window.session.open_path(project)
    return application.exec()
