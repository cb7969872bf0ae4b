import numpy as np
import pytest

from core.drawing.palette import class_colours, is_colour
from core.files.reading import read_table
from core.model.training import train
from core.table.column import Role
from resources import EXAMPLES


def test_every_class_has_a_colour_of_its_own():
    colours = class_colours([str(number) for number in range(100)])
    assert all(map(is_colour, colours))
    assert len(set(colours)) == 100


def test_a_chosen_colour_changes_only_its_class():
    assert class_colours(["a", "b"], {"a": "#123456", "gone": "#000000"}) == ("#123456", "#e69f00")


@pytest.mark.parametrize(
    ("title", "rows", "root", "gain", "rules"),
    [
        ("Play tennis", 14, "Outlook", 0.247, 5),
        ("Watermelon", 17, "texture", 0.381, 9),
        ("Sales", 34, "Weekend", 0.139, 7),
        ("Loan", 15, "Owns house", 0.420, 3),
    ],
)
def test_an_example_gives_the_tree_in_its_book(title, rows, root, gain, rules):
    (example,) = (example for example in EXAMPLES if example.title == title)
    reading = read_table(example.path)
    tree = train(reading.table).tree
    assert (reading.table.row_count, reading.notices) == (rows, ())
    assert reading.table.columns[0].role is Role.IGNORED
    assert (tree.question(0).name, tree.leaf_count) == (root, rules)
    assert tree.gain[0] == pytest.approx(gain, abs=0.001)


def test_the_penguins_are_all_there_with_their_blanks():
    table = read_table(EXAMPLES[-1].path).table
    assert table.target.name == "species"
    assert np.bincount(table.target.values).tolist() == [152, 124, 68]
    assert table.column("sex").missing == 11
