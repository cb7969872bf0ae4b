"""The options that prepare a table, and the commands that work on a saved project."""

import json
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from core.model.steering import make_leaf
from core.project import load_project, save_project

STAFF = """pay>=30,band,grade,age,hired,y
yes,<=50K,"B, good",30,2024-01-05,stay
no,>50K,A,41,2024-02-05,go
yes,<=50K,C,52,2024-03-05,stay
no,,A,,2024-04-05,go
"""


@pytest.fixture(autouse=True)
def staff(folder):
    Path("staff.csv").write_text(STAFF)


def project_in(name="p.gainwood"):
    return load_project(Path(name))


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        ("--where 'pay>=30=yes'", [0, 2]),
        ("--where 'band=<=50K' --where 'band=>50K'", [0, 1, 2]),
        ("--where 'band!=<=50K'", [1, 3]),
        ("--where band=", [3]),
        ("--where band!= --where 'age>=41'", [1, 2]),
        ("--where 'age>30' --where 'age<52'", [1]),
        ("--where 'hired<=2024-02-05'", [0, 1]),
        ("""--order 'grade=C,"B, good",A' --where 'grade<A'""", [0, 2]),
        ("--derive 'm=month(hired)' --where 'm>=March'", [2, 3]),
    ],
)
def test_where_keeps_these_rows(gainwood, options, rows):
    printed = gainwood(f"train staff.csv {options} -o p.gainwood")
    assert project_in().model.rows_at(0).tolist() == rows
    assert f"({len(rows)} of 4 rows)" in printed.out


def test_a_projects_filter_stays_until_it_is_replaced(gainwood):
    gainwood("train staff.csv --where 'age>30' -o p.gainwood")
    assert "age > 30" in gainwood("train p.gainwood -o rules.sql").out
    assert "age > 30" in Path("rules.sql").read_text("utf-8")
    assert "Where" not in gainwood("train p.gainwood --where none").out


def test_inspect_shows_orders_derivations_weights_and_shares_of_variance(gainwood):
    rows = [f"{'vast' if n > 9 else 'wee'},{n},2,{1 + n % 3},{n * 1000.5}" for n in range(20)]
    Path("t.csv").write_text("\n".join(["cup,a,b,w,price", *rows]))
    line = "inspect t.csv --order cup=wee,vast --derive 'r=ratio(a,b)' --row-weight w --gains"
    columns = {each["name"]: each for each in json.loads(gainwood(f"{line} --json").out)["columns"]}
    assert columns["cup"]["order"] == ["wee", "vast"] and columns["w"]["role"] == "weight"
    assert (columns["r"]["derived"], columns["r"]["gain"]) == (
        "a / b",
        pytest.approx(0.75, abs=0.02),
    )
    assert "% of the variance" in gainwood(line).out


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--where age", "needs a column, a sign and a value"),
        ("--where 'age>old'", "“old” is not one"),
        ("--where 'grade>A' --order grade=", "has no order"),
        ("--order grade=A,C", "lacks “B, good”"),
        ("--derive 'x=ratio(age)'", "ratio(COLUMN,COLUMN)"),
        ("--derive 'x=groups(grade,top=Z)'", "No row of “grade” has “Z”"),
        ("--derive 'age=year(hired)'", "age"),
        ("--row-weight y --target y", "another role"),
        ("--tie-order band,height", "no column “height”"),
        ("--method c4.5 --criterion gini", "chooses --criterion by itself"),
        ("--keep first", "needs a project"),
    ],
)
def test_a_mistake_is_named(gainwood, options, words):
    assert words in gainwood(f"train staff.csv {options}", 1).err


def test_a_preset_keeps_the_options_that_it_reads(gainwood):
    gainwood("train penguins.csv --method c4.5 --confidence 0.1 --max-depth 2 -o p.gainwood")
    settings = project_in().settings
    assert (settings.method, settings.confidence, settings.max_depth) == ("c4.5", 0.1, 2)
    gainwood("train p.gainwood --method cart --alpha 2 -o p.gainwood")
    settings = project_in().settings
    assert (settings.method, settings.alpha, settings.max_depth) == ("cart", 2, None)


def test_reload_keeps_what_was_chosen_and_tests_the_tree_on_the_new_rows(gainwood):
    birds = pd.read_csv("penguins.csv")
    birds[::2].to_csv("birds.csv", index=False)
    derive = "--derive 'bill=ratio(bill_length_mm,bill_depth_mm)'"
    gainwood(f"train birds.csv --target species {derive} --where island=Dream -o p.gainwood")
    birds.to_csv("birds.csv", index=False)
    assert "of 62 new rows" in gainwood("reload p.gainwood").out
    assert project_in().table.row_count == 172
    gainwood("reload p.gainwood -o p.gainwood")
    printed = gainwood("train p.gainwood").out
    assert "island = Dream (124 of 344 rows)" in printed and "first asks bill" in printed


def test_reload_drops_edits_only_if_forced(gainwood):
    gainwood("train staff.csv -o p.gainwood")
    project = project_in()
    save_project(replace(project, origin=replace(project.origin, edited=True)), Path("p.gainwood"))
    gainwood("reload p.gainwood")
    assert "--force" in gainwood("reload p.gainwood -o p.gainwood", 1).err
    gainwood("reload p.gainwood -o p.gainwood --force")
    assert not project_in().origin.edited


def test_kept_trees_are_used_by_name(gainwood):
    gainwood("train loan.csv --max-depth 0 --keep stump -o p.gainwood")
    gainwood("train p.gainwood --method id3 -o p.gainwood")
    gainwood("keep p.gainwood stump --rename root")
    gainwood("predict p.gainwood loan.csv --tree root -o root.csv")
    gainwood("predict p.gainwood loan.csv -o full.csv")
    assert [pd.read_csv(name).rule.nunique() for name in ("root.csv", "full.csv")] == [1, 3]
    assert "At the root" in gainwood("compare p.gainwood root").out
    gainwood("export p.gainwood --tree root -o q.gainwood")
    assert project_in("q.gainwood").settings.max_depth == 0
    assert "keeps no tree" in gainwood("keep p.gainwood root --delete").out


def test_no_kept_tree_and_no_split_made_by_hand_is_overwritten_unasked(gainwood):
    gainwood("train loan.csv --keep first -o p.gainwood")
    assert "“first”" in gainwood("train loan.csv --keep second -o p.gainwood", 1).err
    gainwood("train loan.csv -o p.gainwood --force")
    project = project_in()
    save_project(replace(project, model=make_leaf(project.model, 0)), Path("p.gainwood"))
    assert "would replace the input" in gainwood("train p.gainwood -o p.gainwood", 1).err
    gainwood("keep p.gainwood mine")
    gainwood("train p.gainwood -o p.gainwood")
    assert project_in().kept[0].model.hand_edited
