"""Measures and typesets a card for each node of a tree's graph, when it is first needed."""

from __future__ import annotations

import math
import re
from collections.abc import Collection
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from core.export.options import Figure
from core.tree.conditions import OneOf
from core.tree.kinds import Criterion
from core.tree.tree import Tree
from gui.canvas import captions
from gui.canvas.card import BarSegment, Card, CardStyle, Detail, Label, Line, Look, TextRole
from gui.canvas.text_metrics import NO_BREAK, Face, one_line, shortened, text_width, wrapped
from gui.canvas.tree_colours import RAMP_STEPS

if TYPE_CHECKING:
    import networkx as nx


_ANSWER, _TITLE, _FIGURES, _NOTE = Face(12), Face(15, True), Face(11), Face(11, True)
_QUESTION = Face(12, True)
_NARROWEST, _NARROWEST_TIGHT, WIDEST = 116, 76, 224
_SHORT = 74  # the height of a card with no note
_LEADING = {_ANSWER: 14, _TITLE: 19, _FIGURES: 14, _NOTE: 14, _QUESTION: 16}
_PADDING = 13  # that a card is sized for
_LEAST_PADDING = 8  # that its text may come down to before it is shortened
_ROOM, _SUMMARY_ROOM = WIDEST - 2 * _PADDING, 152  # for a line of text
_THINNEST_SEGMENT = 0.75  # rarer classes are left to the bar's grey track
_OUTLYING_SHARE = 0.02  # of the rows, at each end of the ramp
_MOST_WRITTEN_OUT = 3  # values of a group that wrap on an uncut card, and need no key
_MOST_REMEMBERED = 5000
_ALL_DIGITS_ALIKE = str.maketrans("123456789", "000000000")


class CardOptions(NamedTuple):
    figures: Collection[Figure] | None = None  # None for the usual ones
    uncut: bool = False  # for images, which have no tooltips: long text wraps, and groups get a key
    look: Look = Look.FULL
    criterion: Criterion = Criterion.GAIN  # whose impurity and score the figures give
    unpruned: Tree | None = None  # whose cut branches are drawn as ghosts


_ON_SCREEN = CardOptions()


