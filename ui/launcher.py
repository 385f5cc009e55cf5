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


def _entry_path(system: str) -> Path:
    """The path of ClusterLab's entry in the menu of programs on a `sys.platform`."""
    if system == "win32":
        return Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/ClusterLab.lnk")
    if system == "darwin":
        return Path.home() / "Applications" / "ClusterLab.app"
    return user_data_path("applications") / "clusterlab.desktop"


def add(system: str = sys.platform) -> str:
    """Add ClusterLab to the user's menu of programs, and return a sentence that says where."""
    path = _entry_path(system)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        {"win32": _write_shortcut, "darwin": _write_app_bundle}.get(system, _write_desktop_entry)(
            path
        )
    except OSError as error:
        raise cannot_write(error, path) from error
    return f"ClusterLab is now among your programs ({path})."


def remove(system: str = sys.platform) -> str:
    """Remove ClusterLab from the user's menu of programs, and return a sentence that says so."""
    path = _entry_path(system)
    if not path.exists():
        return f"There is no launcher at {path}."
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink()
    return f"Removed {path}."


def write_icon(path: Path) -> None:
    """Write the program's icon to a file, in the format of the path's extension."""
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    reader = QImageReader(str(resource("icon.svg")))
    reader.setScaledSize(QSize(256, 256))
    if not reader.read().save(str(path)):
        raise ClusterLabError(f"Cannot write the icon {path}. Check the folder's permissions.")


def _command() -> list[str]:
    return [*python_command(), "-m", "clusterlab"]


def _write_desktop_entry(path: Path) -> None:
    # The standard escapes these once for the command, and their backslashes again for the file.
    escapes = {"\\": "\\" * 4, "%": "%%"} | {sign: f"\\\\{sign}" for sign in '"`$'}
    python, *arguments = _command()
    lines = [
        *("[Desktop Entry]", "Type=Application", "Name=ClusterLab"),
        f'Exec="{python.translate(str.maketrans(escapes))}" {" ".join(arguments)}',
        f"Icon={resource('icon.svg')}",
        *("Terminal=false", "Categories=Education;Science;", ""),
    ]
    path.write_text("\n".join(lines), encoding="utf-8")


def _write_app_bundle(path: Path) -> None:
    programs, resources = path / "Contents" / "MacOS", path / "Contents" / "Resources"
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
    (path / "Contents" / "Info.plist").write_bytes(plistlib.dumps(about))


def _write_shortcut(path: Path) -> None:
    from PySide6.QtCore import QFile

    schemes = (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
    programs = (
        Path(sysconfig.get_path("scripts", one), "clusterlab-window.exe") for one in schemes
    )
    program = next((one for one in programs if one.exists()), None)
    if not program:
        raise ClusterLabError(
            "clusterlab-window.exe is missing. Install ClusterLab with pip first."
        )
    path.unlink(missing_ok=True)
    if not QFile.link(str(program), str(path)):
        raise ClusterLabError(f"Cannot write {path}. Check the folder's permissions.")
