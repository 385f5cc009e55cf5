"""The size of a project's store, in a sentence."""

from clusterlab.jobs.store import bytes_in
from clusterlab.project.folder import ProjectFolder


def _size(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"


def store_note(project: str, remedy: str = "") -> str:
    """How large the store is, and how much of it is unused, with what to do about that."""
    folder = ProjectFolder(project)
    unused = sum(map(bytes_in, folder.unused()))
    whole = _size(bytes_in(folder.store.root))
    if not unused:
        return f"The store holds {whole}, and the present results use all of it."
    return (
        f"The store holds {whole}. The present results do not use {_size(unused)} of it, which is "
        f"work done under other settings or by a run that was stopped.{remedy}"
    )


def cleared(project: str) -> str:
    """Remove what is unused, and say how much that was."""
    removed = _size(ProjectFolder(project).clear_unused())
    remedy = " Another program holds that open. Close it, and clear again."
    return f"Removed {removed}. {store_note(project, remedy)}"
