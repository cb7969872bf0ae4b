"""The branches that pruning cut, drawn faintly below the leaves that took their place."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from core.support.wording import counted
from core.tree.conditions import describe
from core.tree.tree import Stop, Tree
from gui.canvas import captions
from gui.canvas.card import Card, CardStyle, Line, TextRole
from gui.canvas.text_metrics import Face, one_line, shortened, text_width

_MOST_IN_FULL = 50  # nodes before pruning; of a larger tree, only each leaf's first split is drawn
_MOST_LEAVES = 60  # that have ghosts, so that a huge tree draws as fast as without
_MOST_BRANCHES = 4
_FACES, _LEADING = (Face(12), Face(13, True)), 16
_PADDING, _WIDEST = 9, 170


class Ghost(NamedTuple):
    leaf: int  # of the tree on show: the one that it was cut from
    level: int  # 1 just below that leaf
    words: tuple[str, ...]  # the branch, and what lay at its end
    is_question: bool = False

    @property
    def size(self) -> tuple[int, int]:
        width = min(max(map(text_width, self.words, _FACES)) + 2 * _PADDING, _WIDEST)
        return 2 * round(width / 2), _LEADING * len(self.words) + 8

    def card(self, width: float) -> Card:
        lines = (
            Line(shortened(text, face, width - _PADDING), face, TextRole.MUTED, _LEADING * row + 16)
            for row, (text, face) in enumerate(zip(self.words, _FACES, strict=False))
        )
        return Card(CardStyle.GHOST, False, tuple(lines), (0, 0, 0, 0), ())

    @property
    def description(self) -> str:
        return "\n".join([*self.words, "", "Cut by pruning. Click to see why."])


class Ghosts:
    """Ghosts by key, and the keys below each leaf or ghost. Keys follow the tree's node ids."""

    def __init__(self, tree: Tree, unpruned: Tree | None, shown: Iterable[int]) -> None:
        self.by_key: dict[int, Ghost] = {}
        self.below: dict[int, list[int]] = {}
        self._tree = tree
        if unpruned is None:
            return
        leaves = np.fromiter(shown, np.int64)
        leaves = leaves[tree.stop[leaves] == Stop.PRUNED]
        leaves = leaves[np.argsort(-tree.rows[leaves], kind="stable")[:_MOST_LEAVES]]
        for leaf in leaves.tolist():
            self._add_below(leaf, unpruned)

    def _add_below(self, leaf: int, unpruned: Tree) -> None:
        in_full = unpruned.node_count <= _MOST_IN_FULL
        waiting = [(leaf, unpruned.counterpart(self._tree, leaf), 1)]
        for parent, node, level in waiting:
            children = unpruned.children(node)
            kept = list(children)
            if len(children) > _MOST_BRANCHES:
                sizes = unpruned.rows[children.start : children.stop]
                largest = np.argsort(-sizes, kind="stable")[: _MOST_BRANCHES - 1]
                kept = sorted((children.start + largest).tolist())
            for child in kept:
                words = _words(unpruned, child, in_full)
                key = self._add(parent, Ghost(leaf, level, words, not unpruned.is_leaf(child)))
                if in_full:
                    waiting.append((key, child, level + 1))
            if rest := len(children) - len(kept):
                self._add(parent, Ghost(leaf, level, (captions.more_branches(rest),)))

    def _add(self, parent: int, ghost: Ghost) -> int:
        key = self._tree.node_count + len(self.by_key)
        self.by_key[key] = ghost
        self.below.setdefault(parent, []).append(key)
        return key


def _words(tree: Tree, node: int, in_full: bool) -> tuple[str, str]:
    condition = tree.condition(node)
    assert condition is not None
    if (question := tree.question(node)) is None:
        end = tree.outcome(node)
    elif in_full:
        end = captions.asking(question.name)
    else:
        end = f"+{counted(tree.subtree_size.item(node) - 1, 'node')}"
    return one_line(describe(condition)), one_line(end)
