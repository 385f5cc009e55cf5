"""The versions of the libraries that shape results."""

from contextlib import suppress
from functools import cache

from clusterlab.version import __version__

_LIBRARIES = (
    *("numpy", "scipy", "scikit-learn", "gensim", "numba", "stanza", "HanTa", "spacy"),
    *("torch", "transformers", "captum"),
)


@cache
def library_versions() -> dict[str, str]:
    """The installed version of ClusterLab and of each library that shapes results, by name."""
    from importlib.metadata import PackageNotFoundError, version

    versions = {"clusterlab": __version__}
    for library in _LIBRARIES:
        with suppress(PackageNotFoundError):
            versions[library] = version(library)
    return versions
