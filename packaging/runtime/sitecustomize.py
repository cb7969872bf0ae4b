"""Run by a package's own Python at every start, before Numba reads its settings."""

import os

# The kernels that come with the package must run on any processor, and from any folder.
os.environ["NUMBA_CPU_NAME"] = "generic"
os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = "kernel_locator.Locator"
