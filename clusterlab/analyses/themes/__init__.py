"""Themes: sets of passages that are about the same thing."""
