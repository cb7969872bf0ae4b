"""A tree beside some rows that it never saw."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.id3.losses import held_out_errors, held_out_losses
from core.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class Trial:
    tree: Tree
    ends: np.ndarray  # the node where each row ends
    truth: np.ndarray
    weights: np.ndarray
    clusterings: tuple[np.ndarray, ...] = ()  # of the rows, if they are not independent

    @cached_property
    def stakes(self) -> np.ndarray:
        """What a mistake on each row counts for: its weight times that of its class."""
        if self.tree.class_weights is None:
            return self.weights
        return self.weights * np.array(self.tree.class_weights)[self.truth]

    @cached_property
    def errors(self) -> tuple[np.ndarray, np.ndarray]:
        """Each node's errors (or squared error) on the rows that pass it, and that end there."""
        return held_out_errors(self.tree, self.ends, self.truth, self.stakes)

    @cached_property
    def losses(self) -> tuple[np.ndarray, np.ndarray]:
        """The same for the Brier score."""
        return held_out_losses(self.tree, self.ends, self.truth, self.weights)

    def divided_by(self, weight: float) -> Trial:
        """The trial with all weights divided by this one."""
        return replace(self, tree=self.tree.divided_by(weight), weights=self.weights / weight)
