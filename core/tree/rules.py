"""The tree as if-then rules, of which exactly one applies to any row.

Each leaf is a rule. Each question adds a fallback rule for the values that have no branch there.
Leaves are numbered from 1, left to right. The fallbacks follow: a question has none if every value
that can reach it has a branch.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from core.support.progress import Progress, paced, silent
from core.tree.conditions import Condition, OneOf, describe, narrowed
from core.tree.tree import Tree
from core.tree.values import Kind

ANY_ROW = "any row"
WORDINGS_KEPT = 1 << 13
"""How many conditions a writer should remember: neighbouring rules share most of theirs."""


@dataclass(frozen=True, slots=True)
class Rule:
    number: int
    node: int
    conditions: tuple[Condition, ...]
    outcome: str
    rows: float
    confidence: float  # NaN in regression
    lift: float  # NaN in regression
    is_fallback: bool
    coverage: float
    spread: float  # the standard deviation of its rows; NaN in classification
    numbers: tuple[int, ...]  # of all the rules that were merged into this one
    focus_rows: float  # 0 without a focus, and the rest NaN
    rate: float  # the focus's share of its rows
    focus_lift: float
    cumulative_coverage: float  # the share of all rows in it and the rules ranked above it
    cumulative_capture: float  # and of the focus's rows

    @property
    def label(self) -> str:
        """The rule's number, or "4–6, 9" for a merged rule."""
        runs: list[list[int]] = []
        for number in self.numbers:
            if runs and runs[-1][-1] == number - 1:
                runs[-1][1:] = [number]
            else:
                runs.append([number])
        return ", ".join("–".join(map(str, run)) for run in runs)


def premise(conditions: tuple[Condition, ...], styled: Callable[[str], str] = str) -> str:
    """The "if" part of a rule in words."""
    return " AND ".join(styled(describe(condition)) for condition in conditions) or ANY_ROW


def rule_numbers(tree: Tree) -> np.ndarray:
    """By node id, the number of the rule for the rows that end there."""
    return _numbers(tree, _has_fallback(tree))


def _numbers(tree: Tree, has_fallback: np.ndarray) -> np.ndarray:
    order = tree.preorder()
    rank = np.where(tree.column < 0, 0, np.where(has_fallback, 1, 2)).astype(np.uint8)
    leaves_first = order[np.argsort(rank[order], kind="stable")]
    numbers = np.empty(tree.node_count, np.int64)
    numbers[leaves_first] = np.arange(1, tree.node_count + 1)
    return numbers


def _has_fallback(tree: Tree) -> np.ndarray:
    """By node id: whether it is a question that some value can reach, and find no branch at."""
    shape, count = tree.shape, tree.node_count
    questions = np.flatnonzero(tree.column >= 0)
    # The latest branch on the same column limits what can arrive. 0, the root, stands for none.
    limit, climbing = np.arange(count), questions
    while len(climbing := climbing[limit[climbing] > 0]):
        climbing = climbing[tree.column[tree.parent[limit[climbing]]] != tree.column[climbing]]
        limit[climbing] = tree.parent[limit[climbing]]

    takes_blank = np.bincount(tree.parent[1:], shape.takes_blank[1:], count) > 0
    stops = ~takes_blank & ((limit == 0) | shape.takes_blank[limit])
    is_category = np.array([c.kind is Kind.CATEGORY for c in tree.schema.inputs] + [False])
    asker, width = tree.parent[shape.member_node], shape.member_code.max(initial=0) + 1
    keys = np.stack([limit[asker], shape.member_node]).astype(np.int64) * width + shape.member_code
    covered = np.bincount(asker, np.isin(keys[0], keys[1]), count)
    arriving = np.bincount(shape.member_node, minlength=count)[limit]
    stops |= is_category[tree.column] & ((limit == 0) | (covered < arriving))
    return stops & (tree.column >= 0)


def confidences(tree: Tree) -> np.ndarray:
    """By node id, the observed share of the predicted class. NaN in regression."""
    if tree.schema.is_regression:
        return np.full(tree.node_count, np.nan)
    sources = tree.nearest_with_rows
    return tree.counts[sources, tree.prediction] / tree.rows[sources]


