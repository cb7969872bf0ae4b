from PySide6.QtGui import QScreen

from gui.shell.window import LEAST_SIZE
from tests.gui.clipping import faults
from tests.gui.tour import Tour


def test_every_tab_and_dialog_fits_the_least_window(window, monkeypatch, tmp_path):
    monkeypatch.setattr(QScreen, "availableSize", lambda _: LEAST_SIZE)
    window.resize(LEAST_SIZE)
    found = {}

    def look(name, top):
        found[name] = faults(top)
        if top.size().expandedTo(LEAST_SIZE) != LEAST_SIZE:
            found[name].append(f"it is {top.width()} × {top.height()}")

    Tour(window, look).everything(tmp_path)
    assert len(found) > 30
    lines = [f"{name}: {line}" for name, lines in found.items() for line in lines]
    assert not lines, "\n".join(lines)
