"""How far one node can be trusted: its result on held-out rows, and its margin of error."""

import math

import numpy as np

from core.explanation.formulas import quantity
from core.explanation.node import Explanation
from core.model.metrics import Z_95, root_mean_squared_error
from core.model.model import Model
from core.support.wording import counted, percent


def held_out_result(model: Model, node: int) -> str:
    """Of the held-out rows that meet the node's conditions: the focus's rate, or the score."""
    held_out = model.held_out
    if held_out is None:
        return ""
    within = held_out.within(model.sample, node)
    truth, predicted = held_out.truth[within], held_out.predicted[within]
    if len(truth) == 0:
        return "none comes here"
    if model.tree.schema.is_regression:
        error = quantity(root_mean_squared_error(truth, predicted))
        return f"RMSE {error} on {counted(len(truth), 'row')}"
    if focus := model.tree.focus:
        found = int(np.count_nonzero(truth == focus.index))
        return f"{found:,} of {len(truth):,} {focus.label} ({percent(found / len(truth), 1)})"
    right = int(np.count_nonzero(truth == predicted))
    return f"{right:,} of {len(truth):,} right ({percent(right / len(truth))})"


def likely_range(explanation: Explanation) -> str:
    """The 95% interval of the focus's or else the predicted class's share, or of the mean.

    It is empty with too few rows.
    """
    tree, node = explanation.model.tree, explanation.node
    rows = int(tree.rows[node])
    if not tree.schema.is_regression:
        index, decimals = (tree.focus.index, 1) if tree.focus else (tree.prediction[node], 0)
        for each in explanation.classes:
            if each.index == index:
                low, high = (percent(end, decimals) for end in each.interval)
                return f"{low} to {high} {each.label}"
    elif rows >= 30:  # below this the normal approximation would promise too much
        mean, margin = tree.prediction[node], Z_95 * math.sqrt(tree.impurity[node] / (rows - 1))
        return f"mean {quantity(mean - margin)} to {quantity(mean + margin)}"
    return ""
