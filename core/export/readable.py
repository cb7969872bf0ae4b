"""The wording that the exports for people to read have in common."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from core.explanation.provenance import data_notes
from core.export.options import ExportOptions
from core.model.model import Model
from core.model.validation import NEW_ROWS
from core.support.progress import Progress, portion
from core.support.wording import amount, counted, listed, measurement, percent
from core.table.column import Role
from core.tree.conditions import describe
from core.tree.rules import WORDINGS_KEPT, Rule, RuleList
from core.tree.tree import Tree

FALLBACK_TITLE = "When a value is blank or new"
FALLBACK_HELP = (
    "A row whose value has no branch stops at that question and takes the prediction there. "
    "With these rules, exactly one rule applies to any row."
)

_PICTURES = {code: 0x2400 + code for code in range(0x20)} | {
    **dict.fromkeys([0x0A, 0x85, 0x2028, 0x2029], ord("↵")),
    **dict.fromkeys([0x7F, 0xFFFE, 0xFFFF], 0xFFFD),
}


def one_line(text: str) -> str:
    """The text with visible signs for line breaks and control characters."""
    return text if text.isprintable() else text.translate(_PICTURES)


def title(model: Model) -> str:
    return f"Rules that predict {one_line(model.tree.schema.target.name)}"


def measure(model: Model) -> str:
    return "typical error (RMSE)" if model.tree.schema.is_regression else "accuracy"


def scores(model: Model) -> list[tuple[str, str]]:
    """Each value of `measure`, and the words that say which it is."""
    regression = model.tree.schema.is_regression
    guess = "the mean" if regression else "the commonest class"
    values = {
        "expected on new rows": model.expected_score,
        "on the training rows": model.training_score,
        f"when always guessing {guess}": model.baseline,
    }
    return [
        (measurement(value) if regression else percent(value, 1), which)
        for which, value in values.items()
        if value is not None
    ]


def columns_with_role(model: Model, role: Role) -> list[str]:
    return [
        f"{column.name} ({column.role_reason})" if column.role_reason else column.name
        for column in (model.table.columns if model.table else ())
        if column.role is role
    ]


def facts(model: Model) -> list[str]:
    """What a reader should know before the rules, a sentence each."""
    tree, estimate = model.tree, model.estimate
    sentences = [
        f"{counted(tree.leaf_count, 'rule')}, learnt from {counted(tree.rows[0], 'row')}.",
        one_line(f"{model.description}."),
        f"The {measure(model)} is {listed([' '.join(score) for score in scores(model)])}.",
    ]
    if estimate and estimate.scope != NEW_ROWS:
        sentences.append(f"It was measured {one_line(estimate.scope)}.")
    if estimate and not estimate.beats_guessing:
        sentences.append(f"{estimate.verdict}.")
    return sentences + notes(tree)


def notes(tree: Tree) -> list[str]:
    """The training filter, the weights, and the derived and ordered columns of the rules."""
    return list(map(one_line, data_notes(tree.schema, tree.asked)))


def list_facts(model: Model, options: ExportOptions) -> list[str]:
    """`facts`, and how a list of the rules is ranked and filtered."""
    sentences, focus = facts(model), model.tree.focus
    if model.estimate and (ranking := model.estimate.ranking) and ranking.beats_guessing:
        sentences.append(f"{ranking.headline} on held-out rows (AUC {ranking.auc:.2f}).")
    if focus:
        overall = percent(model.tree.rates[0], 1)
        sentences.append(
            f"The rules are ranked by their rate of “{focus.label}”, {overall} overall."
        )
    if options.only:
        sentences.append(f"Only some of the rules are listed: {options.only.title}.")
    return list(map(one_line, sentences))


class Statistic(NamedTuple):
    field: str  # of a `Rule`
    name: str
    meaning: str
    written: Callable[[float], str] = partial(percent, decimals=1)
    of_fallbacks: bool = False  # which have no training rows to count


def prediction_statistics(model: Model) -> list[Statistic]:
    rows = "The training rows that the rule applies to. With none, it follows the question above."
    sizes = [
        Statistic("rows", "Rows", rows, amount),
        Statistic(
            "coverage", "Coverage", "The share of all training rows that the rule applies to."
        ),
    ]
    if model.tree.schema.is_regression:
        spread = "The standard deviation of the rule's rows around its mean."
        return [*sizes, Statistic("spread", "Spread", spread, measurement, True)]
    confidence = "The share of the rule's rows that have the predicted class."
    lift = "How many times commoner that class is under the rule than in the whole table."
    return [
        *sizes,
        Statistic("confidence", "Confidence", confidence, of_fallbacks=True),
        Statistic("lift", "Lift", lift, "{:.2f}".format, True),
    ]


def focus_statistics(model: Model) -> list[Statistic]:
    if model.tree.focus is None:
        return []
    focus, so_far = f"“{one_line(model.tree.focus.label)}”", "in this rule and all ranked above it"
    lift = "The rate, as a multiple of the whole table's."
    return [
        Statistic("focus_rows", f"Rows of {focus}", f"The rule's rows that are {focus}.", amount),
        Statistic(
            "rate", "Rate", f"The share of the rule's rows that are {focus}.", of_fallbacks=True
        ),
        Statistic("focus_lift", "Lift", lift, "{:.2f}".format, True),
        Statistic("cumulative_coverage", "Cumulative coverage", f"The share of all rows {so_far}."),
        Statistic(
            "cumulative_capture", "Cumulative capture", f"The share of all {focus} {so_far}."
        ),
    ]


def statistics(model: Model) -> list[Statistic]:
    """Those that a list shows: with a focus, its own in place of the predicted class's."""
    usual = prediction_statistics(model)
    return usual[:2] + focus_statistics(model) if model.tree.focus else usual


def of_fallbacks(statistics: list[Statistic]) -> list[Statistic]:
    return [each for each in statistics if each.of_fallbacks]


def figures(rule: Rule, statistics: list[Statistic]) -> list[str]:
    return [each.written(getattr(rule, each.field)) for each in statistics]


def worded_rules(
    model: Model, options: ExportOptions, progress: Progress, escape: Callable[[str], str]
) -> Iterator[tuple[Rule, list[str]]]:
    """Each rule with its conditions in words, ranked by the focus if there is one; leaves first."""
    if only := options.only:
        rules, order = only.rules, only.rules.ranked[np.isin(only.rules.ranked, only.indices)]
    else:
        rules = RuleList(model.tree, options.merge_siblings, progress=portion(progress, 0, 0.05))
        order = rules.ranked
    worded = lru_cache(WORDINGS_KEPT)(lambda condition: escape(describe(condition)))
    for rule in rules.each(portion(progress, 0.05, 1), order):
        yield rule, list(map(worded, rule.conditions))
