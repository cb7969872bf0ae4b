from dataclasses import fields, replace

import pytest
from PySide6.QtWidgets import QDialogButtonBox

from core.model.settings import (
    FOCUS_FIELDS,
    Branching,
    Criterion,
    Method,
    Pruning,
    Requirement,
    Settings,
    Task,
    Weighting,
)
from gui.panels.settings.dialog import SettingsDialog

EVERYTHING = Settings(
    method=Method.CUSTOM,
    criterion=Criterion.GINI,
    task=Task.CLASSES,
    seed=3,
    tie_order=("navel", "color"),
    confidence=0.1,
    branching=Branching.GROUPED,
    charge=True,
    max_depth=0,
    min_leaf_rows=2,
    min_gain=0.05,
    pruning=Pruning.REDUCED_ERROR,
    alpha=0.0,
    pruning_share=0.25,
    pruning_rows=(3, 4, 7, 10, 11, 12),
    prune_on_ties=True,
    weighting=Weighting.BY_HAND,
    class_weights=(("no", 2.5),),
)


@pytest.fixture
def open_dialog(open_example, qtbot):
    def open_dialog(settings):
        document = open_example("watermelon", train=False)
        document.set_settings(settings)
        dialog = SettingsDialog(document)
        qtbot.addWidget(dialog)
        dialog.show()
        return dialog

    return open_dialog


def test_every_setting_can_be_made(open_dialog, document):
    dialog = open_dialog(Settings())
    elsewhere = {"validation", "folds", "hold_out", "class_weights", *FOCUS_FIELDS}
    assert set(dialog.fields) == {field.name for field in fields(Settings)} - elsewhere
    for name, field in dialog.fields.items():
        field.put(getattr(EVERYTHING, name))
        assert field.toolTip()
    assert dialog.fields["pruning_rows"].text() == "4-5, 8, 11-13"
    dialog.weights.item(1, 1).setText("2.5")
    dialog.accept()
    assert document.settings == EVERYTHING


@pytest.mark.parametrize("settings", [Settings(), replace(EVERYTHING, min_gain=1e-7, folds=9)])
def test_ok_without_a_change_rounds_nothing(open_dialog, document, settings):
    open_dialog(settings).accept()
    assert document.settings == settings


def test_cancel_changes_nothing(open_dialog, document):
    dialog = open_dialog(Settings())
    dialog.fields["criterion"].put(Criterion.GINI)
    dialog.reject()
    assert document.settings == Settings()


def test_defaults_leave_validation_alone(open_dialog, document):
    dialog = open_dialog(replace(EVERYTHING, folds=9))
    dialog.buttons.button(QDialogButtonBox.StandardButton.RestoreDefaults).click()
    dialog.accept()
    assert document.settings == Settings(folds=9)


def test_only_settings_that_apply_are_shown(open_dialog):
    def enabled():
        return {
            name for name, field in dialog.fields.items() if field.isEnabled() and field.isVisible()
        }

    dialog = open_dialog(Settings())
    always, limits = {"method", "seed", "tie_order"}, {"max_depth", "min_leaf_rows", "weighting"}
    assert enabled() == {*always, *limits, "criterion"}
    dialog.fields["method"].put(Method.ID3)
    assert enabled() == {*always, "criterion"}
    dialog.fields["method"].put(Method.C45)
    assert enabled() == {*always, *limits, "confidence"}
    dialog.fields["method"].put(Method.CUSTOM)
    dialog.fields["pruning"].put(Pruning.ERRORS)
    assert {"alpha", "max_depth", "weighting"} <= enabled()
    assert "pruning_share" not in enabled()
    dialog.fields["pruning"].put(Pruning.EARLY)
    assert "pruning_rows" in enabled() and "alpha" not in enabled()


def test_columns_win_ties_in_the_order_in_which_they_are_picked(open_dialog, document):
    dialog = open_dialog(Settings(tie_order=("touch",)))
    box = dialog.fields["tie_order"]
    for text in ("The leftmost column", "navel", "… then color"):
        box.activated.emit(box.findText(text))
    assert box.currentText() == "navel, then color"
    dialog.accept()
    assert document.settings.tie_order == ("navel", "color")


def test_the_training_filter_is_shown_and_can_be_dropped(open_dialog, document):
    dialog = open_dialog(Settings(where=(Requirement("color", ("green",)),)))
    dialog.buttons.button(QDialogButtonBox.StandardButton.RestoreDefaults).click()
    box = dialog.fields["where"]
    assert box.isVisible() and box.currentText() == "color = green"
    box.setCurrentText("All rows")
    dialog.accept()
    assert document.settings == Settings()


@pytest.mark.parametrize(
    ("rows", "weight", "complaint"),
    [
        ("4, five", "1", "“five” is not a row number"),
        ("10-99", "1", "has 17 rows"),
        ("4", "0", "The weight of “no”"),
        ("4", "much", "The weight of “no”"),
    ],
)
def test_bad_entries_keep_the_dialog_open(open_dialog, document, rows, weight, complaint):
    dialog = open_dialog(EVERYTHING)
    dialog.fields["pruning_rows"].setText(rows)
    dialog.weights.item(1, 1).setText(weight)
    dialog.accept()
    assert complaint in dialog.complaint.text()
    assert dialog.isVisible()
    assert document.settings == EVERYTHING


def test_custom_starts_from_the_method_in_use(open_example, qtbot, settle):
    document = open_example("penguins", train=False)
    document.set_settings(Settings(max_depth=2))
    document.train()
    settle(document)
    automatic = document.model.tree
    dialog = SettingsDialog(document, method=Method.CUSTOM)
    qtbot.addWidget(dialog)
    assert dialog.fields["branching"].get() is Branching.TWO_WAY
    dialog.accept()
    document.train()
    settle(document)
    assert document.model.settings.method is Method.CUSTOM and automatic.depth.max() == 2
    assert document.model.tree.rows.tolist() == automatic.rows.tolist()


def test_automatic_takes_no_limits_from_custom(open_dialog):
    dialog = open_dialog(EVERYTHING)
    dialog.fields["method"].put(Method.AUTO)
    shown = [dialog.fields[name].get() for name in ("max_depth", "min_leaf_rows", "weighting")]
    assert shown == [None, 1, Weighting.NONE]
