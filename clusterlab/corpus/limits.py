"""Limits on what is read. They lie well above what real corpora need."""

from clusterlab.errors import ClusterLabError

MB, GB = 1 << 20, 1 << 30

STREAMED_FILE = 64 * GB
"""Text, tables and tagged files, which are read piece by piece."""
PARSED_FILE = 1 * GB
"""Formats that are parsed whole, such as DOCX, PDF and XML; expanded, where they are zips."""
EXPANDED_ARCHIVE = 64 * GB
EXPANSION_RATIO = 200
FREE_EXPANSION = 256 * MB
"""Up to this size an archive may expand by any ratio."""
NESTING = 3
SENTENCE_TOKENS = 10_000
"""A sentence of a tagged file is cut after so many tokens."""
CELL = 100_000_000
"""Characters in one cell of a table, or in one line of a table or a tagged file."""


def size_text(size: float) -> str:
    """A number of bytes as text in MB or GB."""
    return (
        f"{size / GB:,.3g} GB" if size >= GB else f"{size / MB:,.{1 if size < 10 * MB else 0}f} MB"
    )


def check_size(size: int, limit: int) -> None:
    """Raise if a file's `size` is above `limit`, both in bytes."""
    if size > limit:
        raise ClusterLabError(
            f"It holds {size_text(size)}, above the file size limit of {size_text(limit)} "
            "for this format. Split it into smaller files."
        )


def check_expansion(expanded: int, packed: int) -> None:
    """Raise if an archive of `packed` bytes expands to implausibly many."""
    limit = min(EXPANDED_ARCHIVE, max(FREE_EXPANSION, EXPANSION_RATIO * packed))
    if expanded > limit:
        raise ClusterLabError(
            f"It expands to more than {size_text(limit)}, the limit on expanded size for an "
            f"archive of {size_text(packed)}. If you trust it, unpack it and point at the folder."
        )


def check_cell(length: int) -> None:
    """Raise if a table's cell or a line has more characters than the limit."""
    if length > CELL:
        raise ClusterLabError(
            f"A cell or line is above the cell length limit of {CELL:,} characters. "
            "Save that text as a file of its own."
        )