class RuleList:
    """The rules' statistics as arrays, which sort and filter at once, and each rule on demand."""

    def __init__(
        self,
        tree: Tree,
        merge_siblings: bool = False,
        fallbacks: bool = True,
        progress: Progress = silent,
    ) -> None:
        self.tree = tree
        self._order = order = tree.preorder()
        progress(0, "Listing the rules")
        has_fallback = _has_fallback(tree)
        progress(0.6, "Listing the rules")
        self._numbers = _numbers(tree, has_fallback)
        self._place = tree.shape.preorder_rank
        self._paths: dict[int, tuple[Condition, ...]] = {0: ()}
        self._most_paths = WORDINGS_KEPT + 4 * int(tree.depth[-1])

        ends = self._is_unanimous() if merge_siblings else tree.column < 0
        visible = ~ends[tree.parent]
        visible[0] = True
        self._members = order[(ends & visible)[order]]
        self._group = self._sibling_groups() if merge_siblings else np.arange(len(self._members))
        self._by_group = np.argsort(self._group, kind="stable")
        sizes = np.bincount(self._group)
        self._bounds = np.concatenate([[0], np.cumsum(sizes)])
        leads = self._members[self._by_group[self._bounds[:-1]]]
        questions = order[(~ends & has_fallback & fallbacks)[order]]

        self.leaf_count = len(leads)
        self.nodes = np.concatenate([leads, questions])
        self.is_fallback = np.arange(len(self.nodes)) >= self.leaf_count
        self.prediction = tree.prediction[self.nodes]
        self.rows = np.zeros(len(self.nodes), np.result_type(tree.rows, np.int64))
        self.rows[: self.leaf_count] = np.bincount(self._group, tree.rows[self._members])
        self.coverage = self.rows / tree.rows[0]
        self.confidence = self._pooled(confidences(tree))
        if tree.schema.is_regression:
            self.spread = np.sqrt(self._pooled(tree.impurity))
            self.lift = self.confidence
        else:
            self.spread = np.full(len(self.nodes), np.nan)
            self.lift = self.confidence / tree.shares_at(0)[self.prediction]
        self._rank()

    def _rank(self) -> None:
        """Order the rules by the focus's rate. Fallbacks and other rules with no rows come last."""
        self.rate = self._pooled(self.tree.rates)
        self.focus_lift = self.rate / (self.tree.rates[0] or np.nan)
        self.focus_rows = np.zeros_like(self.rows)
        self.ranked = np.arange(len(self))
        self.cumulative_coverage, self.cumulative_capture = np.full((2, len(self)), np.nan)
        if self.tree.focus is not None:
            hits = self.tree.counts[self._members, self.tree.focus.index]
            self.focus_rows[: self.leaf_count] = np.bincount(self._group, hits)
            ranked = np.lexsort((-self.rows, -self.rate, self.rows == 0, self.is_fallback))
            captured = np.cumsum(self.focus_rows[ranked])
            self.cumulative_coverage[ranked] = np.cumsum(self.rows[ranked]) / self.tree.rows[0]
            self.cumulative_capture[ranked] = captured / (captured[-1] or 1)
            self.ranked = ranked

    def __len__(self) -> int:
        return len(self.nodes)

    def __getitem__(self, index: int) -> Rule:
        node = self.nodes.item(index)
        fallback = self.tree.fallback(node) if index >= self.leaf_count else None
        numbers: tuple[int, ...]
        if fallback is None:
            conditions, numbers = self._leaf(index)
        else:
            conditions, numbers = narrowed(self._path(node), fallback), (self._numbers.item(node),)
        return Rule(
            number=numbers[0],
            node=node,
            conditions=conditions,
            outcome=self.tree.outcome(node),
            rows=self.rows.item(index),
            confidence=self.confidence.item(index),
            lift=self.lift.item(index),
            is_fallback=fallback is not None,
            coverage=self.coverage.item(index),
            spread=self.spread.item(index),
            numbers=numbers,
            focus_rows=self.focus_rows.item(index),
            rate=self.rate.item(index),
            focus_lift=self.focus_lift.item(index),
            cumulative_coverage=self.cumulative_coverage.item(index),
            cumulative_capture=self.cumulative_capture.item(index),
        )

    def each(self, progress: Progress = silent, only: np.ndarray | None = None) -> Iterator[Rule]:
        """All the rules in tree order, or those at some indices, such as `ranked`."""
        indices = range(len(self)) if only is None else only.tolist()
        return map(self.__getitem__, paced(indices, len(indices), progress, "Writing the rules"))

    def index_of(self, node: int) -> int | None:
        """The listed rule for the rows that end at `node`."""
        if len(own := np.flatnonzero(self.nodes == node)):
            return int(own[0])
        member = np.searchsorted(self._place[self._members], self._place[node], "right") - 1
        top = int(self._members[member])
        within = 0 <= self._place[node] - self._place[top] < self.tree.subtree_size[top]
        return int(self._group[member]) if within else None

    def _leaf(self, index: int) -> tuple[tuple[Condition, ...], tuple[int, ...]]:
        tree = self.tree
        first, start, end = self.nodes.item(index), *self._bounds.data[index : index + 2]
        if end - start == 1 and tree.is_leaf(first):
            return self._path(first), (self._numbers.item(first),)
        members = self._members[self._by_group[start:end]]
        subtrees = [self._order[self._place[n] :][: tree.subtree_size[n]] for n in members]
        numbers = tuple(np.sort(self._numbers[np.concatenate(subtrees)]).tolist())
        if len(members) == 1:
            return self._path(first), numbers
        branches = [c for n in members if isinstance(c := tree.condition(int(n)), OneOf)]
        codes = tuple(sorted(chain.from_iterable(branch.codes for branch in branches)))
        union = OneOf(branches[0].column, codes, any(branch.blank for branch in branches))
        return narrowed(self._path(int(tree.parent[first])), union), numbers

    def _path(self, node: int) -> tuple[Condition, ...]:
        """`tree.conditions(node)`, reusing the parents' work so that all rules take linear time."""
        if len(self._paths) > self._most_paths:  # bounds the memory that a huge tree takes
            self._paths = {0: ()}
        missing = []
        while node not in self._paths:
            missing.append(node)
            node = self.tree.parent.item(node)
        path = self._paths[node]
        for node in reversed(missing):
            if (branch := self.tree.condition(node)) is not None:
                path = self._paths[node] = narrowed(path, branch)
        return path

    def _is_unanimous(self) -> np.ndarray:
        """By node id: whether everything below it predicts what it does."""
        tree = self.tree
        dissents = tree.prediction != tree.prediction[tree.parent]
        so_far = np.cumsum(dissents[self._order])
        return so_far[self._place + tree.subtree_size - 1] == so_far[self._place]

    def _sibling_groups(self) -> np.ndarray:
        """A group for each member, in order of first sight: siblings that agree share one."""
        tree, members = self.tree, self._members
        parents = tree.parent[members]
        is_category = np.array([c.kind is Kind.CATEGORY for c in tree.schema.inputs] + [False])
        families = np.where(is_category[tree.column[parents]], parents, -members - 1)
        outcomes = np.unique(tree.prediction[members], return_inverse=True)[1]
        keys = families.astype(np.int64) * len(members) + outcomes
        _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
        return np.argsort(np.argsort(firsts))[groups]

    def _pooled(self, by_node: np.ndarray) -> np.ndarray:
        """A statistic of each rule's node, or its mean over the rows of merged siblings."""
        pooled = by_node[self.nodes].astype(float)
        sums = np.bincount(self._group, by_node[self._members] * self.tree.rows[self._members])
        merged = np.flatnonzero((np.diff(self._bounds) > 1) & (self.rows[: self.leaf_count] > 0))
        pooled[merged] = sums[merged] / self.rows[merged]
        return pooled
