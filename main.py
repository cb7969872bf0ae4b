"""Gainwood: opens the window, or runs one of the commands."""

import io
import os
import sys
from pathlib import Path

from core.commands.arguments import parse
from core.commands.console import tell
from core.commands.options import Options
from core.support.errors import GainwoodError

_FAILED, _INTERRUPTED = 1, 130
_STOP_SIGN = 0x10  # Windows' MB_ICONERROR


def main(argv: list[str]) -> int:
    try:
        arguments = parse(argv)
    except SystemExit as request:  # --help, --version, or a mistake that has been explained
        return int(request.code or 0)
    try:
        if arguments.command is None:
            return _open_window(arguments.file)
        _run_command(arguments)
        print(end="", flush=True)
    except KeyboardInterrupt:
        tell(["Stopped."])
        return _INTERRUPTED
    except BrokenPipeError:  # whoever was reading, such as `head`, has seen enough
        return _FAILED
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        _report(_sentence(error))
        return _FAILED
    return 0


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a pipe or a file its old code page, which lacks most letters.
            is_legacy = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
            stream.reconfigure(encoding="utf-8" if is_legacy else None, errors="backslashreplace")
    status = main(sys.argv[1:])
    try:
        print(end="", flush=True)
    except OSError:  # what could not be written would fail again, noisily, at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


def _open_window(path: Path | None) -> int:
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, screens)):  # Qt would abort
        raise GainwoodError(
            "There is no display to open the window on. "
            "The commands, such as train and predict, need none: see gainwood --help."
        )
    if sys.platform == "win32":
        import ctypes

        # Or the taskbar would take the window for Python's, and show that icon.
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("Gainwood")
    from gui.shell.app import run_window

    return run_window(path)


def _run_command(options: Options) -> None:
    """Each is imported here, so that help and the window need not wait for pandas."""
    if options.command == "inspect":
        from core.commands import inspect

        inspect.run(options)
    elif options.command == "train":
        from core.commands import train
        from gainwood.images import render_image

        train.run(options, render_image)
    elif options.command == "predict":
        from core.commands import predict

        predict.run(options)
    else:
        from core.commands import projects
        from gainwood.images import render_image

        projects.run(options, render_image)


def _report(message: str) -> None:
    tell([message])
    # pythonw has no console. The box is Windows' own, since Qt may be what failed.
    if sys.platform == "win32" and Path(sys.executable).stem.lower() == "pythonw":
        import ctypes

        ctypes.windll.user32.MessageBoxW(None, message, "Gainwood cannot start", _STOP_SIGN)


def _sentence(error: Exception) -> str:
    if isinstance(error, GainwoodError):
        from core.table.contradictions import Contradiction

        cause = error if isinstance(error, Contradiction) else error.__cause__
        if isinstance(cause, Contradiction):  # its own text names Python's keywords
            return str(error).replace(str(cause), cause.message(Options.spelled))
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this."
    if isinstance(error, ImportError):
        return f"A library that Gainwood needs is missing: {str(error).rstrip('.')}."
    if isinstance(error, OSError):
        return f"The system reported an error: {error.strerror or error}."
    return (
        f"Gainwood has a fault ({type(error).__name__}: {error}). "
        "To see where, run it again with PYTHONDEVMODE=1."
    )


if __name__ == "__main__":
    run()
