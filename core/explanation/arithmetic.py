"""The sums behind a node's impurity and a candidate's score, line by line as on a blackboard."""

from dataclasses import dataclass

import numpy as np

from core.explanation.formulas import (
    MINUS,
    Writer,
    digits_needed,
    entropy_terms,
    equation,
    fraction,
    gini_terms,
    quantity,
    read,
    score,
    share_of,
)
from core.id3.candidates import Branch, Candidate
from core.model.model import Model
from core.model.settings import Criterion
from core.tree.conditions import branch_label
from core.tree.impurity import TIE, entropy, gini

MOST_TERMS = 12  # of a sum that is written out


@dataclass(frozen=True)
class Line:
    formula: str
    help: str
    is_result: bool = False


@dataclass(frozen=True)
class BranchSum:
    label: str
    rows: float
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
        self.rows: float = tree.rows.item(node)
        self.weighted_rows = float(tree.weighted_rows[node])
        self._weights = np.asarray(tree.class_weights or 1)
        self._amounts = tree.weighted_counts[node]
        self._mean = float(tree.prediction[node])
        self._by_gini = self.criterion is Criterion.GINI
        self.measure = gini if self._by_gini else entropy
        self.impurity = float(gini(self._amounts) if self._by_gini else tree.impurity[node])
        self.name = "Variance" if self.is_regression else "Gini" if self._by_gini else "Entropy"
        self.gain_name = "Decrease" if self._by_gini else "Gain"
        self.unit = " bits" if self.name == "Entropy" else ""

    def number(self, value: float, more: int = 0) -> str:
        """An impurity, a gain or a charge, with `more` digits than usual."""
        if not self.is_regression:
            return score(value, more=more)
        is_noise = abs(value) <= TIE * self.impurity
        return quantity(0 if is_noise else value, more)

    def gain_text(self, gain: float) -> str:
        """A gain or a charge as it is compared: in regression, as a share of the variance."""
        return share_of(gain / (self.impurity or 1)) if self.is_regression else score(gain)

    def amounts(self, branch: Branch) -> np.ndarray:
        """A branch's rows of each class, at the classes' weights."""
        return branch.counts * self._weights

    def after(self, candidate: Candidate) -> float:
        """The impurity that is left after a split."""
        return candidate.gini if self._by_gini else max(self.impurity - candidate.gain, 0.0)

    def impurity_lines(self, most_terms: int = MOST_TERMS) -> tuple[Line, ...]:
        """The node's impurity. Its entropy is given under any criterion."""
        if self.rows == 0:
            return ()
        if self.is_regression:
            mean = equation(self._mean * self.rows, "÷", self.rows, quantity)
            return (
                Line(
                    f"Mean = Σy ÷ n = {mean}",
                    "The sum of the target over these rows, divided by their number.",
                ),
                Line(
                    self._own_formula(self._amounts, self.rows, self.impurity, most_terms),
                    "The sum of squared distances from the mean, divided by the number of rows.",
                ),
            )
        bits = Line(
            _entropy_formula(self._amounts, most_terms),
            "How mixed the classes are: 0 for one class, 1 bit for two in equal shares.",
        )
        if not self._by_gini:
            return (bits,)
        about = "The chance that two rows drawn from here are of different classes."
        formula = self._own_formula(self._amounts, self.rows, self.impurity, most_terms)
        return Line(formula, about), bits

    def branch_sum(self, branch: Branch, most_terms: int = MOST_TERMS, more: int = 0) -> BranchSum:
        """`more` is the candidate's `term_digits`, where the terms are to be added up."""
        amounts, impurity = self.amounts(branch), self._impurity_of(branch)
        return BranchSum(
            branch_label(branch.condition),
            branch.rows,
            branch.counts,
            quantity(branch.mean) if self.is_regression and branch.rows else "",
            " × ".join(self._factors(branch, more)),
            self._own_formula(amounts, branch.rows, impurity, most_terms) if branch.rows else "",
        )

    def term_digits(self, candidate: Candidate) -> int:
        """The extra digits with which the branches' terms add up to the impurity after them."""
        if len(candidate.branches) > MOST_TERMS:
            return 0
        branches = list(candidate.branches)

        def by_hand(more: int) -> float:
            factors = (self._factors(branch, more) for branch in branches)
            return sum(read(share) * read(impurity) for share, impurity in factors)

        return digits_needed(by_hand, self.after(candidate), self.number)

    def score_lines(self, candidate: Candidate, spelt_out: bool = False) -> tuple[Line, ...]:
        """From the branches to the score. `spelt_out` repeats the branches' terms in the sums."""
        after, terms = self.after(candidate), ""
        gain = self.impurity - after
        if spelt_out and len(candidate.branches) <= MOST_TERMS:
            more = self.term_digits(candidate)
            terms = " + ".join(" × ".join(self._factors(b, more)) for b in candidate.branches)
        by_ratio = self.criterion is Criterion.GAIN_RATIO
        lines = [
            Line(
                f"{self.name} after the split = {terms and terms + ' = '}{self.number(after)}",
                f"Each branch's {self._lower_name} times its share of the rows, added up.",
            ),
            Line(
                f"{self.gain_name} = {self._difference(self.impurity, after)}",
                f"How much asking this question lowers the {self._lower_name}.",
                is_result=not (by_ratio or self.is_regression),
            ),
        ]
        write: Writer = self.number
        if self.is_regression and self.impurity:
            share = equation(gain, "÷", self.impurity, self.number, share_of)
            about = "The gain, as a share of the variance at this node."
            lines.append(Line(f"Explains {share}", about, is_result=True))
            gain, write = gain / self.impurity, share_of
        if candidate.charge > 0:
            charge = candidate.charge / (self.impurity if self.is_regression else 1)
            lines.append(
                Line(
                    f"Less its charge = {equation(gain, MINUS, charge, write)}{self.unit}",
                    "A column with many cuts or values to try gains some by luck alone. "
                    "The charge takes that away before columns are compared.",
                )
            )
        if by_ratio:
            lines += self._ratio_lines(candidate, gain)
        return tuple(lines)

    def _ratio_lines(self, candidate: Candidate, gain: float) -> list[Line]:
        shown = candidate.branches if len(candidate.branches) <= MOST_TERMS else ()
        sizes = np.array([self.amounts(branch).sum() for branch in shown])
        terms = f"{entropy_terms(sizes)} = " if shown else ""
        information, charge = candidate.split_info, candidate.charge
        lines = [
            Line(
                f"Split information = {terms}{score(information)}",
                "The entropy of the branch sizes, which is high for many small branches.",
            ),
            Line(
                f"Gain ratio = {equation(gain, '÷', information, self.number)}",
                "The gain for each bit spent on telling the branches apart.",
                is_result=not charge,
            ),
        ]
        if charge:
            net = equation(gain - charge, "÷", information, self.number)
            about = "The gain ratio after the charge, by which columns are compared."
            lines.append(Line(f"Net ratio = {net}", about, is_result=True))
        return lines

    @property
    def _lower_name(self) -> str:
        return "Gini index" if self._by_gini else self.name.lower()

    def _impurity_of(self, branch: Branch) -> float:
        return float(gini(self.amounts(branch))) if self._by_gini else branch.impurity

    def _factors(self, branch: Branch, more: int) -> tuple[str, str]:
        """A branch's share of the rows, and its impurity."""
        size = branch.rows if self.is_regression else self.amounts(branch).sum()
        impurity = self.number(self._impurity_of(branch), more)
        return fraction(size, self.weighted_rows, more), impurity

    def _difference(self, left: float, right: float) -> str:
        return equation(left, MINUS, right, self.number) + self.unit

    def _own_formula(self, amounts: np.ndarray, rows: float, impurity: float, most: int) -> str:
        if self.is_regression:
            worked = equation(impurity * rows, "÷", rows, quantity, self.number)
            return f"Variance = Σ(y − mean)² ÷ n = {worked}"
        if self._by_gini:
            return f"Gini = {gini_terms(amounts, most)} = {score(impurity)}"
        return _entropy_formula(amounts, most)


def _entropy_formula(amounts: np.ndarray, most_terms: int) -> str:
    return f"H = {entropy_terms(amounts, most_terms)} = {score(float(entropy(amounts)))} bits"
