import operator
import os
import time

import psutil
import pytest

from core.files.reading import read_table
from core.files.writing import write_table
from core.support import child_processes as isolation
from core.support.child_processes import Child, ChildFailed
from core.support.errors import GainwoodError
from core.support.progress import Cancelled
from core.table.column import Column
from core.table.table import Table


@pytest.fixture
def children(monkeypatch):
    """The processes that were started, all of which must be gone in the end."""
    started, start = [], isolation.start_python
    monkeypatch.setattr(
        isolation, "start_python", lambda *given: started.append(start(*given)) or started[-1]
    )
    yield started
    assert not any(psutil.pid_exists(process.pid) for process in started)


@pytest.fixture
def workbook(tmp_path):
    write_table(Table((Column.from_text("a", ["1", "2"]),)), tmp_path / "t.xlsx")
    return tmp_path / "t.xlsx"


def cancel(*_):
    raise Cancelled


def test_a_child_answers_streams_and_survives_an_error(children):
    with Child(lambda: None) as child:
        assert child.call(os.getpid) == children[0].pid
        assert list(child.stream(range, 3)) == [0, 1, 2]
        with pytest.raises(ZeroDivisionError):
            child.call(operator.truediv, 1, 0)
        assert child.call(bytes.upper, b"a\n" * 3_000_000) == b"A\n" * 3_000_000


@pytest.mark.parametrize("request_bytes", [0, 20_000_000])
def test_cancel_ends_a_call_that_never_reports(children, request_bytes):
    with pytest.raises(Cancelled), Child(cancel) as child:
        child.stream(time.sleep, 3600)
        child.call(len, bytes(request_bytes))
    assert len(children) == 1


def test_a_child_that_dies_is_an_error(children):
    with pytest.raises(ChildFailed), Child(lambda: None) as child:
        child.call(os._exit, 1)


def test_a_loader_that_crashes_is_a_damaged_workbook(children, workbook, monkeypatch):
    monkeypatch.setattr(Child, "call", lambda child, *_: next(child.stream(os._exit, 1)))
    with pytest.raises(GainwoodError, match="damaged"):
        read_table(workbook)


def test_cancel_at_any_point_leaves_no_loader_running(children, workbook):
    def cancel_at(phrase):
        return lambda share, now: cancel() if now == phrase else None

    for phrase in "Checking the workbook", "Unpacking the sheet", "Reading the sheet":
        with pytest.raises(Cancelled):
            read_table(workbook, progress=cancel_at(phrase))
    assert len(children) == 3


def test_a_child_imports_nothing_from_the_users_folder(children, workbook, monkeypatch):
    (workbook.parent / "pickle.py").write_text("raise SystemExit")
    monkeypatch.chdir(workbook.parent)
    monkeypatch.setenv("PYTHONPATH", "")
    assert read_table(workbook).table.row_count == 2
