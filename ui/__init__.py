"""The window. It shows state and sends requests; it computes nothing."""
