"""Makes a library's long calls in a child process.

There they can be cancelled, cannot keep the interpreter lock from the window, and cannot take it
down. `multiprocessing` would run the main script again, so the child is a plain subprocess.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

_HEARTBEAT_SECONDS = 0.05
_ITEM, _END, _ERROR = range(3)


class ChildFailed(Exception):
    """The child raised a library's own exception, named here, or ended without a word."""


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


class Child:
    """Runs functions of importable modules, one at a time. Leaving the `with` block ends it.

    `heartbeat` is called during every wait, which it can stop by raising.
    """

    def __init__(self, heartbeat: Callable[[], object]) -> None:
        self._heartbeat = heartbeat
        self._process = start_python(_serve, subprocess.PIPE)
        assert self._process.stdin and self._process.stdout
        self._requests, self._answers = self._process.stdin, self._process.stdout
        self._waiter = ThreadPoolExecutor(1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._waiter.shutdown()
        with suppress(OSError), self._process:  # closes the pipes, which may hold half a request
            pass
        self._process.wait()

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        (result,) = self.stream(_once, function, *arguments)
        return result

    def stream(self, function: Callable[..., Iterator[Any]], *arguments: Any) -> Iterator[Any]:
        """What a generator yields. The child starts at once, and stays one item ahead."""
        self._awaited(_send, (function, arguments), self._requests)
        return self._items()

    def _items(self) -> Iterator[Any]:
        while (message := self._awaited(pickle.load, self._answers))[0] == _ITEM:
            yield message[1]
        if message[0] == _ERROR:
            raise message[1]

    def _awaited(self, transfer: Callable[..., Any], *arguments: Any) -> Any:
        future = self._waiter.submit(transfer, *arguments)
        while wait([future], _HEARTBEAT_SECONDS).not_done:
            self._heartbeat()
        try:
            return future.result()
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise ChildFailed from error


def _send(message: object, pipe: Any) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _once(function: Callable[..., Any], *arguments: Any) -> Iterator[Any]:
    yield function(*arguments)


def _serve() -> None:
    """Answers until it is killed, or fails to because its parent has gone."""
    # Standard output may have been made unbuffered, and then writes only part of a message.
    answers = os.fdopen(sys.stdout.fileno(), "wb")
    while True:
        function, arguments = pickle.load(sys.stdin.buffer)
        try:
            for item in function(*arguments):
                _send((_ITEM, item), answers)
            _send((_END, None), answers)
        except BaseException as error:  # a panic in a Rust library is no `Exception`
            is_builtin = type(error).__module__ == "builtins"
            _send((_ERROR, error if is_builtin else ChildFailed(type(error).__name__)), answers)
