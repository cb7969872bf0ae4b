"""A whole Python with Gainwood and its libraries, which runs from any folder.

Nothing is frozen: that would break Numba's cache and the Python export's use of source files.
"""

import json
import re
import shutil
import sys
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distributions
from pathlib import Path

from steps import BUILD, HERE, ROOT, emptied, remove, run

PYTHON = "3.12"

_UNUSED_STANDARD = "test idlelib tkinter turtledemo ensurepip lib2to3 pydoc_data venv config-*"
_UNUSED_LIBRARIES = """
    bin **/tests **/__pycache__ **/*.pyi **/*.pyx **/*.pxd **/*.pxi **/*.h **/*.lib **/*.a
    *.dist-info/RECORD *.dist-info/direct_url.json numpy/f2py numpy/_core/include
    pyarrow/include pyarrow/src pyarrow/includes pyarrow/*flight* pyqtgraph/examples
    PIL/_avif* pillow.libs/libavif* lxml/includes lxml/objectify.* olefile/olefile2.py
    numba/np/ufunc/tbbpool* numba/np/ufunc/omppool*
"""
_QT_MODULES = "Core|Gui|Widgets|Svg|SvgWidgets|OpenGL|OpenGLWidgets|Test|DBus|XcbQpa|WaylandClient"
_QT_KEPT = re.compile(
    rf"(lib)?Qt6?({_QT_MODULES}|WlShellIntegration)\..*|.*\.py|support|Qt|lib|plugins"
    r"|(lib)?pyside6\.abi3.*|libicu.*|(concrt|msvcp|vc)\w+\.dll"
)
_QT_PLUGINS_KEPT = re.compile(
    r"platforms|styles|(lib)?(qwindows|qxcb|qwayland|qoffscreen|qmodernwindowsstyle)\..*"
    r"|imageformats|iconengines|(lib)?q(svg|svgicon|jpeg|ico)\..*"
    r"|platforminputcontexts|lib(compose|ibus)platform.*|platformthemes|libqxdgdesktopportal\.so"
    r"|wayland-(shell-integration|decoration-client)|lib(xdg-shell|bradient|adwaita)\.so"
)
_LICENCE_FILE = re.compile(r"(?i).*(licen[cs]e|copying|notice).*")


@dataclass(frozen=True)
class Platform:
    conda_name: str
    wheel_name: str
    standard_library: str
    unused: str
    """The parts of conda-forge's Python that are for building, for Tk or for a prompt."""


WINDOWS = Platform(
    "win-64",
    "x86_64-pc-windows-msvc",
    "Lib",
    """etc include libs share Scripts Tools **/*.pdb DLLs/_tkinter* DLLs/_test*
    Library/include Library/lib Library/share Library/ssl Library/bin/*.exe Library/bin/tcl*
    Library/bin/tk* Library/bin/*.pl""",
)
LINUX = Platform(
    "linux-64",
    "x86_64-manylinux_2_35",
    f"lib/python{PYTHON}",
    """etc include man share ssl sbin x86_64* compiler_compat bin/[!p]* bin/p[!y]*
    bin/pydoc* bin/*-config lib/*.a lib/pkgconfig lib/tcl* lib/tk* lib/libtcl* lib/libtk*
    lib/itcl* lib/tdbc* lib/terminfo lib/libpython* lib/libreadline* lib/libhistory*
    lib/lib*curses* lib/libtinfo* lib/libform* lib/libmenu* lib/libpanel* lib/libgomp*
    lib/thread* lib/sqlite3*
    **/lib-dynload/_t[ke]* **/lib-dynload/readline* **/lib-dynload/_curses*""",
)


def site_packages(folder: Path, platform: Platform) -> Path:
    return folder / platform.standard_library / "site-packages"


