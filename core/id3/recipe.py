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
    min_leaf_rows: int = 1  # 1 is no limit, however little a row weighs
    min_gain: float = 0.0
    negligible_share: float = 0.0  # a node with this share of the root's loss stays a leaf
    whole_thresholds: bool = False  # between two whole numbers, “≤ 3” in place of “≤ 3.5”
    observation_weight: float = 1.0  # what the charge and `min_leaf_rows` count as one row
    tie_order: tuple[int, ...] = ()  # the inputs that win ties, before the leftmost
    follows_c45: bool = False  # in its choice of column and threshold: see `core.id3.choice`


TEXTBOOK = Recipe()
