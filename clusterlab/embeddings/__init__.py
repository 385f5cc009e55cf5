"""The five models, and vector files."""
