import gc
import threading
import time

import pytest
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QFileDialog

from gui.controls import questions
from gui.document.document import Document
from gui.runtime.collector import collecting_on_this_thread
from gui.style.theme import theme


def wait_for_jobs(document, timeout=60):
    deadline = time.monotonic() + timeout
    idle_turns = 0
    while idle_turns < 3:  # a finished job's views may start more on the next turn
        QCoreApplication.processEvents()
        idle_turns = 0 if document.jobs.busy else idle_turns + 1
        if not idle_turns:
            assert time.monotonic() < deadline, "jobs are still running"
            time.sleep(0.002)


@pytest.fixture(autouse=True)
def application(qapp, qtbot):
    """The real look and collector. `qtbot` fails a test on an exception in a slot."""
    theme().set_mode("light")
    theme().set_scale(1)
    with collecting_on_this_thread():
        yield qapp
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect(1)
    leaked = [thread.name for thread in threading.enumerate() if thread.name.startswith("job ")]
    assert not leaked


@pytest.fixture
def settle():
    """`settle(document)` waits until its jobs are idle."""
    return wait_for_jobs


@pytest.fixture
def document():
    """An empty document: fill it with `document.load(table)` or `open_example`."""
    document = Document()
    yield document
    document.jobs.close()
    document.jobs.wait()


@pytest.fixture
def open_example(document):
    """`open_example("watermelon")` loads and trains the example with that in its title."""

    def open_example(title, train=True):
        from core.files.reading import read_table
        from resources import EXAMPLES

        example = next(each for each in EXAMPLES if title.lower() in each.title.lower())
        reading = read_table(example.path)
        document.load(reading.table, reading)
        if train:
            document.train()
        wait_for_jobs(document)
        return document

    return open_example


class Answers:
    """Stands in for the user. A question that the test did not expect fails it."""

    def __init__(self):
        self.to_give = []
        self.asked = []

    def __call__(self, parent, question, detail, answers, *_, **__):
        self.asked.append(f"{question} {detail}")
        assert self.to_give, f"unexpected question: {question}"
        answer = self.to_give.pop(0)
        assert answer is None or answer in answers
        return answer


@pytest.fixture
def answers(monkeypatch):
    answers = Answers()
    monkeypatch.setattr(questions, "ask", answers)
    return answers


@pytest.fixture
def problems(monkeypatch):
    """The messages that the window showed in error boxes."""
    shown = []
    monkeypatch.setattr(questions, "show_problem", lambda parent, message: shown.append(message))
    return shown


@pytest.fixture
def chosen_files(monkeypatch):
    """The paths to pick in file dialogs, in order. None is Cancel."""
    paths = []

    def pick(*_):
        return str(paths.pop(0) or ""), ""

    monkeypatch.setattr(QFileDialog, "getOpenFileName", pick)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", pick)
    return paths


@pytest.fixture
def window(document, answers, problems, qtbot):
    """The whole window, shown, around `document`."""
    from gui.shell.window import MainWindow

    window = MainWindow(document)
    window.build_workspace()
    window.showNormal()
    window.resize(1280, 720)
    window.activateWindow()
    qtbot.waitActive(window)
    yield window
    window.shut_down()
    window.deleteLater()
