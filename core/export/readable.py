"""The wording that the exports for people to read have in common."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from core.export.options import ExportOptions
from core.model.estimate import NO_BETTER
from core.model.model import Model
from core.model.splitting import NEW_ROWS
from core.support.progress import Progress, portion
from core.support.wording import counted, listed, measurement, percent
from core.table.column import Role
from core.tree.conditions import describe
from core.tree.rules import WORDINGS_KEPT, Rule, RuleList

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


def ignored_columns(model: Model) -> list[str]:
    return columns_with_role(model, Role.IGNORED)


def facts(model: Model) -> list[str]:
    """What a reader should know before the rules, a sentence each."""
    tree, estimate = model.tree, model.estimate
    sentences = [
        f"{counted(tree.leaf_count, 'rule')}, learnt from {counted(int(tree.rows[0]), 'row')}.",
        f"{model.description}.",
        f"The {measure(model)} is {listed([' '.join(score) for score in scores(model)])}.",
    ]
    if estimate and estimate.scope != NEW_ROWS:
        sentences.append(f"It was measured {one_line(estimate.scope)}.")
    if estimate and not estimate.beats_guessing:
        sentences.append(f"{NO_BETTER}.")
    return sentences


def glossary(model: Model) -> list[tuple[str, str]]:
    """The statistics of a rule, as (name, meaning)."""
    rows = [
        (
            "Rows",
            "The training rows that the rule applies to. With none, it follows the question above.",
        ),
        ("Coverage", "The share of all training rows that the rule applies to."),
    ]
    if model.tree.schema.is_regression:
        return [*rows, ("Spread", "The standard deviation of the rule's rows around its mean.")]
    weighted = ", counted at their class weights" if model.tree.class_weights else ""
    return [
        *rows,
        ("Confidence", f"The share of the rule's rows that have the predicted class{weighted}."),
        ("Lift", "How many times commoner that class is under the rule than in the whole table."),
    ]


def figures(rule: Rule) -> list[str]:
    """A rule's statistics in the order of `glossary`."""
    rows = [f"{rule.rows:,}", percent(rule.coverage, 1)]
    if rule.confidence != rule.confidence:
        return [*rows, measurement(rule.spread)]
    return [*rows, percent(rule.confidence, 1), f"{rule.lift:.2f}"]


def worded_rules(
    model: Model, options: ExportOptions, progress: Progress, escape: Callable[[str], str]
) -> Iterator[tuple[Rule, list[str]]]:
    """Each rule with its conditions in words, leaves first."""
    rules = RuleList(model.tree, options.merge_siblings, progress=portion(progress, 0, 0.05))
    worded = lru_cache(WORDINGS_KEPT)(lambda condition: escape(describe(condition)))
    for rule in rules.each(portion(progress, 0.05, 1)):
        yield rule, list(map(worded, rule.conditions))
