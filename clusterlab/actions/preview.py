"""Tables of what would be read, before any long work."""

import pandas as pd

from clusterlab.actions.tables import with_metadata
from clusterlab.corpus.catalogue import Catalogue


def documents(catalogue: Catalogue) -> pd.DataFrame:
    """Every document, with why it is skipped if it is, and with all its metadata."""
    every = catalogue.documents
    made = pd.DataFrame(
        {
            "document": [document.name for document in every],
            "source": [document.identity for document in every],
            "year": pd.array([document.year for document in every], "Int64"),
            "date_source": [document.date_source for document in every],
            "slice": [document.slice or "" for document in every],
            "tokens": [document.found.words for document in every],
            "skipped": [document.skipped for document in every],
        }
    )
    return with_metadata(made, [document.fields for document in every])


def slices(catalogue: Catalogue) -> pd.DataFrame:
    """The documents and words of each slice in use."""
    return pd.DataFrame([size for size in catalogue.sizes() if size.chosen]).drop(columns="chosen")


def problems(catalogue: Catalogue) -> pd.DataFrame:
    """All that was skipped, guessed or repaired."""
    rows = [(one.file, one.problem) for one in catalogue.problems]
    return pd.DataFrame(rows, columns=["file", "problem"])


def with_skipped(problems: pd.DataFrame, documents: pd.DataFrame) -> pd.DataFrame:
    """The problems, and a row for each other document that is skipped, such as by a filter."""
    rows = list(zip(problems["file"], problems["problem"], strict=True))
    told = {file for file, problem in rows if problem.startswith(("Skipped", "Left out"))}
    rows += [
        (source, f"Skipped: {reason}.")
        for source, reason in zip(documents["source"], documents["skipped"], strict=True)
        if reason and source not in told
    ]
    return pd.DataFrame(rows, columns=["file", "problem"])
