"""Writing a file whole or not at all."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from core.support.errors import GainwoodError

_CAUSES = {
    errno.ENOSPC: "the disk is full",
    errno.EDQUOT: "your share of the disk is used up",
    errno.EFBIG: "it would be larger than this disk allows",
    errno.EROFS: "the disk is read-only",
    errno.ENOENT: "its folder does not exist",
    errno.ENOTDIR: "its folder does not exist",
    errno.ENAMETOOLONG: "the name is too long",
    errno.EACCES: "its folder is read-only, or another program has the file open",
    errno.EPERM: "its folder is read-only, or another program has the file open",
}
_UNSUPPORTED = {errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOSYS, errno.EINVAL}


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield an empty file to fill, which takes `path`'s place if the block ends without error."""
    with _draft_of(path) as (draft, destination):
        yield draft
        with _if_supported(), draft.open("rb+") as file:
            os.fsync(file.fileno())  # or a power cut could leave the new name on no content
        draft.replace(destination)


def check_writable(path: Path) -> None:
    """Raise now what `replacing(path)` would raise after the slow work."""
    with _draft_of(path) as (_, destination):
        if not destination.exists():  # Windows objects to a name only when it is given to a file
            destination.touch(exist_ok=False)
            destination.unlink()


@contextmanager
def _draft_of(path: Path) -> Iterator[tuple[Path, Path]]:
    destination = Path(os.path.realpath(path))  # write through a link instead of replacing it
    draft = destination.parent / f".gainwood-{os.urandom(6).hex()}.part{path.suffix}"
    try:
        exists = False
        with suppress(FileNotFoundError):  # `Path.exists` can hide other faults
            exists = bool(destination.stat())
        if exists and not destination.is_file():
            raise _refusal(path, "a folder or device has that name")
        if exists and not os.access(destination, os.W_OK):
            raise _refusal(path, "the file is read-only")
        draft.touch(exist_ok=False)
        if exists:
            # Before any content, so that a private file stays private.
            with _if_supported(), suppress(PermissionError):
                shutil.copymode(destination, draft)
        yield draft, destination
    except OSError as error:
        code = error.errno or 0
        if code == errno.ENOENT and draft.exists():  # so Windows says of a path that is too long
            code = errno.ENAMETOOLONG
        cause = _CAUSES.get(code) or (error.strerror or str(error)).rstrip(".")
        raise _refusal(path, cause) from error
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _if_supported() -> Iterator[None]:
    """For a step that network shares and some other disks do not offer."""
    try:
        yield
    except OSError as error:
        if error.errno not in _UNSUPPORTED:
            raise


def _refusal(path: Path, cause: str) -> GainwoodError:
    return GainwoodError(f"Could not write {path.name or path}: {cause}.")
