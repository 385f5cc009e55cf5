"""Tests, corrections for making many of them, and checks of a result's health."""
