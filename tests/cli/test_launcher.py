import configparser
import os
import plistlib
import shlex
import subprocess
import sys

import pytest
from made import ROOT, cli
from PySide6.QtGui import QImage

from ui import launcher


@pytest.mark.skipif(sys.platform != "linux", reason="the menu of Linux")
def test_the_menu_entry_starts_the_program_and_can_be_removed(tmp_path):
    environment = os.environ | {"XDG_DATA_HOME": str(tmp_path)}
    cli("launcher", env=environment)
    entry = configparser.ConfigParser()
    entry.read(path := tmp_path / "applications" / "clusterlab.desktop")
    started = [*shlex.split(entry["Desktop Entry"]["Exec"]), "--help"]
    assert "demo" in subprocess.check_output(started, text=True, cwd=ROOT)
    assert os.path.isfile(entry["Desktop Entry"]["Icon"])
    cli("launcher", "--remove", env=environment)
    assert not path.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="runs a shell script")
def test_the_bundle_for_macos_starts_the_program(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    launcher.add("darwin")
    contents = tmp_path / "Applications" / "ClusterLab.app" / "Contents"
    about = plistlib.loads((contents / "Info.plist").read_bytes())
    script = (contents / "MacOS" / about["CFBundleExecutable"]).read_text()
    assert shlex.split(script.splitlines()[1]) == ["exec", sys.executable, "-m", "clusterlab"]
    assert QImage(str(contents / "Resources" / about["CFBundleIconFile"])).width() == 256


@pytest.mark.skipif(sys.platform != "win32", reason="the menu of Windows")
def test_the_shortcut_points_at_the_windowed_program(tmp_path, monkeypatch):
    (program := tmp_path / "clusterlab-window.exe").touch()
    monkeypatch.setenv("APPDATA", str(tmp_path))
    monkeypatch.setattr("sysconfig.get_path", lambda *_: str(tmp_path))
    launcher.add()
    assert program.name.encode() in next(tmp_path.rglob("ClusterLab.lnk")).read_bytes()
