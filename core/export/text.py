"""The rules as plain text."""

from collections.abc import Iterator
from pathlib import Path
from textwrap import wrap

from core.export import readable
from core.export.lines import write_lines
from core.export.options import ExportOptions
from core.model.model import Model
from core.support.progress import Progress
from core.support.wording import counted, percent
from core.tree.rules import Rule

_WIDTH = 100


def write(model: Model, path: Path, options: ExportOptions, progress: Progress) -> None:
    write_lines(path, _lines(model, options, progress))


def _lines(model: Model, options: ExportOptions, progress: Progress) -> Iterator[str]:
    yield from _heading(readable.title(model), "=")
    yield from (line for fact in readable.list_facts(model, options) for line in wrap(fact, _WIDTH))
    target, statistics = model.tree.schema.target.name, readable.statistics(model)
    in_fallbacks = False
    for rule, conditions in readable.worded_rules(model, options, progress, readable.one_line):
        if rule.is_fallback and not in_fallbacks:
            in_fallbacks = True
            yield ""
            yield from _heading(readable.FALLBACK_TITLE, "-")
            yield from wrap(readable.FALLBACK_HELP, _WIDTH)
        outcome = readable.one_line(f"{target} = {rule.outcome}")
        yield _paragraph(rule, conditions, outcome, _in_figures(rule, statistics))
    yield ""
    yield from (f"{each.name}: {each.meaning}" for each in statistics)


def _heading(text: str, underline: str) -> list[str]:
    return [text, underline * min(len(text), _WIDTH)]


def _paragraph(rule: Rule, conditions: list[str], outcome: str, figures: str) -> str:
    lead = f"{rule.label}. "
    new_line = "\n" + " " * min(len(lead), 8)
    gap = " " if sum(map(len, conditions)) + 5 * len(conditions) + len(outcome) < 90 else new_line
    premise = f"IF {f'{gap}AND '.join(conditions)}{gap}THEN" if conditions else "ALWAYS"
    return f"\n{lead}{premise} {outcome}{new_line}{figures}"


def _in_figures(rule: Rule, statistics: list[readable.Statistic]) -> str:
    if rule.is_fallback:
        parts, named = [], readable.of_fallbacks(statistics)
    elif rule.rows:
        parts, named = (
            [f"{counted(rule.rows, 'row')} ({percent(rule.coverage, 1)})"],
            statistics[2:],
        )
    else:
        return "no training rows: it follows the question above it"
    for each, figure in zip(named, readable.figures(rule, named), strict=True):
        parts.append(f"{each.name[0].lower()}{each.name[1:]} {figure}")
    return ", ".join(parts)
