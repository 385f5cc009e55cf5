"""The store, the scheduler and the workers. Nothing here knows of text."""
