"""Runs each row loop compiled by Numba or, while the work is small, as plain Python.

A kernel is written once. It takes numbers, flat arrays and named tuples of those, and allocates
nothing. Uncompiled, it sees the arrays as memoryviews, which index three times faster than NumPy
and give Python numbers that cannot overflow.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import platformdirs

from core.support.progress import Progress, silent

Records = TypeVar("Records")
Function = TypeVar("Function", bound=Callable[..., Any])

_PLAIN_SECONDS_PER_STEP = 2e-6
# Plain Python may use about as long as its replacement would take to get ready.
_SECONDS_TO_LOAD = 0.3
_SECONDS_TO_COMPILE = 4.0
INDEX_MASK = (1 << 40) - 1
"""`index & INDEX_MASK` spares the compiler its check for a negative index."""
_SHIPPED = Path(sys.prefix) / "gainwood-kernels"
"""Where an installer's package has the kernels already compiled."""
_OPTIONS: dict[str, Any] = {"error_model": "numpy"}

_unregistered: list[Callable[..., Any]] = []
_lock = threading.Lock()
_use_compiled = threading.Event()
_warming: threading.Thread | None = None
_plain_seconds = 0.0


def inlined(function: Function) -> Function:
    """Marks a function that kernels call."""
    _unregistered.append(function)
    return function


def borrowed(records: Records) -> Records:
    """The same arrays and tuples, whose slices compiled code makes without counting references.

    The caller keeps the arrays alive, and the counting would take a third of a search's time.
    """
    return records


class Kernel:
    """Call it with the rough number of steps that it will take, then with its own arguments."""

    def __init__(self, source: Callable[..., Any]) -> None:
        self.source = source
        self.compiled: Callable[..., Any] | None = None

    def __call__(self, steps: int, *arguments: Any) -> Any:
        global _plain_seconds
        if prepare(steps):
            return (self.compiled or self._compile())(*arguments)
        started = time.thread_time()
        result = self.source(*map(_plain, arguments))
        _plain_seconds += time.thread_time() - started
        return result

    def _compile(self) -> Callable[..., Any]:
        with _lock:
            import numba.extending

            _define_borrowed()
            while _unregistered:
                numba.extending.register_jitable(forceinline=True, **_OPTIONS)(_unregistered.pop())
            if self.compiled is None:
                # The folder is read here, once. A script's own Numba functions keep theirs.
                config: Any = numba.config
                theirs, config.CACHE_DIR = config.CACHE_DIR, str(_cache_folder())
                self.compiled = numba.njit(cache=_can_cache(), nogil=True, **_OPTIONS)(self.source)
                config.CACHE_DIR = theirs
            return self.compiled


def prepare(steps: int, progress: Progress = silent) -> bool:
    """Whether work of this size runs compiled. Waits for a warm-up if the work needs it."""
    if _use_compiled.is_set():
        return True
    warming = _warming if _warming is not None and _warming.is_alive() else None
    seconds = steps * _PLAIN_SECONDS_PER_STEP + (0 if warming else _plain_seconds)
    if seconds < _SECONDS_TO_LOAD or (seconds < _SECONDS_TO_COMPILE and not _is_cached()):
        return False
    while warming and warming.is_alive() and not _use_compiled.wait(0.05):
        progress(0.0, "Preparing for large tables (needed once)")
    _use_compiled.set()
    return True


def use_compiled() -> None:
    """Run all work compiled from now on."""
    _use_compiled.set()


def load_in_background(load: Callable[[], None]) -> None:
    """Run `load`, which calls every kernel, on a thread of its own."""

    def compile_and_load() -> None:
        # Compiling holds the interpreter lock for long spells, which would freeze the window.
        if _can_cache() and not _is_cached():
            _call_in_child(load)
        import numba  # noqa: F401  (slow, and small work need not wait for it)

        load()

    global _warming
    if _warming is None and not _use_compiled.is_set():
        _warming = threading.Thread(target=compile_and_load, daemon=True)
        _warming.start()


def ship() -> None:
    """Put the kernels compiled so far beside this Python, for the users of its package."""
    _copy_folder(_cache_folder(), _SHIPPED)


def _call_in_child(function: Callable[[], None]) -> None:
    """A plain subprocess, since `multiprocessing` would run the main script again."""
    code = f"from {function.__module__} import {function.__name__} as run; run()"
    # It finds modules where this process does, and none in the user's folder.
    search_path = os.pathsep.join([str(Path(__file__).parents[2]), *filter(None, sys.path)])
    environment = os.environ | {"PYTHONPATH": search_path}
    subprocess.run(
        [sys.executable, "-P", "-c", code], env=environment, input=b"", capture_output=True
    )


@cache
def _define_borrowed() -> None:
    import numba
    from numba.extending import intrinsic, overload

    def as_pointer(_: Any, address: Any) -> Any:
        def cast(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.inttoptr(arguments[0], context.get_value_type(signature.return_type))

        return numba.types.voidptr(address), cast

    pointer: Any = intrinsic(as_pointer)

    @overload(borrowed, strict=False, jit_options={"forceinline": True})
    def choose(value: Any) -> Any:
        if isinstance(value, numba.types.Array):
            return lambda value: numba.carray(pointer(value.ctypes.data), len(value), value.dtype)
        if record := getattr(value, "instance_class", None):  # a named tuple
            return lambda value: record(*borrowed(value[:]))
        if isinstance(value, numba.types.BaseTuple) and len(value):
            return lambda value: (borrowed(value[0]),) + borrowed(value[1:])  # noqa: RUF005
        return lambda value: value


def _can_cache() -> bool:
    with suppress(OSError):
        _cache_folder().mkdir(parents=True, exist_ok=True)
    return os.access(_cache_folder(), os.W_OK)


def _is_cached() -> bool:
    # The search takes most of the compile time.
    return any(_cache_folder().glob("*/search.*.nbi"))


@cache
def _cache_folder() -> Path:
    """The user's own, since Numba must be able to write there. Shipped kernels are copied in."""
    # Numba notices changes to a kernel's own file, but not to the functions inlined into it.
    sources = (path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py")))
    digest = hashlib.sha256(f"{__file__}{sys.version}{metadata.version('numba')}".encode())
    for source in sources:
        if b"@inlined" in source or b"@Kernel" in source:
            digest.update(source)
    kernels = platformdirs.user_cache_path("gainwood", appauthor=False) / "kernels"
    folder = kernels / digest.hexdigest()[:16]
    if _SHIPPED.is_dir() and not folder.exists():
        with suppress(OSError):  # another Gainwood may have got there first
            _copy_folder(_SHIPPED, folder)
    return folder


def _copy_folder(source: Path, target: Path) -> None:
    """Whole or not at all, and without the files' modes, which may forbid writing."""
    part = target.with_suffix(f".{os.getpid()}")
    shutil.copytree(source, part, copy_function=shutil.copyfile).rename(target)


def _plain(argument: Any) -> Any:
    if isinstance(argument, np.ndarray):
        return argument.data
    if isinstance(argument, tuple):
        return type(argument)(*map(_plain, argument))
    return argument