class CardFactory:
    def __init__(self, tree: Tree, options: CardOptions = _ON_SCREEN) -> None:
        self.tree, self.options, self.look, self._uncut = tree, options, options.look, options.uncut
        self._room = _SUMMARY_ROOM if self.look is Look.SUMMARY else _ROOM
        usual = captions.usual_figures(tree, self.look)
        chosen = usual if options.figures is None else options.figures
        self._has_bar = self.look is Look.FULL or (self.look is Look.SLIM and not tree.focus)
        self.is_tight = self.look in (Look.SLIM, Look.TEXTBOOK)  # with no room for larger letters
        self._figures = [each for each in Figure if each in chosen]
        self.is_question = tree.column >= 0
        # Each node's colour: its class, or its step on the ramp of means or of the focus's rates.
        self.tones = tree.prediction
        self.has_ramp = tree.schema.is_regression or tree.focus is not None
        if self.has_ramp:
            self.values = tree.rates if tree.focus else tree.prediction
            self.lowest, self.highest = _usual_range(tree)
            places = (self.values - self.lowest) / (self.highest - self.lowest or 1)
            self._places = places.clip(0, 1)
            self.tones = np.rint(self._places * (RAMP_STEPS - 1)).astype(np.intp)
        self.key: dict[OneOf, int] = {}  # the number of each group that an uncut card shortens
        self._needs_name = cache(partial(_needs_name, tree))
        # Not the graph itself, which for a huge tree would slow every garbage collection.
        self._words: dict[int, tuple[str, ...]] = {}
        self._sizes: dict[int, tuple[int, int]] = {}
        self._cards: dict[tuple[int, float, Detail], Card] = {}

    def add(self, graph: nx.DiGraph[int], node: int) -> tuple[int, int]:
        """Word a node's card from the graph, and return the width and the height that it needs."""
        if node not in self._sizes:
            data, tree = graph.nodes[node], self.tree
            criterion = self.options.criterion
            caption = captions.caption(tree, node, data, self._figures, self.look, criterion)
            words = self._answer(graph, node), *caption
            self._words[node] = words if self._uncut else tuple(map(one_line, words))
            lines, _, height = self._full_lines(node)
            wanted = 2 * _PADDING + max(_rough_width(line.text, line.face) for line in lines)
            narrowest = _NARROWEST_TIGHT if self.is_tight else _NARROWEST
            self._sizes[node] = 2 * math.ceil(min(max(wanted, narrowest), WIDEST) / 2), height
        return self._sizes[node]

    def label(self, node: int) -> Label:
        """The answer of a node that was added, as it stands on its edge in the textbook style."""
        text = self._words[node][0]
        parts = wrapped(text, _ANSWER, _ROOM) if self._uncut else [shortened(text, _ANSWER, _ROOM)]
        lines = tuple(
            Line(part, _ANSWER, TextRole.STRONG, _LEADING[_ANSWER] * row - 3)
            for row, part in enumerate(parts, 1)
        )
        width = max(text_width(part, _ANSWER) for part in parts)
        return Label(lines, width + 6, _LEADING[_ANSWER] * len(parts))

    def card(self, node: int, width: float, detail: Detail) -> Card:
        """The card of a node that was added."""
        key = node, width, detail
        if (card := self._cards.get(key)) is None:
            if len(self._cards) > _MOST_REMEMBERED:
                self._cards.clear()
            card = self._cards[key] = self._typeset(node, width, detail)
        return card

    def description(self, node: int) -> str:
        return captions.description(self.tree, node, self.options.criterion)

    def _answer(self, graph: nx.DiGraph[int], node: int) -> str:
        """The branch into the node. A group that is too long ends in a count of the rest."""
        if node == 0:
            return "all rows"
        parent = self.tree.parent.item(node)
        named = self.look is Look.SUMMARY or (
            self.look is not Look.TEXTBOOK and self._needs_name(self.tree.column.item(parent))
        )
        text = graph[parent][node]["condition" if named else "answer"]
        if text_width(one_line(text), _ANSWER) <= _ROOM:
            return text
        group = self.tree.condition(node)
        most = _MOST_WRITTEN_OUT if self._uncut else 1
        if not isinstance(group, OneOf) or (total := len(group.codes) + group.blank) <= most:
            return text
        mark = f" [{self.key.setdefault(group, len(self.key) + 1)}]" if self._uncut else ""
        labels, name = group.labels, f"{group.column.name} is " * named
        for count in range(1, total):
            start, rest = name + ", ".join(labels[:count]), f" +{total - count:,} more{mark}"
            if count > 1 and text_width(one_line(start) + rest, _ANSWER) > _ROOM:
                break
            if not self._uncut:
                start = shortened(one_line(start), _ANSWER, _ROOM - text_width(rest, _ANSWER))
            text = start + rest
        return text

    def _full_lines(self, node: int) -> tuple[list[Line], int, int]:
        """The lines in full detail, the top of the bar, and the card's height."""
        answer, title, counts, figures, note, question, _ = self._words[node]
        lines: list[Line] = []
        y = 0 if self.is_tight else 4

        def write(text: str, face: Face, role: TextRole, wraps: bool = False) -> None:
            nonlocal y
            for part in wrapped(text, face, self._room) if self._uncut or wraps else [text]:
                y += _LEADING[face]
                lines.append(Line(part, face, role, y))

        if self.look is not Look.TEXTBOOK:
            write(answer, _ANSWER, TextRole.ANSWER)
        write(title, _TITLE, self._title_role(node))
        if self.is_tight:
            bar, y = y + 5, y + 6 * self._has_bar
        else:
            bar, y = y + 7, y + (13 if self._has_bar else 2)
        if counts:  # a count stays on one line with its class
            write(re.sub(r"(?<=\d) ", NO_BREAK, counts), _ANSWER, TextRole.ANSWER, wraps=True)
        # The muted grey is too faint on a shaded card.
        figures_role = TextRole.ANSWER if self.tree.focus else TextRole.MUTED
        for text, face, role in (
            (figures, _FIGURES, figures_role),
            (note, _NOTE, self._note_role()),
            (question, _QUESTION, TextRole.STRONG),
        ):
            if text:
                write(text, face, role)
        return lines, bar, y + (8 if self.is_tight else 10) + y % 2

    def _title_role(self, node: int) -> TextRole:
        faint = captions.style(self.tree, node) in (CardStyle.EMPTY, CardStyle.PENDING)
        return TextRole.MUTED if faint else TextRole.STRONG

    def _note_role(self) -> TextRole:
        return TextRole.STRONG if self.tree.focus else TextRole.ACCENT

    def _typeset(self, node: int, width: float, detail: Detail) -> Card:
        tree, height, role = self.tree, self._sizes[node][1], self._title_role(node)
        answer, title, _, _, note, question, rows = self._words[node]
        left, length = _PADDING + 2, width - 2 * _PADDING - 4
        bar: tuple[float, float, float, float]
        if detail is Detail.FULL or (detail is Detail.BRIEF and self.is_tight):
            lines, top, _ = self._full_lines(node)
            bar = left, top, length * self._has_bar, 4 if self.is_tight else 6
            if not self._uncut:
                lines = [_line(text, face, ink, width, y) for text, face, ink, y in lines]
        elif detail is Detail.BRIEF:
            spare, last = (height - _SHORT) / 4, question or note
            face, ink = (_NOTE, self._note_role()) if last else (_FIGURES, TextRole.MUTED)
            bar = left, 45 + 2 * spare, length, 6
            lines = [
                _line(answer, _ANSWER, TextRole.ANSWER, width, 18 + spare, largest=15),
                _line(title, _TITLE, role, width, 38 + 2 * spare, largest=19),
                _line(last or rows, face, ink, width, 67 + 3 * spare, largest=14),
            ]
        else:
            bar = left, height / 2 + 11, 0 if self.is_tight else length, 11
            baseline = height / 2 + (8 if self.is_tight else -1)
            lines = [_line(question or title, _TITLE, role, width, baseline, largest=24)]
        style = captions.style(tree, node)
        segments = self._segments(node, bar[0], bar[2]) if tree.rows[node] and bar[2] else ()
        by_hand = bool(tree.by_hand[node]) and self.look is not Look.SUMMARY
        return Card(style, by_hand, tuple(lines), bar, segments)

    def _segments(self, node: int, left: float, width: float) -> tuple[BarSegment, ...]:
        if self.tree.focus:
            return (BarSegment(RAMP_STEPS - 1, left, width * self.values.item(node)),)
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


def _needs_name(tree: Tree, column: int) -> bool:
    return captions.reads_like_an_outcome(tree, tree.schema.inputs[column])


def _usual_range(tree: Tree) -> tuple[float, float]:
    """Of the leaves' means, without the few far ones that would leave all others one colour."""
    if tree.focus:  # whose few high rates are the very point
        return 0, float(tree.rates.max())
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
