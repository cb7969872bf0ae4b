import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from core.support.atomic import check_writable, replacing
from core.support.errors import GainwoodError
from core.support.progress import Cancelled

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and modes")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("old")
    return path


def test_the_old_file_stands_until_the_new_one_is_whole(old):
    with replacing(old) as draft:
        draft.write_text("new")
        assert old.read_text() == "old"
    assert old.read_text() == "new"
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize(
    ("raised", "seen", "words"),
    [
        (Cancelled(), Cancelled, None),
        (KeyboardInterrupt(), KeyboardInterrupt, None),
        (OSError(errno.ENOSPC, "No space"), GainwoodError, "table.csv: the disk is full"),
        (OSError(errno.EIO, "Input/output error"), GainwoodError, "Input/output error"),
    ],
)
def test_a_failure_leaves_only_the_old_file(old, raised, seen, words):
    with pytest.raises(seen, match=words), replacing(old) as draft:
        draft.write_text("half")
        raise raised
    assert old.read_text() == "old"
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize("call", ["chmod", "fsync"])
@pytest.mark.parametrize("number", [errno.EOPNOTSUPP, errno.ENOSYS, errno.EINVAL])
def test_a_share_that_lacks_a_call_is_written_all_the_same(old, monkeypatch, call, number):
    def unsupported(*_, **__):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(os, call, unsupported)
    with replacing(old) as draft:
        draft.write_text("new")
    assert old.read_text() == "new"


def test_a_folder_that_vanishes_midway_is_named(tmp_path):
    folder = tmp_path / "stick"
    folder.mkdir()
    with pytest.raises(GainwoodError, match="folder does not"), replacing(folder / "a") as draft:
        draft.unlink()
        folder.rmdir()


def test_a_file_that_vanishes_midway_is_written_anew(old):
    with replacing(old) as draft:
        draft.write_text("new")
        old.unlink()
    assert old.read_text() == "new"


@pytest.mark.parametrize(
    ("name", "cause"),
    [("gone/a.csv", "folder does not exist"), (".", "a folder"), ("x" * 300, "Could not write")],
)
def test_a_bad_place_is_refused_beforehand(tmp_path, name, cause):
    with pytest.raises(GainwoodError, match=cause):
        check_writable(tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_the_longest_name_can_be_written(tmp_path):
    path = tmp_path / f"{'x' * 251}.csv"
    with replacing(path) as draft:
        draft.write_text("new")
    assert path.read_text() == "new"


@posix_only
def test_a_link_stays_a_link_and_a_private_file_private(old):
    old.chmod(0o600)
    link = old.with_name("link.csv")
    link.symlink_to(old)
    with replacing(link) as draft:
        assert draft.stat().st_mode & 0o777 == 0o600
        draft.write_text("new")
    assert link.is_symlink()
    assert (old.read_text(), old.stat().st_mode & 0o777) == ("new", 0o600)


@posix_only
@pytest.mark.parametrize("locked", ["file", "folder"])
def test_what_is_read_only_is_left_alone(old, locked):
    # Root may write anywhere until it gives that power up.
    obeying = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    code = "import sys, core.support.atomic as a; a.check_writable(a.Path(sys.argv[1]))"
    path = old if locked == "file" else old.parent
    path.chmod(0o555)
    result = subprocess.run(
        [*obeying, sys.executable, "-c", code, old],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    path.chmod(0o755)
    assert f"{locked} is read-only" in result.stderr
    assert old.read_text() == "old"
