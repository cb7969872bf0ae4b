"""A node's whole worked calculation, as text or LaTeX for a lecture or homework."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from core.explanation.formulas import to_latex
from core.explanation.node import Explanation
from core.id3.candidates import Candidate
from core.support.progress import Progress, silent
from core.support.wording import counted, percent

MOST_WORKED_CANDIDATES = 20
MOST_BRANCHES = 50


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Sum:
    formula: str
    label: str = ""


@dataclass(frozen=True)
class Grid:
    rows: list[list[str]]  # the header first; the last column is a remark


Part = Heading | Sum | Grid | str


def as_text(
    explanation: Explanation, shown: Candidate | None = None, progress: Progress = silent
) -> str:
    """`shown` is worked out too, even if it is the user's own split or ranks low."""
    lines = []
    for part in _parts(explanation, shown, progress):
        match part:
            case Heading(text):
                lines += ["", text, "-" * _width(text)]
            case Sum(formula, label):
                lines.append(f"{label}: {formula}" if label else formula)
            case Grid(rows):
                widths = [max(map(_width, cells)) for cells in zip(*rows, strict=True)]
                for row in rows:
                    cells = (c + " " * (w - _width(c)) for c, w in zip(row, widths, strict=True))
                    lines.append("  ".join(cells).rstrip())
            case str():
                lines.append(part)
    return "\n".join(lines[1:]) + "\n"


def as_latex(
    explanation: Explanation, shown: Candidate | None = None, progress: Progress = silent
) -> str:
    """A fragment that needs only the amsmath package."""
    blocks = [r"% Needs \usepackage{amsmath}"]
    for part in _parts(explanation, shown, progress):
        match part:
            case Heading(text):
                blocks.append(rf"\subsubsection*{{{_escaped(text)}}}")
            case Sum(formula, label):
                lead = f"{_escaped(label)}: " if label else ""
                blocks.append(rf"\noindent{{}}{lead}${to_latex(formula)}$\smallskip")
            case Grid(rows):
                header, *body = ("{}" + " & ".join(map(_escaped, row)) + r" \\" for row in rows)
                opening = rf"\begin{{tabular}}{{l{'r' * (len(rows[0]) - 2)}l}}"
                table = [opening, header, r"\hline", *body, r"\end{tabular}\medskip"]
                blocks.append("\n".join(table))
            case str():
                blocks.append(rf"\noindent{{}}{_escaped(part)}\smallskip")
    return "\n\n".join(blocks) + "\n"


def _parts(explanation: Explanation, shown: Candidate | None, progress: Progress) -> Iterator[Part]:
    arithmetic, ranked = explanation.arithmetic, explanation.candidates
    all_terms = max(len(explanation.classes), MOST_BRANCHES)
    yield Heading("; ".join(explanation.path) or explanation.title)
    yield explanation.summary
    if explanation.classes:
        yield ", ".join(f"{c.label} {c.rows:,} ({percent(c.share)})" for c in explanation.classes)
    yield from filter(None, [explanation.weights_note])
    yield from (Sum(line.formula) for line in arithmetic.impurity_lines(all_terms))
    yield from filter(None, [explanation.stop_reason])

    worked = ranked[:MOST_WORKED_CANDIDATES]
    for extra in (explanation.chosen, shown):
        if extra is not None and not any(extra is candidate for candidate in worked):
            worked.append(extra)
    for done, candidate in enumerate(worked):
        progress(done / len(worked), "Working out each candidate")
        yield Heading(f"Split on {candidate.column.name}")
        for branch in candidate.branches[:MOST_BRANCHES]:
            each = arithmetic.branch_sum(branch, all_terms)
            label = (
                f"{each.label} ({counted(each.rows, 'row')}{each.mean and ', mean ' + each.mean})"
            )
            yield Sum(each.formula, label) if each.formula else label
        if (more := len(candidate.branches) - MOST_BRANCHES) > 0:
            yield f"… and {counted(more, 'more branch', 'more branches')}"
        yield from (Sum(line.formula) for line in arithmetic.score_lines(candidate, spelt_out=True))

    if ranked:
        figures = explanation.figures
        yield Heading("Which question next")
        body = [[c.column.name, *(f.text(c) for f in figures), _remark(c)] for c in ranked]
        yield Grid([["Column", *(figure.heading for figure in figures), ""], *body])
        yield explanation.verdict
    if explanation.chosen:
        yield explanation.fallback(explanation.chosen)


def _remark(candidate: Candidate) -> str:
    return ", ".join(["chosen"] * candidate.chosen + ["tied"] * candidate.tied)


def _width(text: str) -> int:
    """In the cells of a fixed-width font, where a Chinese character takes two."""
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


_LATEX_TEXT = {
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
    "≤": r"$\le$",
    "−": "$-$",
    "×": r"$\times$",
    "·": r"$\cdot$",
    "…": r"\dots{}",
    "“": "``",
    "”": "''",
}


def _escaped(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f]+", " ", text).translate(str.maketrans(_LATEX_TEXT))
