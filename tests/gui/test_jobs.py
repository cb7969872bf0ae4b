import threading

import pytest

from core.support.errors import GainwoodError
from gui.runtime import jobs


def until_cancelled(progress):
    while True:
        progress(0.5, "working")
        threading.Event().wait(0.001)


def test_work_runs_elsewhere_and_its_result_comes_back_here(document, settle):
    threads = []
    document.jobs.start(
        "a",
        lambda progress: threading.current_thread(),
        lambda worker: threads.extend([worker, threading.current_thread()]),
    )
    settle(document)
    assert threads[0] is not threading.main_thread()
    assert threads[1] is threading.main_thread()


def test_a_newer_job_drops_the_result_of_an_older_one_that_had_finished(document, settle):
    results = []
    document.jobs.start("a", lambda progress: "old", results.append)
    document.jobs.wait()
    document.jobs.start("a", lambda progress: "new", results.append)
    settle(document)
    assert results == ["new"]


def test_cancel_stops_the_work_and_says_so(document, settle):
    calls = []
    document.jobs.start("a", until_cancelled, calls.append, "Work", lambda: calls.append("stopped"))
    document.jobs.after("a", lambda: calls.append("after"))
    assert [job.title for job in document.jobs.titled] == ["Work"]
    document.jobs.cancel()
    settle(document)
    assert calls == ["stopped", "after"]


@pytest.mark.parametrize(
    ("error", "words"), [(GainwoodError("No rows."), "No rows."), (MemoryError(), "memory")]
)
def test_a_problem_becomes_a_message(document, qtbot, settle, error, words):
    def work(progress):
        raise error

    with qtbot.waitSignal(document.failed) as failed:
        document.jobs.start("a", work, pytest.fail)
    assert words in failed.args[0]


def test_a_fault_is_raised_on_the_interface_thread(document, qtbot, settle):
    with qtbot.captureExceptions() as caught:
        document.jobs.start("a", lambda progress: 1 / 0, pytest.fail)
        settle(document)
    assert [kind for kind, _, _ in caught] == [ZeroDivisionError]


def test_a_worker_gives_way_while_the_window_is_behind_but_not_for_ever(document, monkeypatch):
    clock, heartbeat = [100.0], document.jobs._heartbeat
    monkeypatch.setattr(jobs, "monotonic", lambda: clock[-1])
    monkeypatch.setattr(jobs, "sleep", lambda seconds: clock.append(clock[-1] + seconds))
    heartbeat.beat()
    heartbeat.give_way()
    assert clock == [100]
    clock.append(100.05)
    heartbeat.give_way()
    assert clock[-1] == pytest.approx(100 + jobs._STUCK_SECONDS, abs=0.01)
