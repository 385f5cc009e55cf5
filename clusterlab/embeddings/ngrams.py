"""fastText's character n-grams, in the buckets that gensim gives them.

Importing gensim for its own function would take longer than training a small slice.
"""

import numpy as np
from numba import njit

from clusterlab.text.arrays import Array, offsets

_SHORTEST, _LONGEST = 3, 6
_FNV_START, _FNV_PRIME, _LOW_32_BITS = 2_166_136_261, 16_777_619, 0xFFFFFFFF


def ngram_buckets(words: list[str], buckets: int) -> tuple[Array, Array]:
    """The buckets of all n-grams, word after word, and how many each word has."""
    marked = [f"<{word}>" for word in words]
    # fastText hashes bytes as signed numbers.
    text = np.frombuffer("".join(marked).encode(), np.int8)
    letters = np.append(np.flatnonzero(text.view(np.uint8) & 0xC0 != 0x80), len(text))
    hashes, sizes = _hashes(text, letters, offsets([len(word) for word in marked]))
    return hashes % buckets, sizes


@njit(cache=True)
def _hashes(text: Array, letters: Array, words: Array) -> tuple[Array, Array]:
    """`letters` are offsets into the bytes of `text`, and `words` offsets into `letters`."""
    hashes = np.empty(len(letters) * (_LONGEST - _SHORTEST + 1), np.int64)
    sizes, made = np.zeros(len(words) - 1, np.int64), 0
    for word in range(len(sizes)):
        for first in range(words[word], words[word + 1]):
            value = _FNV_START
            for last in range(first, min(first + _LONGEST, words[word + 1])):
                for byte in text[letters[last] : letters[last + 1]]:
                    value = (value ^ (byte & _LOW_32_BITS)) * _FNV_PRIME & _LOW_32_BITS
                if last - first + 1 >= _SHORTEST:
                    hashes[made] = value
                    made += 1
                    sizes[word] += 1
    return hashes[:made], sizes
