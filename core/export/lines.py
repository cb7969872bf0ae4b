"""Writing the text formats."""

from collections.abc import Iterable
from pathlib import Path

_BUFFER_BYTES = 1 << 20  # many small writes would keep the window from the interpreter lock


def write_lines(path: Path, lines: Iterable[str]) -> None:
    # Translating line ends would change a label that holds a line break.
    with path.open("wb", _BUFFER_BYTES) as file:
        file.writelines(f"{line}\n".encode() for line in lines)
