"""Rich Text Format."""

from collections.abc import Iterator

from striprtf.striprtf import rtf_to_text

from clusterlab.corpus.documents import Text
from clusterlab.corpus.formats.nexis import documents_in
from clusterlab.corpus.sources import Source


def read(source: Source) -> Iterator[Text]:
    """Yield the text of an RTF file's paragraphs and tables."""
    text: str = rtf_to_text("".join(source.text()), errors="replace")  # type: ignore[no-untyped-call]
    # RTF writes an emoji as two halves.
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    yield from documents_in(whole.replace("|", " ").replace("\n", "\n\n"), source)
