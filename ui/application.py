"""Starts the window, or says what this system lacks for it."""

import ctypes
import signal
import sys
from types import TracebackType

from clusterlab.errors import ClusterLabError
from clusterlab.system import window_obstacle


def start(project: str | None = None) -> int:
    """Show the main window, with `project` open, until it is closed. Return the exit status."""
    if obstacle := window_obstacle():
        raise ClusterLabError(obstacle)
    from PySide6.QtWidgets import QApplication

    from clusterlab.jobs.log import log_error

    from .window import MainWindow

    if sys.platform == "win32":  # or the taskbar would show Python's icon
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("ClusterLab")
    application = QApplication(sys.argv[:1])
    application.setOrganizationName("ClusterLab")
    application.setApplicationName("ClusterLab")
    application.setDesktopFileName("clusterlab")
    window = MainWindow()

    def show_error(_: type[BaseException], error: BaseException, __: TracebackType | None) -> None:
        window.session.failed.emit(log_error(error))

    sys.excepthook = show_error
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window.show()
    if project:
        window.session.open_path(project)
    return application.exec()
