"""The versions of the libraries that shape results."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache

from clusterlab.version import __version__

_LIBRARIES = (
    *("numpy", "scipy", "scikit-learn", "gensim", "numba", "stanza", "HanTa", "spacy"),
    *("torch", "transformers", "captum"),
)
_NUMERICAL = {
    "clusterlab": "ClusterLab",
    "numpy": "NumPy",
    "scipy": "SciPy",
    "scikit-learn": "scikit-learn",
    "numba": "Numba",
}


@cache
def library_versions() -> dict[str, str]:
    """The installed version of ClusterLab and of each library that shapes results, by name."""
    from importlib.metadata import PackageNotFoundError, version

    versions = {"clusterlab": __version__}
    for library in _LIBRARIES:
        with suppress(PackageNotFoundError):
            versions[library] = version(library)
    return versions


def numerical_software(versions: Mapping[str, str]) -> str:
    """ClusterLab and the libraries that every analysis computes with, each with its version.

    The other libraries may be installed and yet unused, so the methods name them where they ran.
    """
    return ", ".join(
        f"{name} {versions[key]}" for key, name in _NUMERICAL.items() if key in versions
    )


def software_sentence(versions: Mapping[str, str], *libraries: str) -> str:
    """A sentence with the versions of ClusterLab and of these libraries. Empty if none was stored."""
    names = [name for name in ("clusterlab", *libraries) if name in versions]
    used = ", ".join(f"{_NUMERICAL.get(name, name)} {versions[name]}" for name in names)
    return f"We used {used}." if used else ""
