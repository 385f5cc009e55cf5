import pytest
from driving import User, helpers
from PySide6.QtCore import QSettings, QStandardPaths
from PySide6.QtWidgets import QApplication


@pytest.fixture
def user(qtbot, monkeypatch, tmp_path):
    QApplication.setOrganizationName("ClusterLab tests")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path))
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _: str(tmp_path))
    user = User(qtbot, monkeypatch)
    yield user
    user.window.close()
    user.wait(lambda: not helpers(user.others))
    assert not user.errors
