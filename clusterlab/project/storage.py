"""The size of a project's store, in a sentence."""

from clusterlab.jobs.store import bytes_in
from clusterlab.project.folder import ProjectFolder


def _size(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"


def store_note(project: str, remedy: str = "") -> str:
    """A sentence on the size of a project's store and how much is unused. If any is, `remedy` follows."""
    folder = ProjectFolder(project)
    unused = sum(map(bytes_in, folder.unused()))
    whole = _size(bytes_in(folder.store.root))
    if not unused:
        return f"Work kept for later runs takes {whole}, and the present results use all of it."
    return (
        f"Work kept for later runs takes {whole}. The present results do not use {_size(unused)} of it, which is "
        f"work done under other settings or by a run that was stopped.{remedy}"
    )


def clear_store(project: str) -> str:
    """Delete a project's unused stored results, and return a sentence on how much was freed."""
    removed = _size(ProjectFolder(project).clear_unused())
    remedy = " Another program holds that open. Close it, and clear again."
    return f"Removed {removed}. {store_note(project, remedy)}"
