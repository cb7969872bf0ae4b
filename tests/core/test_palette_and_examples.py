import numpy as np
import pytest

from core.drawing.palette import class_colours, is_colour
from core.files.reading import read_table
from core.model.settings import Method, Settings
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
        ("Watermelon with numbers", 17, "texture", 0.381, 5),
        ("Restaurant", 12, "Patrons", 0.541, 8),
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


def example_table(title):
    return next(each for each in EXAMPLES if each.title == title).read()


@pytest.mark.parametrize(
    ("title", "questions"),
    [
        ("Restaurant", ["Patrons", "Hungry", "Type", "Fri/Sat"]),
        ("Watermelon with numbers", ["texture", "density", "touch"]),
    ],
)
def test_an_example_asks_the_questions_in_its_book(title, questions):
    tree = train(example_table(title)).tree
    assert [tree.question(node).name for node in np.flatnonzero(tree.column >= 0)] == questions


def test_textbook_id3_first_sets_the_setosa_irises_apart():
    tree = train(example_table("Iris"), Settings(Method.ID3)).tree
    assert (tree.question(0).name, tree.threshold[0]) == ("petal length", 2.45)
    assert tree.counts[:3].tolist() == [[50, 50, 50], [50, 0, 0], [0, 50, 50]]


def test_the_donors_who_gave_again_are_the_focus():
    tree = train(example_table("Blood donors")).tree
    assert (tree.schema.target.name, tree.focus.label) == ("Gave again", "yes")
    assert (tree.rows[0], tree.counts[0, tree.focus.index]) == (748, 178)


def test_the_penguins_are_all_there_with_their_blanks():
    table = read_table(EXAMPLES[-1].path).table
    assert table.target.name == "species"
    assert np.bincount(table.target.values).tolist() == [152, 124, 68]
    assert table.column("sex").missing == 11
