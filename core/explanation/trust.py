"""How far one node can be trusted: its result on held-out rows, and its margin of error."""

import math

import numpy as np

from core.explanation.formulas import quantity
from core.explanation.node import Explanation, observation_weight
from core.model.metrics import Z_95, root_mean_squared_error
from core.model.model import Model
from core.support.wording import amount, counted, percent


def held_out_result(model: Model, node: int) -> str:
    """Of the held-out rows that meet the node's conditions: the focus's rate, or the score."""
    held_out = model.held_out
    if held_out is None:
        return ""
    within = held_out.within(model.sample, node)
    truth, predicted = held_out.truth[within], held_out.predicted[within]
    if len(truth) == 0:
        return "none comes here"
    weights = np.ones(len(truth), int) if held_out.weights is None else held_out.weights[within]
    rows = weights.sum().item()
    if model.tree.schema.is_regression:
        error = quantity(root_mean_squared_error(truth, predicted, weights))
        return f"RMSE {error} on {counted(rows, 'row')}"
    focus = model.tree.focus
    found = weights[truth == (focus.index if focus else predicted)].sum().item()
    share = percent(found / rows, 1 if focus else 0)
    return f"{amount(found)} of {amount(rows)} {focus.label if focus else 'right'} ({share})"


def likely_range(explanation: Explanation) -> str:
    """The 95% interval of the focus's or else the predicted class's share, or of the mean.

    It is empty with too few rows.
    """
    tree, node = explanation.model.tree, explanation.node
    rows = tree.rows[node] / observation_weight(explanation.model)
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
