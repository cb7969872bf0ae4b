"""Builds the packages of the last commit into dist/: `./run package [windows] [debian]`."""

import sys

from for_debian import build_for_debian
from for_windows import build_for_windows
from steps import DIST

BUILDS = {"windows": build_for_windows, "debian": build_for_debian}

if __name__ == "__main__":
    names = sys.argv[1:] or list(BUILDS)
    if not BUILDS.keys() >= set(names):
        sys.exit(__doc__)
    DIST.mkdir(exist_ok=True)
    for name in names:
        for package in BUILDS[name]():
            print(f"{package.name}: {package.stat().st_size / 1e6:.1f} MB")
