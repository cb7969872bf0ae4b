"""What the user chooses about training."""

from dataclasses import dataclass, fields, replace
from enum import StrEnum
from typing import Self

from core.tree.kinds import Branching, Criterion


class Method(StrEnum):
    AUTO = "auto"
    ID3 = "id3"
    C45 = "c4.5"
    CART = "cart"
    CUSTOM = "custom"


class Pruning(StrEnum):
    NONE = "none"
    ERRORS = "errors"  # cost-complexity, with errors as the loss
    ENTROPY = "entropy"  # cost-complexity, with entropy as the loss
    GINI = "gini"  # cost-complexity, with the Gini index as the loss
    REDUCED_ERROR = "reduced-error"
    PESSIMISTIC = "pessimistic"  # C4.5's: by an upper confidence limit of the training errors
    EARLY = "early"  # pre-pruning: a split is made only if it helps on held-out rows


class Weighting(StrEnum):
    NONE = "none"
    BALANCED = "balanced"
    BY_HAND = "by-hand"


class Task(StrEnum):
    """Whether a number target is a set of classes or a quantity."""

    AUTO = "auto"
    CLASSES = "classes"
    NUMBER = "number"


class Validation(StrEnum):
    """Where the rows that estimate accuracy come from."""

    AUTO = "auto"  # folds, or a hold-out share once the table is large
    FOLDS = "folds"
    HOLD_OUT = "hold-out"
    SET_ASIDE = "set-aside"  # a hold-out share that the tree on show does not learn from either
    TEST_FILE = "test-file"
    NONE = "none"


METHOD_TITLES = {
    Method.AUTO: "Automatic",
    Method.ID3: "Textbook ID3",
    Method.C45: "C4.5",
    Method.CART: "CART",
    Method.CUSTOM: "Custom",
}
METHOD_HELP = {
    Method.AUTO: "Textbook ID3 under 50 rows. On more, a small tree pruned to hold on new rows.",
    Method.ID3: "The tree in the book: one branch per value, unpruned, at any size.",
    Method.C45: "Gain ratio, one branch per value, and pessimistic pruning.",
    Method.CART: "Gini index or squared error, two branches, and cost-complexity pruning.",
    Method.CUSTOM: "Growth, pruning and class weights are as you set them.",
}
CRITERION_TITLES = {
    Criterion.GAIN: "Information gain",
    Criterion.GAIN_RATIO: "Gain ratio",
    Criterion.GINI: "Gini index",
}
BRANCHING_TITLES = {
    Branching.PER_VALUE: "One branch per value",
    Branching.GROUPED: "Similar values grouped",
    Branching.TWO_WAY: "Two branches",
}


NO_FOCUS = ""  # no class is called that, since a blank is no class
FOCUS_FIELDS = ("focus", "miss_cost", "false_alarm_cost", "act_share")
AUTOMATIC_READS = ("max_depth", "min_leaf_rows", "weighting", "class_weights")


@dataclass(frozen=True)
class Requirement:
    """What a training row must hold in one column: one of some values, or one within limits.

    It names the column and its labels as text, so it outlives edits that renumber them.
    `core.model.training_filter` applies it to a table.
    """

    column: str
    labels: tuple[str, ...] | None = None  # as cells spell them; None: any value within the limits
    excludes: bool = False  # any value but the labels
    above: float | None = None  # of a number, or of a date in seconds since 1970
    at_most: float | None = None
    at_least: float | None = None
    below: float | None = None
    blank: bool = False  # whether a blank cell meets it too


@dataclass(frozen=True)
class Settings:
    method: Method = Method.AUTO
    criterion: Criterion = Criterion.GAIN
    task: Task = Task.AUTO
    validation: Validation = Validation.AUTO
    folds: int = 5
    hold_out: float = 0.2
    seed: int = 0
    where: tuple[Requirement, ...] = ()  # only rows that meet them all are learnt from or tested
    tie_order: tuple[str, ...] = ()  # columns that win a tie, the strongest claim first

    # These change what a tree predicts, and never how it grows.
    focus: str | None = None  # a class, or NO_FOCUS; None: the clear minority of two classes
    miss_cost: float | None = None  # of a row of the focus that is not predicted as such
    false_alarm_cost: float | None = None  # where only one of the two is set, the other is 1
    act_share: float | None = None  # or else, the share of the rows to predict as the focus

    # The rest are for the Custom method, and some for others too: see METHOD_READS.
    branching: Branching = Branching.PER_VALUE
    charge: bool = False  # charge a column's gain for the cuts or values tried
    max_depth: int | None = None
    min_leaf_rows: int = 1
    min_gain: float = 0.0
    pruning: Pruning = Pruning.NONE
    alpha: float | None = None  # the cost of a leaf, in rows of loss; None: by cross-validation
    confidence: float = 0.25  # of pessimistic pruning: the lower, the smaller the tree
    pruning_share: float = 1 / 3  # of the rows, held out for reduced-error or early pruning
    pruning_rows: tuple[int, ...] = ()  # or exactly these table rows (from 0), as books do
    prune_on_ties: bool = False  # also prune where the held-out rows fare no worse
    weighting: Weighting = Weighting.NONE
    class_weights: tuple[tuple[str, float], ...] = ()  # (label, weight); others weigh 1

    def with_focus_of(self, other: Self) -> Self:
        return replace(self, **{name: getattr(other, name) for name in FOCUS_FIELDS})

    def with_column_renamed(self, old: str, new: str) -> Self:
        """The same settings for a table in which a column has a new name."""
        where = (replace(each, column=new) if each.column == old else each for each in self.where)
        tie_order = (new if name == old else name for name in self.tie_order)
        return replace(self, where=tuple(where), tie_order=tuple(tie_order))


_NAMES = [field.name for field in fields(Settings)]
CUSTOM_FIELDS = frozenset(_NAMES[_NAMES.index("branching") :])
METHOD_READS = {
    Method.AUTO: frozenset(AUTOMATIC_READS),
    Method.ID3: frozenset(),
    Method.C45: frozenset((*AUTOMATIC_READS, "confidence")),
    Method.CART: frozenset((*AUTOMATIC_READS, "alpha")),
    Method.CUSTOM: CUSTOM_FIELDS,
}
"""Which of the CUSTOM_FIELDS each method obeys."""
