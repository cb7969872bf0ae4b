import subprocess
import sys
from pathlib import Path

IMPORT_EVERYTHING = """
import builtins, gc, importlib, locale, logging, os, pkgutil, signal, sys, threading, warnings
# The libraries come first: what they do on import is their own affair.
import PySide6.QtWidgets, networkx, numpy, pandas, pyarrow, pyqtgraph

def state():
    return {
        "builtins": dict(vars(builtins)),
        "collector": (gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()),
        "interpreter": (sys.getswitchinterval(), sys.getrecursionlimit(), sys.excepthook),
        "import system": (list(sys.path), list(sys.meta_path)),
        "environment": (dict(os.environ), locale.setlocale(locale.LC_ALL)),
        "reporting": (list(warnings.filters), list(logging.root.handlers), numpy.geterr()),
        "threads": (threading.active_count(), signal.getsignal(signal.SIGINT)),
        "pyqtgraph": dict(pyqtgraph.CONFIG_OPTIONS),
        "application": PySide6.QtWidgets.QApplication.instance(),
    }

before = state()
import core, gui
for package in (core, gui):
    for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        importlib.import_module(module.name)
        changed = [key for key, value in state().items() if value != before[key]]
        assert not changed, f"importing {module.name} changed {changed}"
"""

BUILD_THE_WINDOW = """
import sys
from PySide6.QtWidgets import QApplication
from gui.document.document import Document
from gui.shell.window import MainWindow

application = QApplication(["test", "-platform", "offscreen"])
window = MainWindow(Document())
assert "numpy" not in sys.modules, "the start page waits for NumPy"
window.build_workspace()
slow = {"networkx", "numba", "pandas"} & sys.modules.keys()
assert not slow, f"a window that opens with a file waits for {slow}"
window.shut_down()
"""


def run(script):
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2], check=True)


def test_launch_waits_for_no_slow_library():
    run(BUILD_THE_WINDOW)


def test_importing_changes_no_global_state():
    run(IMPORT_EVERYTHING)
