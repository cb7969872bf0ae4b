"""The numbers behind each cut, and the choice among tied columns."""

from dataclasses import replace

import numpy as np
import pytest

from core.files.reading import read_table
from core.id3.candidates import candidates
from core.id3.cuts import Basis
from core.model.pruned import cuts_of
from core.model.settings import Method, Pruning, Settings, Validation
from core.model.steering import make_leaf, next_step, start_steps
from core.model.training import resize, train
from resources import EXAMPLES
from tests.core.learning_tables import noisy_table, table_of

ZHOU = Settings(Method.CUSTOM, tie_order=("navel",), pruning_rows=(3, 4, 7, 8, 10, 11, 12))


@pytest.fixture(scope="module")
def melons():
    return read_table(next(each.path for each in EXAMPLES if each.title == "Watermelon")).table


@pytest.mark.parametrize(
    ("pruning", "leaves", "trail"),
    [
        (Pruning.EARLY, 3, [(4, 2), (2, 3), (2, 2)]),
        (Pruning.REDUCED_ERROR, 7, [(2, 4), (3, 2), (2, 2), (3, 3), (4, 3)]),
    ],
)
def test_the_watermelons_are_pruned_as_in_zhou_zhihuas_book(melons, pruning, leaves, trail):
    """Of seven melons, 42.9% are right before pruning, and 71.4% after either kind."""
    model = train(melons, replace(ZHOU, pruning=pruning))
    cuts, data = cuts_of(model), model.sample.data
    predicted = model.tree.prediction[data.route(model.tree, cuts.held_rows)]
    assert np.sum(predicted == data.outcomes[cuts.held_rows]) == 5
    assert (cuts.held[0], cuts.grown_loss, cuts.grown_leaves) == (7, 4, 11)
    assert (model.tree.question(0).name, model.tree.leaf_count) == ("navel", leaves)
    questions = np.flatnonzero(cuts.unpruned.column >= 0)
    assert [cuts.errors_around(node) for node in questions] == trail


def test_steps_leave_out_the_rows_that_pruning_would(melons):
    model = start_steps(melons, replace(ZHOU, pruning=Pruning.REDUCED_ERROR))
    while step := next_step(model):
        model = step[0]
    assert (model.tree.rows[0], model.tree.leaf_count, cuts_of(model)) == (10, 11, None)


@pytest.mark.parametrize("method", list(Method))
def test_the_chosen_column_wins_a_tie_but_nothing_else(method):
    table = table_of(a=list("ppqq") * 3, b=list("rrss") * 3, c=list("tuuu") * 3, y=list("nnyy") * 3)
    for order, expected in ((), "abc"), (("gone", "b"), "bac"), (("c", "b", "a"), "bac"):
        model = train(table, Settings(method, tie_order=order))
        assert model.tree.question(0).name == expected[0]
        assert "".join(each.column.name for each in candidates(model.sample, 0)) == expected


@pytest.mark.parametrize("validation", [Validation.NONE, Validation.SET_ASIDE])
@pytest.mark.parametrize("pruning", list(Pruning)[1:])
def test_the_numbers_of_each_question_say_why_it_was_cut_or_kept(pruning, validation):
    model = train(noisy_table(300), Settings(Method.CUSTOM, pruning=pruning, validation=validation))
    for shown in model, resize(model, 2):
        cuts = cuts_of(shown)
        assert np.array_equal(cuts.unpruned.rows[cuts.kept], shown.tree.rows)
        judged = cuts.kept & (cuts.unpruned.column >= 0)
        lead = cuts.as_leaf - cuts.as_subtree - cuts.alpha * (cuts.leaves - 1) - cuts.margin
        assert (lead[judged & cuts.is_cut] <= 1e-4).all()
        assert (lead[judged & ~cuts.is_cut] >= 0).all()
    assert cuts.basis is Basis.COST_COMPLEXITY and cuts.is_cut[cuts.kept].any()
    assert cuts_of(make_leaf(model, 0)) is None
