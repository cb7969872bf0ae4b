"""The package for Debian and Ubuntu."""

import os
import shutil
from pathlib import Path

from bundle import COMPILE_KERNELS, LINUX, compile_modules, make_bundle
from steps import BUILD, DIST, HERE, ROOT, emptied, run, size_of

from core import __version__

_CONTROL = """Package: gainwood
Version: {version}
Architecture: amd64
Maintainer: Gainwood
Section: science
Priority: optional
Installed-Size: {kilobytes}
Depends: {libraries}, fontconfig, fonts-liberation | fonts-dejavu-core
Recommends: fonts-noto-cjk
Description: decision trees from spreadsheets
 Open a spreadsheet, click Train, and get a decision tree that you can read,
 with the arithmetic of every node, and rules for SQL, Python or Excel.
"""
_SHARED_FILES = {
    HERE / "debian" / "gainwood.desktop": "applications/gainwood.desktop",
    HERE / "debian" / "gainwood.xml": "mime/packages/gainwood.xml",
    ROOT / "resources" / "icon.svg": "icons/hicolor/scalable/apps/gainwood.svg",
}


def build_for_debian() -> list[Path]:
    work = emptied(BUILD / "debian")
    root = work / "debian" / "gainwood"  # where dpkg's tools expect a package's files
    runtime = root / "opt" / "gainwood"
    make_bundle(runtime, LINUX)
    compile_modules(runtime, LINUX)
    own_cache = os.environ | {"XDG_CACHE_HOME": str(work)}
    run(runtime / "bin" / "python", "-I", "-c", COMPILE_KERNELS, env=own_cache)

    command = emptied(root / "usr" / "bin") / "gainwood"
    command.write_text('#!/bin/sh\nexec /opt/gainwood/bin/python -I -m main "$@"\n')
    command.chmod(0o755)
    for source, name in (
        _SHARED_FILES | {runtime / "NOTICES.txt": "doc/gainwood/copyright"}
    ).items():
        target = root / "usr" / "share" / name
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, target)
    control = emptied(root / "DEBIAN") / "control"
    libraries = _system_libraries(runtime, work)
    control.write_text(
        _CONTROL.format(version=__version__, kilobytes=size_of(root), libraries=libraries)
    )
    run("chmod", "-R", "go+rX,go-w", root)
    package = DIST / f"gainwood_{__version__}_amd64.deb"
    run("dpkg-deb", "-Zzstd", "-z12", "--root-owner-group", "--build", root, package)
    return [package]


def _system_libraries(runtime: Path, work: Path) -> str:
    """The Debian packages that hold what the bundle's own libraries are linked to."""
    libraries = [path for path in runtime.rglob("*.so*") if _is_program(path)]
    folders = {f"-l{path.parent}" for path in libraries if path.name.startswith("lib")}
    (work / "debian" / "control").touch()
    options = "-O", "--ignore-missing-info", "--warnings=0", *sorted(folders)
    return run("dpkg-shlibdeps", *options, *libraries, cwd=work).strip().partition("=")[2]


def _is_program(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"
