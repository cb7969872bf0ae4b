"""Which nodes of a tree are shown, and which are folded away."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from core.tree.tree import Tree

SMALL_SUBTREE = 15  # nodes: one this small unfolds all at once
MOST_BRANCHES = 50  # unfolded in one go; a wider split shows its largest branches first
_FEWEST_BRANCHES = 3  # worth showing of a split that is too wide for the window
_MOST_MISFITS = 8  # after this many nodes that do not fit, the window is taken to be full


@dataclass(frozen=True, eq=False)
class Folding:
    """The part of a tree that is shown. Each change returns a new one."""

    tree: Tree
    shown: np.ndarray  # by node: whether it shows when its parent does; so a fold keeps its inside
    root: int = 0  # of the isolated subtree, if there is one

    @classmethod
    def whole(cls, tree: Tree, root: int = 0) -> Folding:
        return cls(tree, np.ones(tree.node_count, bool), root)

    @classmethod
    def to_depth(cls, tree: Tree, levels: int, root: int = 0) -> Folding:
        """`levels` questions deep below `root`."""
        return cls(tree, tree.depth <= int(tree.depth[root]) + levels, root)

    @property
    def at_most_shown(self) -> int:
        """A bound on the number of shown nodes, which needs no walk."""
        return int(np.count_nonzero(self.shown))

    def shown_children(self, node: int) -> list[int]:
        return [child for child in self.tree.children(node) if self.shown[child]]

    def is_folded(self, node: int) -> bool:
        """Whether any of the node's children is hidden."""
        children = self.tree.children(node)
        return not self.shown[children.start : children.stop].all()

    def fold(self, node: int) -> Folding:
        return self._showing(self.tree.children(node), False)

    def unfold(self, node: int) -> Folding:
        """One more level below the node, or all of a small subtree."""
        if self.tree.subtree_size[node] - 1 <= SMALL_SUBTREE:
            return self.unfold_below(node)
        return self._showing(self._hidden(node, self.tree.rows)[:MOST_BRANCHES])

    def unfold_below(self, node: int) -> Folding:
        shown, parent = self.shown.copy(), self.tree.parent
        # Numbered breadth-first, a subtree is one run of nodes on each level.
        first, last = node, node
        while first <= last:
            shown[first : last + 1] = True
            first, last = np.searchsorted(parent, np.array([first, last + 1], parent.dtype))
            last -= 1
        return replace(self, shown=shown)

    def reveal(self, node: int) -> Folding:
        """With the node shown, among its siblings; `self` if it is already."""
        path = self.tree.path(node)
        holder = self if self.root in path else replace(self, root=0)
        hidden = [step for step in path[path.index(holder.root) + 1 :] if not self.shown[step]]
        if not hidden:
            return holder
        siblings = (self.tree.children(self.tree.parent[step]) for step in hidden)
        return holder._showing(
            hidden + [child for run in siblings if len(run) <= SMALL_SUBTREE for child in run]
        )

    def carried_to(self, tree: Tree) -> Folding:
        """The same folding on a retrained, resized or steered tree. New parts unfold a little."""
        old, shown = self.tree, np.zeros(tree.node_count, bool)
        root = tree.counterpart(old, self.root)
        shown[tree.path(root)] = True
        root_is_left = tree.depth[root] == old.depth[self.root]
        pairs, newly_split = ([(self.root, root)], []) if root_is_left else ([], [root])
        for node, match in pairs:
            children = tree.children(match)
            if not children:
                continue
            if _question_name(old, node) != _question_name(tree, match):
                newly_split.append(match)
                continue
            shown[children.start : children.stop] = not self.is_folded(node)
            for child in self.shown_children(node):
                if (same := tree.matching_child(match, old, child)) is not None:
                    shown[same] = True
                    pairs.append((child, same))
        carried = Folding(tree, shown, root)
        most = carried.at_most_shown + SMALL_SUBTREE
        return carried._unfolded_to_fit(
            newly_split, lambda part: part.at_most_shown <= most, tree.rows
        )

    def _unfolded_to_fit(
        self, tops: Iterable[int], fits: Callable[[Folding], bool], worth: np.ndarray
    ) -> Folding:
        """Unfolded below `tops`, the nodes of most `worth` first, for as far as it fits."""
        folding, tree, misfits = self, self.tree, 0
        waiting = sorted((-worth.item(top), top) for top in tops)
        while waiting and misfits < _MOST_MISFITS:
            _, node = heapq.heappop(waiting)
            hidden = folding._hidden(node, worth)[:MOST_BRANCHES]
            fewest = len(hidden) if len(hidden) <= _FEWEST_BRANCHES + 1 else _FEWEST_BRANCHES
            count = folding._most_that_fit(hidden, fewest, fits)
            if folding is self:  # the first one opens even in a tiny window
                count = max(count, fewest)
            misfits += count == 0
            folding = folding._showing(hidden[:count])
            for child in hidden[:count]:
                if not tree.is_leaf(child):
                    heapq.heappush(waiting, (-worth.item(child), child))
        return folding

    def _most_that_fit(self, nodes: list[int], fewest: int, fits: Callable[[Folding], bool]) -> int:
        """How many of `nodes`, from the first, can be shown: at least `fewest`, or else none."""
        count = 0
        for tried in range(fewest, len(nodes) + 1):
            if not fits(self._showing(nodes[:tried])):
                break
            count = tried
        # The last branch takes the place of the stub that would stand for it.
        return len(nodes) if count == len(nodes) - 2 > 0 and fits(self._showing(nodes)) else count

    def _hidden(self, node: int, worth: np.ndarray) -> list[int]:
        children = self.tree.children(node)
        hidden = children.start + np.flatnonzero(~self.shown[children.start : children.stop])
        return hidden[np.argsort(-worth[hidden], kind="stable")].tolist()

    def _showing(self, nodes: Iterable[int], shown: bool = True) -> Folding:
        changed = self.shown.copy()
        changed[list(nodes)] = shown
        return replace(self, shown=changed)


def top_part(
    tree: Tree, fits: Callable[[Folding], bool], root: int = 0, worth: np.ndarray | None = None
) -> Folding:
    """The part below `root` that holds the most rows, or the most `worth`, and still `fits`."""
    worth = tree.rows if worth is None else worth
    return Folding.to_depth(tree, 0, root)._unfolded_to_fit([root], fits, worth)


def _question_name(tree: Tree, node: int) -> str | None:
    question = tree.question(node)
    return None if question is None else question.name
