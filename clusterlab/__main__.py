"""`python -m clusterlab` is the same as `clusterlab`."""

import sys

from clusterlab.cli import main

sys.exit(main())
