"""The sums behind a node's impurity and a candidate's score, line by line as on a blackboard."""

from dataclasses import dataclass

import numpy as np

from core.explanation.formulas import (
    MINUS,
    entropy_terms,
    equation,
    fraction,
    gini_terms,
    quantity,
    score,
)
from core.id3.candidates import Branch, Candidate
from core.model.model import Model
from core.model.settings import Criterion
from core.tree.conditions import branch_label
from core.tree.impurity import TIE, gini

MOST_TERMS = 12  # of a sum that is written out


@dataclass(frozen=True)
class Line:
    formula: str
    help: str
    is_result: bool = False


@dataclass(frozen=True)
class BranchSum:
    label: str
    rows: int
    counts: np.ndarray
    mean: str  # in regression
    term: str  # "5/9 × 0.000"
    formula: str  # the branch's own impurity, worked out


class Arithmetic:
    """The sums at one node, in the impurity that the model's criterion uses."""

    def __init__(self, model: Model, node: int) -> None:
        tree = model.tree
        self.is_regression = tree.schema.is_regression
        self.criterion = Criterion.GAIN if self.is_regression else model.recipe.criterion
        self.rows = int(tree.rows[node])
        self.weighted_rows = float(tree.weighted_rows[node])
        self._weights = np.asarray(tree.class_weights or 1)
        self._amounts = tree.weighted_counts[node]
        self._mean = float(tree.prediction[node])
        self._by_gini = self.criterion is Criterion.GINI
        self.impurity = float(gini(self._amounts) if self._by_gini else tree.impurity[node])
        self.name = "Variance" if self.is_regression else "Gini" if self._by_gini else "Entropy"
        self.unit = " bits" if self.name == "Entropy" else ""

    def number(self, value: float) -> str:
        """An impurity, a gain or a charge."""
        if not self.is_regression:
            return score(value)
        return quantity(value if abs(value) > TIE * self.impurity else 0)  # or rounding noise shows

    def impurity_lines(self, most_terms: int = MOST_TERMS) -> tuple[Line, ...]:
        if self.rows == 0:
            return ()
        if self.is_regression:
            total = quantity(self._mean * self.rows)
            return (
                Line(
                    f"Mean = Σy ÷ n = {total} ÷ {self.rows:,} = {quantity(self._mean)}",
                    "The sum of the target over these rows, divided by their number.",
                ),
                Line(
                    self._own_formula(self._amounts, self.rows, self.impurity, most_terms),
                    "The sum of squared distances from the mean, divided by the number of rows.",
                ),
            )
        about = (
            "The chance that two rows drawn from here are of different classes."
            if self._by_gini
            else "How mixed the classes are: 0 for one class, 1 bit for two in equal shares."
        )
        return (
            Line(self._own_formula(self._amounts, self.rows, self.impurity, most_terms), about),
        )

    def branch_sum(self, branch: Branch, most_terms: int = MOST_TERMS) -> BranchSum:
        amounts = branch.counts * self._weights
        impurity = float(gini(amounts)) if self._by_gini else branch.impurity
        weighted_rows = branch.rows if self.is_regression else amounts.sum()
        return BranchSum(
            branch_label(branch.condition),
            branch.rows,
            branch.counts,
            quantity(branch.mean) if self.is_regression and branch.rows else "",
            f"{fraction(weighted_rows, self.weighted_rows)} × {self.number(impurity)}",
            self._own_formula(amounts, branch.rows, impurity, most_terms) if branch.rows else "",
        )

    def score_lines(self, candidate: Candidate, spelt_out: bool = False) -> tuple[Line, ...]:
        """From the branches to the score. `spelt_out` repeats the branches' terms in the sums."""
        after = candidate.gini if self._by_gini else max(self.impurity - candidate.gain, 0.0)
        gain = self.impurity - after
        short = spelt_out and len(candidate.branches) <= MOST_TERMS
        terms = " + ".join(self.branch_sum(b).term for b in candidate.branches) if short else ""
        by_ratio = self.criterion is Criterion.GAIN_RATIO
        word = "Decrease" if self._by_gini else "Gain"
        lines = [
            Line(
                f"{self.name} after the split = {terms and terms + ' = '}{self.number(after)}",
                f"Each branch's {self._lower_name} times its share of the rows, added up.",
            ),
            Line(
                f"{word} = {self._difference(self.impurity, after)}",
                f"How much asking this question lowers the {self._lower_name}.",
                is_result=not by_ratio,
            ),
        ]
        if candidate.charge > 0:
            lines.append(
                Line(
                    f"Less its charge = {self._difference(gain, candidate.charge)}",
                    "A column with many cuts or values to try gains some by luck alone. "
                    "The charge takes that away before columns are compared.",
                )
            )
        if by_ratio:
            lines += self._ratio_lines(candidate, gain - candidate.charge)
        return tuple(lines)

    def _ratio_lines(self, candidate: Candidate, gain: float) -> list[Line]:
        shown = candidate.branches if len(candidate.branches) <= MOST_TERMS else ()
        sizes = np.array([(branch.counts * self._weights).sum() for branch in shown])
        terms = f"{entropy_terms(sizes)} = " if shown else ""
        information = candidate.split_info
        ratio = gain / information
        return [
            Line(
                f"Split information = {terms}{score(information)}",
                "The entropy of the branch sizes, which is high for many small branches.",
            ),
            Line(
                f"Gain ratio = {equation(score(gain), '÷', score(information), score(ratio))}",
                "The gain for each bit spent on telling the branches apart.",
                is_result=True,
            ),
        ]

    @property
    def _lower_name(self) -> str:
        return "Gini index" if self._by_gini else self.name.lower()

    def _difference(self, left: float, right: float) -> str:
        result = self.number(left - right)
        return equation(self.number(left), MINUS, self.number(right), result) + self.unit

    def _own_formula(self, amounts: np.ndarray, rows: int, impurity: float, most_terms: int) -> str:
        result = f"{self.number(impurity)}{self.unit}"
        if self.is_regression:
            return (
                f"Variance = Σ(y − mean)² ÷ n = {quantity(impurity * rows)} ÷ {rows:,} = {result}"
            )
        if self._by_gini:
            return f"Gini = {gini_terms(amounts, most_terms)} = {result}"
        return f"H = {entropy_terms(amounts, most_terms)} = {result}"
