"""A project remembers its file, and reads it again."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core.files.reading import ReadOptions, read_table
from core.model.settings import Requirement, Settings
from core.model.training import train
from core.project import Project, load_project, save_project
from core.project.keeping import keep
from core.project.origin import Origin
from core.project.reloading import reload
from core.support.errors import GainwoodError
from core.table.column import ColumnStyle, Kind, Role
from core.table.editing.cell_edits import SetCells
from core.table.editing.column_edits import (
    DeleteColumns,
    InsertBlankColumns,
    RenameColumn,
    SetStyles,
)
from core.table.editing.deriving import Derive
from core.table.editing.edits import SetRoles
from core.table.editing.row_edits import DeleteRows
from core.tree.derivation import Derivation, Operation
from tests.core.test_project import change_manifest, entries
from tests.core.test_project_privacy import unpacked


def orders(count):
    """Large orders of the north are late. The first rows are the same whatever the count."""
    random = np.random.default_rng(0)
    size, region = random.integers(1, 100, 1000), random.choice(["north", "south"], 1000)
    late = np.where((size > 50) & (region == "north"), "yes", "no")
    ids, box = [f"A{n}" for n in range(1000)], random.choice(["tin", "bag", "crate"], 1000)
    columns = {"id": ids, "size": size, "region": region, "box": box, "shop": size % 3}
    return pd.DataFrame(columns | {"late": late})[:count].copy()


@pytest.fixture
def source(tmp_path):
    (tmp_path / "data").mkdir()
    orders(200).to_csv(path := tmp_path / "data" / "orders.csv", index=False)
    return path


def opened(path, *edits, options=None, settings=None):
    reading = read_table(path, options or ReadOptions())
    table, origin = reading.table, Origin.of(reading)
    for edit in edits:
        before, table = table, edit.apply(table)[0]
        origin = origin.after_edit(before, table)
    settings = settings or Settings()
    return Project(table, settings, train(table, settings), origin=origin)


def reopened(project, path):
    save_project(project, path)
    return load_project(path)


def saved_way(path):
    return json.loads(entries(path)["project.json"])["origin"]["path"]


def test_all_that_was_chosen_about_the_columns_stays(source, tmp_path):
    styles = {
        "shop": ColumnStyle(Kind.CATEGORY),
        "box": ColumnStyle(order=("bag", "tin", "crate")),
    }
    project = opened(
        source,
        SetStyles("", styles),
        SetRoles("", {"shop": (Role.IGNORED, "")}),
        RenameColumn(1, "items"),
        Derive("twice", Derivation(Operation.SUM, ("items", "items"))),
        DeleteColumns("", ["id"]),
        InsertBlankColumns("", 0),
        SetCells("", {0: (np.array([1]), ["call back"])}),
    )
    project = reopened(project, path := tmp_path / "work.gainwood")
    assert project.origin.edited and b'"size"' not in unpacked(path)
    later = orders(260).assign(note="n")
    later.loc[250, "box"] = "sack"
    later[::-1].iloc[:, ::-1].to_csv(source, index=False)
    reloaded = reload(project)
    table, old = reloaded.project.table, project.table
    assert [(c.name, c.role, c.kind) for c in table.columns] == [
        *((c.name, c.role, c.kind) for c in old.columns),
        ("note", Role.IGNORED, Kind.CATEGORY),
    ]
    assert table.column("box").labels == ("bag", "tin", "crate", "sack")
    assert table.column("twice").values.tolist() == (2 * later["size"][::-1]).tolist()
    assert table.columns[0].text.to_pylist().count("call back") == 1
    assert reloaded.changes == (
        "The table has 260 rows, and had 200: 60 are new.",
        "New, and ignored until you tick it: the column “note”.",
        "“box” has 1 new label: “sack”. Check the order.",
        f"Not in the file, and so blank in the new rows: “{old.columns[0].name}”.",
        "Left out: 1 column that you deleted.",
    )
    assert reloaded.project.model is project.model and reloaded.project.origin.edited
    assert reload(reloaded.project).project.table is table


def test_the_old_tree_is_tested_rule_by_rule_on_the_new_rows_alone(source, tmp_path):
    project, later = opened(source), orders(400)
    has_turned = (later.index >= 200) & (later.late == "yes")
    later.loc[has_turned, "late"] = "no"
    later.to_csv(source, index=False)
    reloaded = reload(project)
    assert f"right on {1 - has_turned.sum() / 200:.1%} of 200 new rows" in reloaded.check.summary
    found = reloaded.check.frame()
    assert found["new rows"].sum() == 200
    (turned,) = found[found.change == "lower"].to_dict("records")
    assert (turned["then"], turned["new rows"]) == ("yes", has_turned.sum())
    assert (turned["“yes” now"], turned["in training"]) == (0, 1)

    orders(450).to_csv(source, index=False)  # a month later, and still not trained again
    assert "of 250 new rows" in reload(reopened(reloaded.project, tmp_path / "w")).check.summary


def test_a_quantity_is_tested_by_its_means(source):
    roles = {"late": (Role.INPUT, ""), "size": (Role.TARGET, "")}
    project, later = opened(source, SetRoles("", roles)), orders(400)
    later.loc[200:, "size"] += 500
    later.to_csv(source, index=False)
    found = reload(project).check.frame()
    assert (found["mean now"] - found["in training"]).between(470, 530).all()
    assert set(found.change[found["new rows"] >= 5]) == {"higher"}


def test_rows_are_tested_once_their_outcome_is_known_and_if_they_meet_the_filter(source):
    early = orders(300)
    early.loc[200:, "late"] = ""
    early.to_csv(source, index=False)
    project = opened(source, settings=Settings(where=(Requirement("region", ("north",)),)))
    orders(300).to_csv(source, index=False)
    reloaded, count = reload(project), (early.region[200:] == "north").sum()
    assert reloaded.changes == ("Cells changed in 100 rows, in the column “late”.",)
    assert f"100.0% of {count} new rows" in reloaded.check.summary


def test_a_column_that_is_gone_and_cells_that_are_no_numbers_are_named(source):
    project, later = opened(source), orders(400).drop(columns="region").astype(str)
    later.loc[200:, "size"] = [f"size {n}" for n in range(200)]
    later.to_csv(source, index=False)
    reloaded = reload(project)
    assert reloaded.project.table.column("size").kind is Kind.NUMBER
    assert "No longer there: the column “region”." in reloaded.changes
    assert "200 cells that cannot be read as a number" in reloaded.changes[-1]
    assert "lacks the column “region”" in reloaded.check.summary


@pytest.mark.parametrize(
    "edit", [SetCells("", {1: (np.array([0]), ["7"])}), DeleteRows("", np.array([0]))]
)
def test_an_edit_is_remembered_across_saves_until_it_is_dropped(source, tmp_path, edit):
    project = reopened(opened(source, edit), tmp_path / "work.gainwood")
    assert project.origin.edited
    reloaded = reload(project).project
    assert not reloaded.origin.edited
    assert reloaded.table.column("size").values.tolist() == orders(200)["size"].tolist()


def test_the_sheet_is_remembered_and_a_moved_header_is_found(tmp_path):
    def write(count, start):
        with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
            orders(90).iloc[:, 2:].to_excel(book, sheet_name="other", index=False)
            orders(count).to_excel(book, sheet_name="orders", index=False, startrow=start)

    write(60, 0)
    project = opened(tmp_path / "book.xlsx", options=ReadOptions(sheet="orders"))
    project = reopened(project, tmp_path / "work.gainwood")
    write(70, 2)
    assert reload(project).changes[0] == "The table has 70 rows, and had 60: 10 are new."


def test_rows_held_out_for_pruning_follow_their_cells(source):
    project = opened(source, settings=Settings(pruning_rows=(0, 1)))
    orders(200)[::-1].to_csv(source, index=False)
    assert reload(project).project.settings.pruning_rows == (198, 199)


def test_another_table_is_refused(source):
    project = opened(source)
    source.write_text("a,b\n1,2\n3,4\n")
    with pytest.raises(GainwoodError, match="another table: it lacks “id”"):
        reload(project)


def test_the_link_survives_saving_elsewhere_and_moving_both_files(source, tmp_path):
    project = reopened(opened(source), source.with_suffix(".gainwood"))
    (tmp_path / "trees").mkdir()
    save_project(project, path := tmp_path / "trees" / "copy.gainwood")
    assert saved_way(path) == "../data/orders.csv" and str(tmp_path).encode() not in unpacked(path)
    for folder in ("data", "trees"):
        (tmp_path / "moved").mkdir(exist_ok=True)
        (tmp_path / folder).rename(tmp_path / "moved" / folder)
    moved = load_project(tmp_path / "moved" / "trees" / "copy.gainwood")
    assert moved.origin.is_foreign and not project.origin.is_foreign
    assert reload(moved).project.table is moved.table


def test_a_way_into_the_home_folder_is_not_saved(source, tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: source.parent)
    project, path = opened(source), tmp_path / "work.gainwood"
    save_project(project, path)
    assert saved_way(path) == "orders.csv"
    far = replace(project.origin, path=Path(tmp_path.anchor) / "elsewhere" / "ann" / "orders.csv")
    save_project(replace(project, origin=far), path)
    assert saved_way(path) == "orders.csv"
    save_project(project, path, is_private=True)
    assert load_project(path).origin.path == source


@pytest.mark.parametrize("way", ["/srv/a.csv", r"\\host\share\a.csv", "C:/a.csv", "", "a\0"])
def test_a_project_that_names_an_absolute_path_is_refused(source, tmp_path, way):
    save_project(opened(source), path := tmp_path / "work.gainwood")
    change_manifest(path, lambda manifest: manifest["origin"].update(path=way))
    with pytest.raises(GainwoodError, match="damaged"):
        load_project(path)


def test_rows_that_were_deleted_after_training_never_test_the_tree(source, tmp_path):
    project, edited = opened(source), opened(source, DeleteRows("", np.array([5, 198, 199])))
    project = keep(replace(edited, model=project.model), "before")
    orders(260).to_csv(source, index=False)
    assert "of 60 new rows" in reload(project).check.summary
    reloaded = reload(reopened(project, tmp_path / "work.gainwood"))
    assert "of 59 new rows" in reloaded.check.summary  # one more might have been deleted last
    assert reloaded.project.shown_name == "before"