def make_python(folder: Path, platform: Platform, *requirements: str | Path) -> None:
    """conda-forge's Python, with the platform's wheels. Neither needs to run here."""
    shutil.rmtree(folder, ignore_errors=True)
    source = "--override-channels", "-c", "conda-forge", "--platform", platform.conda_name
    run("micromamba", "create", "-qy", "--always-copy", "-p", folder, *source, f"python={PYTHON}")
    if platform is WINDOWS:
        remove(folder, "lib bin")  # pip arrives in Linux's layout, and lib would clash with Lib
        remove(folder, "DLLs/_wmi.pyd")  # Wine aborts in it, and Python does well without
    site = emptied(site_packages(folder, platform))
    wheels = "--python-platform", platform.wheel_name, "--python-version", PYTHON
    options = "-q", "--link-mode=copy", "--target", site
    run(sys.executable, "-m", "uv", "pip", "install", *options, *wheels, *requirements)


def make_bundle(folder: Path, platform: Platform) -> None:
    """The last commit, without what it never loads. Its kernels are still to be compiled."""
    make_python(folder, platform, f"git+{ROOT.as_uri()}")
    site = site_packages(folder, platform)
    remove(folder, platform.unused)
    remove(folder / platform.standard_library, f"{_UNUSED_STANDARD} **/__pycache__")
    (folder / "NOTICES.txt").write_text(_notices(folder, site), "utf-8")
    remove(folder, "conda-meta")
    remove(site, _UNUSED_LIBRARIES)
    qt = site / "PySide6" / ("" if platform is WINDOWS else "Qt")
    for part in (site / "PySide6", qt, qt / "lib"):
        _keep_only(list(part.glob("*")), _QT_KEPT)
    _keep_only(list(qt.glob("plugins/*")), _QT_PLUGINS_KEPT)
    _keep_only(list(qt.glob("plugins/*/*")), _QT_PLUGINS_KEPT)
    for script in (HERE / "runtime").glob("*.py"):
        shutil.copy(script, site)


def compile_modules(folder: Path, platform: Platform) -> None:
    """So that no start waits for it. Unchecked, since installing changes the files' times."""
    options = "-qf", "-j0", "--invalidation-mode=unchecked-hash", "-s", folder
    run(_host_python(), "-m", "compileall", *options, folder / platform.standard_library)


COMPILE_KERNELS = (
    "from core.id3.warm_up import load_kernels; from core.support.compiling import ship; "
    "load_kernels(); ship()"
)
"""For the bundle's own Python to run."""


@cache
def _host_python() -> Path:
    """Of the bundles' version, as their compiled modules must be."""
    folder = BUILD / f"python{PYTHON}"
    if not folder.exists():
        source = "--override-channels", "-c", "conda-forge"
        run("micromamba", "create", "-qy", "-p", folder, *source, f"python={PYTHON}")
    return folder / "bin" / "python"


def _keep_only(paths: list[Path], kept: re.Pattern[str]) -> None:
    for path in paths:
        if not kept.fullmatch(path.name):
            remove(path.parent, path.name)


def _notices(folder: Path, site: Path) -> str:
    """The name, version and licence texts of everything in the bundle."""
    common = Path("/usr/share/common-licenses")
    parts = {"Qt and PySide6": [HERE / "qt_notice.txt", common / "LGPL-3", common / "GPL-3"]}
    for record in (json.loads(path.read_bytes()) for path in folder.glob("conda-meta/*.json")):
        if any((folder / file).exists() for file in record["files"]):
            texts = Path(record["extracted_package_dir"], "info", "licenses").rglob("*")
            parts[f"{record['name']} {record['version']} ({record['license']})"] = list(texts)
    for wheel in distributions(path=[str(site)]):
        files = [site / file for file in wheel.files or () if _LICENCE_FILE.fullmatch(str(file))]
        if wheel.name != "gainwood":
            parts[f"{wheel.name} {wheel.version}"] = [f for f in files if f.suffix != ".py"]
    lines = ["Gainwood comes with the following software, under these terms."]
    for title, paths in parts.items():
        lines += ["", "=" * 78, title, "=" * 78]
        lines += [path.read_text("utf-8", "replace") for path in sorted(paths) if path.is_file()]
    return "\n".join(lines)
