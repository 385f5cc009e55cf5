"""Co-occurrence counts, significance tests and checks of a result's health."""
