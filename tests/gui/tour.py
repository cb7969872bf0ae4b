"""Visits every tab, page and dialog of the window, on a table that has a use for them all."""

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMenu

from core.model.settings import Method, Pruning, Weighting
from gui.shell.error_dialog import ErrorDialog
from gui.table.column_menu import ColumnCommands
from tests.gui.conftest import wait_for_jobs


def write_customers(path, rows):
    random = np.random.default_rng(0)
    lines = ["Customers of the spring campaign", "", "contract,months,fee,joined,left"]
    for _ in range(rows):
        contract = random.choice(["month to month", "one year", "two years"])
        months, fee, day = random.integers(1, 29, 3)
        left = random.random() < (0.8 if contract == "month to month" and months < 15 else 0.06)
        lines.append(f"{contract},{months},{fee}.5,2024-03-{day:02},{'yes' if left else 'no'}")
    path.write_text("\n".join(lines))
    return path


class Tour:
    """Calls `look(name, window or dialog)` at each stop."""

    def __init__(self, window, look):
        self.window, self.space, self.document = window, window.workspace, window.document
        self._look = look

    def stop(self, name, top=None):
        wait_for_jobs(self.document)
        for _ in range(12):  # a change of size climbs one level of the layouts in each turn
            QApplication.processEvents()
        self._look(name, top or self.window)

    def dialog(self, name, open_it):
        """Some dialogs hold up their caller until they are closed, so a timer looks for them."""

        def visit():
            if dialog := QApplication.activeModalWidget():
                timer.stop()
                self.stop(name, dialog)
                dialog.reject()

        timer = QTimer(interval=5, timeout=visit)
        timer.start()
        open_it()
        wait_for_jobs(self.document)
        if timer.isActive():
            visit()
        assert not timer.isActive(), f"{name} did not open"

    def action(self, text):
        return next(a for a in self.window.findChildren(QAction) if a.iconText().startswith(text))

    def tabs(self):
        self.stop("Tree")
        for go_to_tab in self.space.menu_actions:
            go_to_tab.trigger()
            self.stop(go_to_tab.text())
            if self.space.evaluation_tab.isVisible():
                views = self.space.evaluation_tab.views
                for row in range(1, views.count()):
                    if not views.isRowHidden(row):
                        views.setCurrentRow(row)
                        self.stop(views.item(row).text())

    def everything(self, folder):
        window, space, document = self.window, self.space, self.document
        self.stop("Start")
        path = write_customers(folder / "customers.csv", 200)
        window.files.open(path)
        self.stop("Table")
        self.column_dialogs()
        document.train()
        wait_for_jobs(document)
        document.select_node(1)
        self.tabs()
        self.settings()
        self.dialog("Image", window.findChild(QAction, "export-png").trigger)
        self.dialog("PDF", window.findChild(QAction, "export-pdf").trigger)
        self.dialog("Keep", space.compare_tab.keep_action.trigger)
        self.dialog("Shortcuts", self.action("Keyboard Shortcuts").trigger)
        self.dialog("About", self.action("About").trigger)
        self.dialog("Error", ErrorDialog("Traceback", window).open)
        write_customers(path, 260)
        self.dialog("Reload", window.files.reloading.reload)
        document.train()
        self.action("Predict").trigger()
        space.predict_tab.file.read(path)
        self.stop("Predicted file")
        self.action("Data").trigger()
        self.action("Replace").trigger()
        self.stop("Find and replace")

    def column_dialogs(self):
        for name, titles in (
            ("contract", ["Filter", "Order the Labels", "Group the Labels"]),
            ("fee", ["Filter", "Ratio", "Bin into Ranges"]),
        ):
            menu, column = QMenu(self.window), self.document.table.column(name)
            commands = ColumnCommands(self.document, [column], menu, self.window)
            commands.add_filters()
            commands.add_roles_and_kinds()
            actions = {
                action.iconText().strip("…"): action for action in menu.findChildren(QAction)
            }
            for title in titles:
                self.dialog(f"{title} {name}", actions[title].trigger)

    def settings(self):
        dialog = self.window.commands.show_settings()
        for method in Method:
            dialog.fields["method"].put(method)
            self.stop(f"Settings {method}", dialog)
        dialog.fields["pruning"].put(Pruning.REDUCED_ERROR)
        dialog.fields["weighting"].put(Weighting.BY_HAND)
        self.stop("Every setting", dialog)
        dialog.reject()
