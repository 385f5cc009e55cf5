"""Lemmas from simplemma's dictionaries, which need no download and see no context."""

from collections.abc import Callable
from functools import partial

from clusterlab.errors import ClusterLabError, Setting


def lemmatiser(language: str) -> Callable[[str], str]:
    """A function from a form to its lemma. With no language, forms stay as they are."""
    if not language:
        return str
    import simplemma

    return partial(simplemma.lemmatize, lang=language)


def check_language(language: str) -> None:
    """Raise an error if simplemma has no dictionary of lemmas for the language."""
    try:
        lemmatiser(language)("a")
    except ValueError:
        raise ClusterLabError(
            f"There is no dictionary of lemmas for “{language}”. Leave out ", Setting("lemmas"), "."
        ) from None
