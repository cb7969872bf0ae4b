"""Pictures of the tree. The caller draws them, since `core` knows nothing of Qt."""

from pathlib import Path

from core.export.options import ExportOptions
from core.model.model import Model
from core.support.errors import GainwoodError
from core.support.progress import Progress

_BLOCK_BYTES = 1 << 24


def picture(kind: str, options: ExportOptions, **changes: object) -> bytes:
    if options.draw is None:
        raise GainwoodError("This export shows the tree, and nothing was given to draw it with.")
    return options.draw(kind, **changes)


def write(kind: str, model: Model, path: Path, options: ExportOptions, progress: Progress) -> None:
    content = memoryview(picture(kind, options))
    with path.open("wb") as file:
        for start in range(0, len(content), _BLOCK_BYTES):
            progress(0.9 + 0.1 * start / len(content), "Writing the file")
            file.write(content[start : start + _BLOCK_BYTES])
