"""How one tree is grown, once the method has settled every choice."""

from dataclasses import dataclass

from core.tree.kinds import Branching, Criterion


@dataclass(frozen=True)
class Recipe:
    """The defaults are Textbook ID3."""

    criterion: Criterion = Criterion.GAIN
    branching: Branching = Branching.PER_VALUE
    charge: bool = False
    blanks_apart: bool = False  # whether "blank or not" competes with a number's thresholds
    class_weights: tuple[float, ...] | None = None  # by class index
    max_depth: int | None = None
    min_leaf_rows: int = 1
    min_gain: float = 0.0
    negligible_share: float = 0.0  # a node with this share of the root's loss stays a leaf
    whole_thresholds: bool = False  # between two whole numbers, “≤ 3” in place of “≤ 3.5”


TEXTBOOK = Recipe()
