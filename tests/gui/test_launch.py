import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QAction, QDesktopServices
from PySide6.QtWidgets import QApplication, QLabel, QPushButton

from core import __version__
from gui.document.document import Document
from gui.shell.help_dialogs import show_about
from gui.shell.window import MainWindow

ROOT = Path(__file__).parents[2]

LAUNCHED_WITH_A_FILE = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from gui.shell.app import Application, run_window

application, path, by_event = Application([]), Path(sys.argv[1]), sys.argv[2] == "event"
if by_event:
    application.postEvent(application, QFileOpenEvent(str(path)))

def look():
    window = next(each for each in application.topLevelWidgets() if each.isVisible())
    print(ascii(window.status_bar.message.text()), "pyqtgraph" in sys.modules)
    if window.document.table is not None:
        application.exit(window.document.table.row_count)

timer = QTimer(interval=1, timeout=look)
timer.start()
sys.exit(run_window(None if by_event else path))
"""


@pytest.mark.parametrize("named_by", ["argument", "event"])  # macOS sends an event
def test_the_window_shows_while_a_file_named_at_launch_waits(tmp_path, named_by):
    path = tmp_path / "three days.csv"
    path.write_text("sky,play\nsun,yes\nrain,no\nsun,yes\n")
    command = [sys.executable, "-c", LAUNCHED_WITH_A_FILE, path, named_by]
    done = subprocess.run(command, cwd=ROOT, timeout=120, capture_output=True, text=True)
    assert done.returncode == 3
    seen = done.stdout.splitlines()
    assert (seen[0], seen[-1]) == (r"'Opening three days.csv\u2026' False", "'' True")


def test_a_first_window_that_would_overflow_the_screen_is_maximised():
    window = MainWindow(Document())
    assert window.screen().availableSize().height() < 900
    assert window.isMaximized()
    assert window.height() < window.screen().availableSize().height()
    window.shut_down()
    window.deleteLater()


def test_about_gives_the_version_and_names_every_library(window):
    next(a for a in window.findChildren(QAction) if "About" in a.text()).trigger()
    dialog = QApplication.activeModalWidget()
    text = " ".join(label.text() for label in dialog.findChildren(QLabel))
    dialog.reject()
    assert __version__ in text and "Qt, PySide6 (GNU LGPL 3 licence)" in text
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    names = [re.split("[<>=;]|-Essentials", line)[0] for line in project["dependencies"]]
    assert [name for name in names if name.lower() not in text.lower()] == []


def test_about_opens_the_notices_of_an_installed_package(window, tmp_path, monkeypatch):
    notices, opened = tmp_path / "NOTICES.txt", []
    notices.touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    show_about(window)
    dialog = QApplication.activeModalWidget()
    next(each for each in dialog.findChildren(QPushButton) if notices.name in each.text()).click()
    dialog.reject()
    assert [Path(url.toLocalFile()) for url in opened] == [notices]


def test_no_part_of_the_window_flashes_up_as_a_window_of_its_own(request, qapp, open_example):
    shown = []

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and watched.isWidgetType() and watched.isWindow():
                shown.append(type(watched))
            return False

    qapp.installEventFilter(watcher := Watcher())
    window = request.getfixturevalue("window")
    open_example("penguins")
    for go_to_tab in window.workspace.menu_actions:
        go_to_tab.trigger()
    qapp.removeEventFilter(watcher)
    assert shown == [MainWindow]
