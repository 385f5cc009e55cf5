"""What a Linux system needs for the window. Qt aborts the process without it, so look first."""

import ctypes
import os
import sys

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


def window_obstacle() -> str:
    """Why the window cannot open, with the remedy; empty if it can."""
    if not sys.platform.startswith("linux"):
        return ""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    wayland = os.environ.get("WAYLAND_DISPLAY")
    x11 = platform == "xcb" or not (platform or wayland)
    needed = _NEEDED | (_NEEDED_FOR_X11 if x11 else {})
    obstacles = []
    if platform in ("", "xcb") and not (wayland or os.environ.get("DISPLAY")):
        obstacles.append(
            "There is no screen for the window; see clusterlab --help for the commands."
        )
    if missing := [package for library, package in needed.items() if not _loads(library)]:
        obstacles.append(
            "The window needs system libraries that are missing. On Debian or Ubuntu: "
            f"sudo apt install {' '.join(missing)}"
        )
    return " ".join(obstacles)
