"""One node's worked calculation: its parts, and the text or LaTeX that the panel copies."""

from collections.abc import Iterator, Sequence

from core.explanation import latex
from core.explanation.arithmetic import MOST_TERMS, Line
from core.explanation.node import ClassShare, Explanation
from core.explanation.parts import Grid, Heading, Strong, Sum, width
from core.explanation.pruning import WorkedPruning, worked_pruning
from core.id3.candidates import Candidate
from core.support.progress import Progress, silent
from core.support.wording import amount, counted, percent

_MOST_WORKED_CANDIDATES = 20
_MOST_BRANCHES = 50


def as_text(
    explanation: Explanation, shown: Candidate | None = None, progress: Progress = silent
) -> str:
    """`shown` is worked out too, even if it is the user's own split or ranks low."""
    lines = []
    for part in _parts(explanation, shown, progress):
        match part:
            case Heading(text):
                lines += ["", text, "-" * width(text)]
            case Sum(formula, label):
                lines.append(f"{label}: {formula}" if label else formula)
            case Grid(rows):
                widths = [max(map(width, cells)) for cells in zip(*rows, strict=True)]
                for row in rows:
                    cells = (c + " " * (w - width(c)) for c, w in zip(row, widths, strict=True))
                    lines.append("  ".join(cells).rstrip())
            case str():
                lines.append(part)
    return "\n".join(lines[1:]) + "\n"


def as_latex(
    explanation: Explanation, shown: Candidate | None = None, progress: Progress = silent
) -> str:
    """A fragment that needs only the amsmath package."""
    blocks = map(latex.block, _parts(explanation, shown, progress))
    return "\n\n".join([r"% Needs \usepackage{amsmath}", *blocks]) + "\n"


def _parts(
    explanation: Explanation, shown: Candidate | None, progress: Progress
) -> Iterator[Heading | Sum | Grid | str]:
    ranked = explanation.candidates
    most_terms = max(len(explanation.classes), _MOST_BRANCHES)
    yield Heading("; ".join(explanation.path) or explanation.title)
    yield explanation.summary
    yield from filter(None, [class_shares(explanation)])
    yield from impurity(explanation, most_terms)
    yield from filter(None, [explanation.stop_reason])

    worked = ranked[:_MOST_WORKED_CANDIDATES]
    for extra in (explanation.chosen, shown):
        if extra is not None and not any(extra is candidate for candidate in worked):
            worked.append(extra)
    for done, candidate in enumerate(worked):
        progress(done / len(worked), "Working out each candidate")
        yield Heading(f"Split on {candidate.column.name}")
        yield from split(explanation, candidate, most_terms, _MOST_BRANCHES)

    if ranked:
        yield Heading("Which question next")
        yield ranking(explanation, ranked)
        yield explanation.verdict
    if explanation.chosen:
        yield explanation.fallback(explanation.chosen)
    if compared := worked_pruning(explanation.model, explanation.node, progress):
        yield Heading("Pruning")
        yield compared.about
        yield from pruning(compared)


def pruning(compared: WorkedPruning) -> Iterator[str]:
    for line in compared.lines:  # they are sentences as much as sums
        yield Strong(line.formula) if line.is_result else line.formula
    yield compared.verdict


def class_shares(explanation: Explanation) -> str:
    shares = largest_classes(explanation)
    words = [f"{c.label} {amount(c.rows)} ({percent(c.share)})" for c in shares]
    others = len(explanation.classes) - len(shares)
    return ", ".join(
        words + [f"and {counted(others, 'other class', 'other classes')}"] * bool(others)
    )


def largest_classes(explanation: Explanation) -> list[ClassShare]:
    """As many as a line can name, in their own order."""
    largest = sorted(explanation.classes, key=lambda share: -share.rows)[:MOST_TERMS]
    return sorted(largest, key=lambda share: share.index)


def impurity(explanation: Explanation, most_terms: int) -> Iterator[Sum | str]:
    yield from filter(None, [explanation.weights_note])
    yield from sums(explanation.arithmetic.impurity_lines(most_terms))


def split(
    explanation: Explanation, candidate: Candidate, most_terms: int, most_branches: int
) -> Iterator[Sum | str]:
    """Each branch's impurity, and from those the candidate's score."""
    arithmetic = explanation.arithmetic
    for branch in candidate.branches[:most_branches]:
        each = arithmetic.branch_sum(branch, most_terms)
        label = f"{each.label} ({counted(each.rows, 'row')}{each.mean and ', mean ' + each.mean})"
        yield Sum(each.formula, label, leads_on=True) if each.formula else label
    if (more := len(candidate.branches) - most_branches) > 0:
        yield f"… and {counted(more, 'more branch', 'more branches')}"
    yield from sums(arithmetic.score_lines(candidate, spelt_out=True))


def ranking(explanation: Explanation, candidates: Sequence[Candidate]) -> Grid:
    figures = explanation.figures
    rows = [["Column", *(figure.heading for figure in figures), ""]]
    for each in candidates:
        remark = ", ".join(filter(None, ["chosen" * each.chosen, explanation.remark(each)]))
        cells = [each.column.name, *(figure.text(each) for figure in figures), remark]
        rows.append([Strong(cell) for cell in cells] if each.chosen else cells)
    return Grid(rows, f"l{'r' * len(figures)}l")


def sums(lines: Sequence[Line]) -> Iterator[Sum]:
    for line in lines:
        formula = Strong(line.formula) if line.is_result else line.formula
        yield Sum(formula, leads_on=line is not lines[-1])
