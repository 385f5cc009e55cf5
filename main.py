"""Starts ClusterLab: the window with no arguments, otherwise the command line."""

import sys

from clusterlab.cli import main

if __name__ == "__main__":
    sys.exit(main())
