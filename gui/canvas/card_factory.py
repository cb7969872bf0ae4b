"""Measures and typesets a card for each node of a tree's graph, when it is first needed."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from core.tree.conditions import OneOf
from core.tree.tree import Stop, Tree
from gui.canvas import captions
from gui.canvas.card import BarSegment, Card, CardStyle, Detail, Line, TextRole
from gui.canvas.text_metrics import Face, one_line, shortened, text_width
from gui.canvas.tree_colours import RAMP_STEPS

if TYPE_CHECKING:
    import networkx as nx


_ANSWER, _TITLE, _FIGURES, _NOTE = Face(12), Face(15, True), Face(11), Face(11, True)
_NARROWEST, _WIDEST = 116, 224
_TALL, _SHORT = 88, 74  # with and without a note
_PADDING = 13  # that a card is sized for
_LEAST_PADDING = 8  # that its text may come down to before it is shortened
_THINNEST_SEGMENT = 0.75  # rarer classes are left to the bar's grey track
_OUTLYING_SHARE = 0.02  # of the rows, at each end of the ramp
_MOST_REMEMBERED = 5000
_ALL_DIGITS_ALIKE = str.maketrans("123456789", "000000000")


class CardFactory:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.is_question = tree.column >= 0
        noted = self.is_question | tree.by_hand | (tree.stop == Stop.PENDING)
        self.heights = np.where(noted, _TALL, _SHORT)
        # Each node's colour: its class, or its step on the ramp from lowest to highest mean.
        self.tones = tree.prediction
        if tree.schema.is_regression:
            self.lowest, self.highest = _usual_range(tree)
            places = (tree.prediction - self.lowest) / (self.highest - self.lowest or 1)
            self._places = places.clip(0, 1)
            self.tones = np.rint(self._places * (RAMP_STEPS - 1)).astype(np.intp)
        # Not the graph itself, which for a huge tree would slow every garbage collection.
        self._words: dict[int, tuple[str, str, str, str, str]] = {}
        self._widths: dict[int, int] = {}
        self._cards: dict[tuple[int, float, Detail], Card] = {}

    def add(self, graph: nx.DiGraph[int], node: int) -> int:
        """Word a node's card from the graph, and return the width that it needs."""
        if node not in self._widths:
            data = graph.nodes[node]
            answer, title = self._answer(graph, node), one_line(captions.title(data))
            figures, is_leaf = captions.figures(data), data["question"] is None
            note = captions.leaf_note(self.tree, node) if is_leaf else captions.gain(data)
            self._words[node] = answer, title, figures, captions.rows(data), note
            wanted = 2 * _PADDING + max(
                _rough_width(answer, _ANSWER),
                _rough_width(title, _TITLE),
                _rough_width(figures, _FIGURES),
            )
            self._widths[node] = 2 * math.ceil(min(max(wanted, _NARROWEST), _WIDEST) / 2)
        return self._widths[node]

    def card(self, node: int, width: float, detail: Detail) -> Card:
        """The card of a node that was added."""
        key = node, width, detail
        if (card := self._cards.get(key)) is None:
            if len(self._cards) > _MOST_REMEMBERED:
                self._cards.clear()
            card = self._cards[key] = self._typeset(node, width, detail)
        return card

    def description(self, node: int) -> str:
        return captions.description(self.tree, node)

    def _answer(self, graph: nx.DiGraph[int], node: int) -> str:
        """The branch into the node. A group that is too long ends in a count of the rest."""
        if node == 0:
            return "all rows"
        text = one_line(graph[self.tree.parent.item(node)][node]["answer"])
        room = _WIDEST - 2 * _PADDING
        if text_width(text, _ANSWER) <= room:
            return text
        if isinstance(condition := self.tree.condition(node), OneOf):
            labels, total = condition.labels, len(condition.codes) + condition.blank
            for count in range(1, total):
                start, rest = one_line(", ".join(labels[:count])), f" +{total - count:,} more"
                if count > 1 and text_width(start + rest, _ANSWER) > room:
                    break
                text = shortened(start, _ANSWER, room - text_width(rest, _ANSWER)) + rest
        return text

    def _typeset(self, node: int, width: float, detail: Detail) -> Card:
        tree, height = self.tree, self.heights.item(node)
        style, (answer, title, figures, rows, note) = captions.style(tree, node), self._words[node]
        role = TextRole.MUTED if style in (CardStyle.EMPTY, CardStyle.PENDING) else TextRole.STRONG
        if detail is Detail.FULL:
            bar = _PADDING + 2, 44, width - 2 * _PADDING - 4, 6
            lines = [
                _line(answer, _ANSWER, TextRole.ANSWER, width, 18),
                _line(title, _TITLE, role, width, 37),
                _line(figures, _FIGURES, TextRole.MUTED, width, 64),
            ]
            if note:
                lines.append(_line(note, _NOTE, TextRole.ACCENT, width, 78))
        elif detail is Detail.BRIEF:
            spare = (height - _SHORT) / 4
            face, tone = (_NOTE, TextRole.ACCENT) if note else (_FIGURES, TextRole.MUTED)
            bar = _PADDING + 2, 45 + 2 * spare, width - 2 * _PADDING - 4, 6
            lines = [
                _line(answer, _ANSWER, TextRole.ANSWER, width, 18 + spare, largest=15),
                _line(title, _TITLE, role, width, 38 + 2 * spare, largest=19),
                _line(note or rows, face, tone, width, 67 + 3 * spare, largest=14),
            ]
        else:
            bar = _PADDING + 2, height / 2 + 11, width - 2 * _PADDING - 4, 11
            lines = [_line(title, _TITLE, role, width, height / 2 - 1, largest=24)]
        segments = self._segments(node, bar[0], bar[2]) if tree.rows[node] else ()
        return Card(style, bool(tree.by_hand[node]), tuple(lines), bar, segments)

    def _segments(self, node: int, left: float, width: float) -> tuple[BarSegment, ...]:
        if self.tree.schema.is_regression:
            length = 4 + (width - 4) * float(self._places[node])
            return (BarSegment(self.tones.item(node), left, length),)
        lengths = self.tree.counts[node] * (width / self.tree.rows[node])
        segments = []
        for tone in np.flatnonzero(lengths).tolist():
            if (length := lengths.item(tone)) >= _THINNEST_SEGMENT:
                segments.append(BarSegment(tone, left, length))
                left += length
        return tuple(segments)


def _usual_range(tree: Tree) -> tuple[float, float]:
    """Of the leaves' means, without the few far ones that would leave all others one colour."""
    leaves = tree.column < 0
    means, shares = tree.prediction[leaves], [_OUTLYING_SHARE, 1 - _OUTLYING_SHARE]
    low, high = np.quantile(means, shares, weights=tree.rows[leaves], method="inverted_cdf")
    return (float(low), float(high)) if low < high else (float(means.min()), float(means.max()))


def _rough_width(text: str, face: Face) -> float:
    """Texts that differ only in their digits are measured once."""
    return text_width(text.translate(_ALL_DIGITS_ALIKE), face)


def _line(
    text: str, face: Face, role: TextRole, width: float, baseline: float, largest: int = 0
) -> Line:
    """Shortened to a card's width, or enlarged up to `largest` pixels where there is room."""
    room = width - 2 * _LEAST_PADDING
    if largest:
        fitting = int(face.pixels * room / max(text_width(text, face), 1))
        face = Face(max(face.pixels, min(fitting, largest)), face.bold)
    return Line(shortened(text, face, room), face, role, baseline)
