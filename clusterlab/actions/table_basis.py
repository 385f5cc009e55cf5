"""What a table in the report rests on: its theme and its denominators."""

from collections.abc import Sequence

import numpy as np

from clusterlab.actions.recipes import Recipe
from clusterlab.analyses.themes.selection import selected, selection_in_words
from clusterlab.analyses.themes.stored import themes_of
from clusterlab.errors import counted
from clusterlab.project.results import Results


def _selections(recipe: Recipe) -> list[Sequence[str]]:
    """The selections that a table counts in. Many tables say so themselves, in a note or in columns."""
    given = recipe.arguments
    match recipe.function:
        case "profile table":
            return list(dict.fromkeys(tuple(one["within"]) for one in given["searches"]))
        case "theme list" | "theme documents":
            return [given["within"]]
        case "word list":
            return [[given["slice"]] if given["slice"] else []]
        case "cluster tables":
            return [given["pane"][:1]]
        case "word fates":
            return list(dict.fromkeys((name,) for name, _ in given["panes"][given["step"] :][:2]))
    return []


def basis(results: Results, recipe: Recipe) -> str:
    """Sentences that name a table's theme, and give the size of each selection that it counts in."""
    sentences = []
    if theme := recipe.arguments.get("theme"):
        sentences.append(f"The theme is “{themes_of(results).labels[theme]}”.")
    for conditions in _selections(recipe):
        text = selected(results, conditions)
        selection = selection_in_words(results, conditions)
        if not selection.startswith("the text "):
            selection = f"the text of {selection}"
        name = selection[0].upper() + selection[1:] if conditions else "The whole corpus"
        words, documents = int(text.sizes.sum()), len(np.unique(text.documents))
        sentences.append(
            f"{name} has {counted(words, 'word')} in {counted(documents, 'document')}."
        )
    return " ".join(sentences)
