"""Themes: groups of names and adjectives that another sample of documents would give again."""
