"""Sentences, tokens and their arrays, taggers, and the choice of words."""
