"""Files become documents, and documents slices."""
