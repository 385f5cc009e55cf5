"""Ward trees, the measures of one clustering, and the agreement between two."""
