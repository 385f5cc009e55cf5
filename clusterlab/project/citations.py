"""How a document is cited."""

from clusterlab.corpus import columns
from clusterlab.project.results import DocumentRecord, years_of


def citation_of(document: DocumentRecord) -> str:
    """A document's author, title and year, as far as its fields give them."""
    fields = document["fields"]
    author, title = (fields.get(columns.find(fields, name) or "") for name in ("author", "title"))
    parts = author, title or document["document"], years_of(document)
    return ", ".join(str(part) for part in parts if part)
