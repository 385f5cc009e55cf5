"""The version of ClusterLab."""

__version__ = "0.1.0"
