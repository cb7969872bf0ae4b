from dataclasses import replace

import pytest
from PySide6.QtWidgets import QLabel

from core.model.settings import Method, Pruning, Requirement, Settings
from core.table.column import Role
from core.table.editing.edits import SetRoles
from core.table.table import Table
from gui.panels.summary_bar import SummaryBar

ROWS = [
    ["sun", "north", "3", "yes"],
    ["rain", "north", "2", "no"],
    ["sun", "south", "4", "yes"],
    ["rain", "south", "1", "no"],
    ["sun", "north", "1", "yes"],
    ["rain", "north", "3", "yes"],
]


@pytest.fixture
def summary(document, qtbot, settle):
    bar = SummaryBar(document)
    qtbot.addWidget(bar)

    def summary(settings, role=Role.IGNORED):
        document.load(Table.from_rows(["sky", "side", "days", "play"], ROWS))
        document.edit(SetRoles("Set the role", {"days": (role, "")}))
        document.set_settings(settings)
        document.train()
        settle(document)
        return " ".join(label.text() for label in bar.findChildren(QLabel) if label.isVisible())

    return summary


def test_weights_and_a_filter_are_named_only_while_they_apply(summary):
    said = summary(Settings(where=(Requirement("side", ("north",)),)), Role.WEIGHT)
    assert "Weighted by days" in said and "Only rows where side = north" in said
    said = summary(Settings())
    assert "Weighted" not in said and "Only rows" not in said


def test_the_rows_held_out_for_pruning_are_scored(summary):
    settings = Settings(Method.CUSTOM, pruning=Pruning.REDUCED_ERROR, pruning_rows=(3, 4, 5))
    assert "66.7% on 3 held-out rows" in summary(settings)
    assert "held-out rows" not in summary(replace(settings, pruning=Pruning.NONE))
