from PySide6.QtWidgets import QFileDialog

from gui.controls.file_dialogs import ask_save_path


def test_the_type_first_selected_is_that_of_the_suggested_name(monkeypatch):
    def accept(parent, title, name, types, selected):
        return name.removesuffix(".xlsx"), selected

    monkeypatch.setattr(QFileDialog, "getSaveFileName", accept)
    path = ask_save_path(None, "Save", "scored.xlsx", "CSV (*.csv);;Excel (*.xlsx)")
    assert path.name == "scored.xlsx"
