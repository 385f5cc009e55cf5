"""Adds ClusterLab to the menu of programs on Linux, macOS or Windows, for one user."""

import os
import plistlib
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path

from platformdirs import user_data_path

from clusterlab.bundled import resource
from clusterlab.errors import ClusterLabError
from clusterlab.interpreter import python_command
from clusterlab.project.files import cannot_write


def _place(system: str) -> Path:
    if system == "win32":
        return Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/ClusterLab.lnk")
    if system == "darwin":
        return Path.home() / "Applications" / "ClusterLab.app"
    return user_data_path("applications") / "clusterlab.desktop"


def add(system: str = sys.platform) -> str:
    """Make the entry, and say where it is."""
    place = _place(system)
    try:
        place.parent.mkdir(parents=True, exist_ok=True)
        {"win32": _shortcut, "darwin": _bundle}.get(system, _desktop_entry)(place)
    except OSError as error:
        raise cannot_write(error, place) from error
    return f"ClusterLab is now among your programs ({place})."


def remove(system: str = sys.platform) -> str:
    """Take the entry out, and say so."""
    place = _place(system)
    if not place.exists():
        return f"There is no launcher at {place}."
    if place.is_dir():
        shutil.rmtree(place)
    else:
        place.unlink()
    return f"Removed {place}."


def write_icon(path: Path) -> None:
    """The icon, in the format that the name's ending stands for."""
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    reader = QImageReader(str(resource("icon.svg")))
    reader.setScaledSize(QSize(256, 256))
    if not reader.read().save(str(path)):
        raise ClusterLabError(f"Cannot write the icon {path}. Check the folder's permissions.")


def _command() -> list[str]:
    return [*python_command(), "-m", "clusterlab"]


def _desktop_entry(place: Path) -> None:
    # The standard escapes these once for the command, and their backslashes again for the file.
    escapes = {"\\": "\\" * 4, "%": "%%"} | {sign: f"\\\\{sign}" for sign in '"`$'}
    python, *arguments = _command()
    lines = [
        *("[Desktop Entry]", "Type=Application", "Name=ClusterLab"),
        f'Exec="{python.translate(str.maketrans(escapes))}" {" ".join(arguments)}',
        f"Icon={resource('icon.svg')}",
        *("Terminal=false", "Categories=Education;Science;", ""),
    ]
    place.write_text("\n".join(lines), encoding="utf-8")


def _bundle(place: Path) -> None:
    programs, resources = place / "Contents" / "MacOS", place / "Contents" / "Resources"
    for folder in (programs, resources):
        folder.mkdir(parents=True, exist_ok=True)
    script = programs / "ClusterLab"
    script.write_text(f"#!/bin/sh\nexec {shlex.join(_command())}\n", "utf-8")
    script.chmod(0o755)
    write_icon(resources / "icon.icns")
    about = {
        "CFBundleName": "ClusterLab",
        "CFBundleExecutable": "ClusterLab",
        "CFBundleIconFile": "icon.icns",
        "CFBundlePackageType": "APPL",
    }
    (place / "Contents" / "Info.plist").write_bytes(plistlib.dumps(about))


def _shortcut(place: Path) -> None:
    from PySide6.QtCore import QFile

    schemes = (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
    programs = (
        Path(sysconfig.get_path("scripts", one), "clusterlab-window.exe") for one in schemes
    )
    program = next((path for path in programs if path.exists()), None)
    if not program:
        raise ClusterLabError(
            "clusterlab-window.exe is missing. Install ClusterLab with pip first."
        )
    place.unlink(missing_ok=True)
    if not QFile.link(str(program), str(place)):
        raise ClusterLabError(f"Cannot write {place}. Check the folder's permissions.")
