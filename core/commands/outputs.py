"""Refuses, before any slow work, an output that cannot be written or would replace an input."""

from collections.abc import Iterable
from pathlib import Path

from core.support.atomic import check_writable
from core.support.errors import GainwoodError


def check_output(output: Path, inputs: Iterable[Path | None]) -> None:
    check_writable(output)
    for source in filter(None, inputs):
        # By identity, since a link or another case of letters can name the same file.
        if output.exists() and source.exists() and output.samefile(source):
            raise GainwoodError(
                f"The output {output.name} would replace the input {source.name}. "
                "Choose another name."
            )
