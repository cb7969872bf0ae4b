"""The Windows installer and the portable zip."""

import io
import shutil
import zipfile
from importlib.resources import files
from pathlib import Path, PureWindowsPath

from bundle import COMPILE_KERNELS, WINDOWS, compile_modules, make_bundle, site_packages
from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from steps import BUILD, DIST, HERE, ROOT, emptied, remove, run, size_of
from wine import wine

from core import __version__

_ICON_PIXELS = 256
_BANNER_SIZE, _BANNER_COLOUR = (492, 942), "#e8f3ee"  # three times the welcome page's picture


def build_for_windows() -> list[Path]:
    work = emptied(BUILD / "windows")
    folder, icon, banner = work / "Gainwood", work / "gainwood.ico", work / "banner.bmp"
    runtime = folder / "runtime"
    make_bundle(runtime, WINDOWS)
    site = site_packages(runtime, WINDOWS)
    remove(site, "pyarrow/*substrait*")  # on Linux, pyarrow's core is linked to it
    shutil.copy(HERE / "windows" / "user_path.py", site)
    compile_modules(runtime, WINDOWS)
    if wine(runtime / "python.exe", "-I", "-c", COMPILE_KERNELS):
        raise SystemExit("The kernels could not be compiled under Wine.")

    _draw_pictures(icon, banner)
    _make_program("launcher.nsi", OUTPUT=folder / "Gainwood.exe", ICON=icon)
    _write_command(emptied(folder / "bin") / "gainwood.exe")
    removals = work / "removals.nsh"
    removals.write_text(_removals(folder), "utf-8")
    name = DIST / f"Gainwood-{__version__}"
    installer = Path(f"{name}-setup.exe")
    contents = {"FILES": folder, "REMOVALS": removals, "KILOBYTES": size_of(folder)}
    _make_program("installer.nsi", OUTPUT=installer, ICON=icon, BANNER=banner, **contents)
    return [installer, Path(shutil.make_archive(f"{name}-portable", "zip", work, folder.name))]


def _make_program(script: str, **values: object) -> None:
    definitions = [f"-D{key}={value}" for key, value in (values | {"VERSION": __version__}).items()]
    print(run("makensis", "-V2", *definitions, HERE / "windows" / script), end="")


def _draw_pictures(icon: Path, banner: Path) -> None:
    image = QImage(_ICON_PIXELS, _ICON_PIXELS, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources" / "icon.svg")).render(painter)
    sign = Image.frombytes("RGBA", (_ICON_PIXELS, _ICON_PIXELS), bytes(image.constBits()))
    sign.save(icon)
    side = Image.new("RGB", _BANNER_SIZE, _BANNER_COLOUR)
    side.paste(sign, ((side.width - sign.width) // 2, side.height // 5), sign)
    side.save(banner)


def _write_command(path: Path) -> None:
    """The launcher that pip would make, but finding Python beside itself.

    A batch file would mangle arguments that hold & or %.
    """
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        archive.writestr("__main__.py", "import main\nmain.run()\n")
    launcher = files("distlib").joinpath("t64.exe").read_bytes()
    path.write_bytes(
        launcher + b"#!<launcher_dir>\\..\\runtime\\python.exe -I\n" + script.getvalue()
    )


def _removals(folder: Path) -> str:
    """An instruction for each file and folder, with what is inside a folder before it."""
    lines = []
    for path in sorted(folder.rglob("*"), reverse=True):
        name = str(PureWindowsPath(path.relative_to(folder))).replace("$", "$$")
        lines.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"\n')
    return "".join(lines)
