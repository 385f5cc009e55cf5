"""Analyses that read vectors or clusterings and return tables."""
