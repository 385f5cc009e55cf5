"""Which words lean towards one of two groups of words (Mohan 2020)."""
