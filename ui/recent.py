"""The projects that were opened last."""

from PySide6.QtCore import QSettings

from clusterlab.project.folder import ProjectFolder

_MOST = 8


def recent_projects() -> list[str]:
    """The paths of recently opened projects that still exist, the latest first."""
    paths = str(QSettings().value("recent", "")).splitlines()
    return [path for path in paths if ProjectFolder(path).exists()]


def remember(project: str) -> None:
    """Put a project's path at the top of the list of recent projects."""
    recent = list(dict.fromkeys([project, *recent_projects()]))
    QSettings().setValue("recent", "\n".join(recent[:_MOST]))
