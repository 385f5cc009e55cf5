"""Finds the pairs of documents that share much text, in time linear in the text.

Documents are compared by their shingles, which are hashes of their runs of five words. Winnowing
(Schleimer, Wilkerson and Aiken 2003) keeps a few of these as fingerprints. Unlike MinHash, it picks
the same ones from a page as from the book that holds the page.
"""

import zlib
from collections.abc import Iterable, Sequence

import numpy as np

from clusterlab.text.arrays import Array
from clusterlab.text.tokeniser import folded

SHINGLE = 5
_WINDOW = 16
FINGERPRINTED_WORDS = SHINGLE + _WINDOW - 1
"""Two documents that share a run of so many words are sure to share a fingerprint."""
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_CANDIDATES = 2


def form_hashes(forms: Iterable[str]) -> Array:
    """A hash of each form's letters and digits, whatever their case. It is 0 for punctuation."""
    plain = ("".join(filter(str.isalnum, folded(form).lower())) for form in forms)
    return np.array([zlib.crc32(text.encode()) for text in plain], np.uint32)


def shingles(words: Array) -> Array:
    """A hash of the run of five words that starts at each of these hashed words."""
    hashes = np.zeros(max(0, len(words) - SHINGLE + 1), np.uint64)
    for offset in range(SHINGLE):
        hashes += words[offset : offset + len(hashes)]
        hashes *= _MULTIPLIER
    return hashes


def fingerprints(words: Array) -> Array:
    """The least shingle of every window of sixteen."""
    least, width = shingles(words), 1
    while width < _WINDOW:
        least = np.minimum(least[:-width], least[width:])
        width *= 2
    is_new = np.ones(len(least), bool)
    is_new[1:] = least[1:] != least[:-1]
    return least[is_new]


def likely_sources(documents: Sequence[Array]) -> dict[int, list[int]]:
    """Map documents to the later ones that may repeat them, given each one's fingerprints.

    A fingerprint belongs to the first document that has it. A document is a candidate if half of
    its fingerprints belong to others, and is listed under the two that own most of those. So a
    phrase that all documents share costs no more than any other.
    """
    if not documents:
        return {}
    # A fingerprint and its document share one number, so that they are sorted without an index.
    bits = np.uint64(len(documents).bit_length())
    keys = np.concatenate([own << bits | np.uint64(n) for n, own in enumerate(documents)])
    keys.sort()
    holders = (keys & np.uint64((1 << int(bits)) - 1)).astype(np.int32)
    keys >>= bits
    repeats = np.flatnonzero(keys[1:] == keys[:-1]) + 1
    starts_run = np.diff(repeats, prepend=-1) > 1
    owners = holders[repeats[starts_run] - 1][np.cumsum(starts_run) - 1]
    borrowed = owners != holders[repeats]
    owners, borrowers = owners[borrowed], holders[repeats][borrowed]

    sizes = np.array(list(map(len, documents)))
    enough = 2 * np.bincount(borrowers, minlength=len(documents)) >= sizes
    pairs = (borrowers.astype(np.int64) * len(documents) + owners)[enough[borrowers]]
    pairs, votes = np.unique(pairs, return_counts=True)
    borrowers, owners = np.divmod(pairs, len(documents))
    order = np.lexsort((-votes, borrowers))
    borrowers, owners = borrowers[order], owners[order]
    best = np.arange(len(order)) - np.searchsorted(borrowers, borrowers) < _CANDIDATES
    found: dict[int, list[int]] = {}
    for owner, borrower in zip(owners[best].tolist(), borrowers[best].tolist(), strict=True):
        found.setdefault(owner, []).append(borrower)
    return dict(sorted(found.items()))
