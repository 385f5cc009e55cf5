"""Clusters side by side: their matching, their maps, and the flow between them."""
