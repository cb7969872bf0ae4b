"""Runs a function in a new interpreter. `multiprocessing` would run the user's script again."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path


def start_python(function: Callable[[], object], pipes: int) -> subprocess.Popen[bytes]:
    """Call one of the project's functions in a new interpreter."""
    code = f"from {function.__module__} import {function.__name__} as run; run()"
    # It finds modules where this process does, and none in the user's folder.
    search_path = os.pathsep.join([str(Path(__file__).parents[2]), *filter(None, sys.path)])
    return subprocess.Popen(
        [sys.executable, "-P", "-c", code],
        env=os.environ | {"PYTHONPATH": search_path},
        stdin=pipes,
        stdout=pipes,
        stderr=subprocess.DEVNULL,
    )
