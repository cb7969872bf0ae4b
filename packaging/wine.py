"""Runs Windows programs under Wine, in a prefix of the build's own."""

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from bundle import WINDOWS, make_python
from steps import BUILD, ROOT, emptied, run

PREFIX = BUILD / "wine"
ENVIRONMENT = os.environ | {
    "WINEPREFIX": str(PREFIX),
    "WINEDEBUG": "-all",
    # Wine 8's C runtime lacks functions that NumPy needs. Python brings Microsoft's own.
    "WINEDLLOVERRIDES": "mscoree,mshtml=;winemenubuilder.exe=d;ucrtbase=n,b;mscms=n,b",
    "LANG": "C.UTF-8",
}

_RANDOM_BYTES = """#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return SystemFunction036(bytes, count); }
"""
_COLOUR_FUNCTIONS = """GetColorProfileFromHandle CloseColorProfile WcsCreateIccProfile
    OpenColorProfileW"""
_ICU = 78
_ICU_FUNCTIONS = """UCNV_FROM_U_CALLBACK_SUBSTITUTE UCNV_TO_U_CALLBACK_SUBSTITUTE ucnv_open
    ucnv_close ucnv_reset ucnv_getMaxCharSize ucnv_getName ucnv_getStandardName
    ucnv_getAvailableName ucnv_countAvailable ucnv_getToUCallBack ucnv_setToUCallBack
    ucnv_getFromUCallBack ucnv_setFromUCallBack ucnv_cbToUWriteUChars ucnv_cbFromUWriteUChars
    ucnv_toUnicode ucnv_fromUnicode ucnv_toUCountPending ucnv_fromUCountPending"""
_FONTS = "**/LiberationSans-*.ttf", "**/DejaVuSans.ttf", "**/wqy-microhei.ttc"


def wine(*command: str | Path, variables: dict[str, str] | None = None) -> int:
    """Its exit status. Python cannot start under Wine on a file or a terminal, so it gets pipes."""
    _make_prefix()
    with subprocess.Popen(
        ["wine", *command],
        cwd=ROOT,
        env=ENVIRONMENT | (variables or {}),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as program:
        assert program.stdout is not None
        while output := os.read(program.stdout.fileno(), 4096):
            sys.stdout.buffer.write(output)
            sys.stdout.flush()
    return program.returncode


def run_tests(arguments: list[str]) -> int:
    """The checkout's tests, on Windows' Python and wheels."""
    python, fonts = BUILD / "testing", BUILD / "fonts"
    project, installed = ROOT / "pyproject.toml", python / "pyproject.toml"
    if not installed.exists() or installed.read_bytes() != project.read_bytes():
        make_python(python, WINDOWS, "-r", project, "--extra", "test", "pytest-timeout")
        shutil.copy(project, installed)
    emptied(fonts)  # without a screen, Qt reads only the fonts of one folder, and no .ttc
    for font in (font for name in _FONTS for font in Path("/usr/share/fonts").glob(name)):
        shutil.copy(font, fonts / f"{font.stem}.ttf")
    variables = {"WINEQT_QPA_FONTDIR": f"Z:{fonts}"}  # Wine hands it on as QT_QPA_FONTDIR
    pytest = "-m", "pytest", "--timeout=300", "-p", "no:cacheprovider"
    return wine(python / "python.exe", *pytest, *arguments, variables=variables)


@cache
def _make_prefix() -> None:
    """With stand-ins for three libraries that Windows 10 has and Wine 8 lacks. None is shipped."""
    system = PREFIX / "drive_c" / "windows" / "system32"
    if (system / "icuuc.dll").exists():
        return
    emptied(PREFIX)
    debugger = r"HKLM\Software\Microsoft\Windows NT\CurrentVersion\AeDebug"
    for command in (
        ["wineboot", "--init"],
        ["winecfg", "-v", "win10"],
        ["reg", "add", debugger, "/v", "Debugger", "/d", "", "/f"],  # or a crash would wait
    ):
        subprocess.run(["wine", *command], env=ENVIRONMENT, check=True, stdin=subprocess.DEVNULL)

    work = emptied(BUILD / "stand-ins")
    source = "--override-channels", "-c", "conda-forge", "--platform", "win-64", "--no-deps"
    run("micromamba", "create", "-qy", "-p", work / "icu", *source, f"icu={_ICU}")
    for part in ("uc", "dt"):
        shutil.copy(work / "icu" / "Library" / "bin" / f"icu{part}{_ICU}.dll", system)
    idle = (f"long long {name}(void) {{ return 0; }}\n" for name in _COLOUR_FUNCTIONS.split())
    forwarded = (f"{name}=icuuc{_ICU}.{name}_{_ICU}\n" for name in _ICU_FUNCTIONS.split())
    for name, text in {
        "bcryptprimitives.c": _RANDOM_BYTES,
        "mscms.c": "".join(idle),
        "icuuc.def": "EXPORTS\n" + "".join(forwarded),
    }.items():
        (work / name).write_text(text)
        library = (system / name).with_suffix(".dll")
        library.unlink(missing_ok=True)
        run("x86_64-w64-mingw32-gcc", "-shared", "-o", library, work / name, "-ladvapi32")


if __name__ == "__main__":
    sys.exit(run_tests(sys.argv[1:]))
