"""The rules as plain text."""

from collections.abc import Iterator
from pathlib import Path
from textwrap import wrap

from core.export import readable
from core.export.lines import write_lines
from core.export.options import ExportOptions
from core.model.model import Model
from core.support.progress import Progress
from core.support.wording import counted
from core.tree.rules import Rule

_WIDTH = 100


def write(model: Model, path: Path, options: ExportOptions, progress: Progress) -> None:
    write_lines(path, _lines(model, options, progress))


def _lines(model: Model, options: ExportOptions, progress: Progress) -> Iterator[str]:
    yield from _heading(readable.title(model), "=")
    yield from (line for fact in readable.facts(model) for line in wrap(fact, _WIDTH))
    target, glossary = model.tree.schema.target.name, readable.glossary(model)
    names = [name.lower() for name, _ in glossary]
    in_fallbacks = False
    for rule, conditions in readable.worded_rules(model, options, progress, readable.one_line):
        if rule.is_fallback and not in_fallbacks:
            in_fallbacks = True
            yield ""
            yield from _heading(readable.FALLBACK_TITLE, "-")
            yield from wrap(readable.FALLBACK_HELP, _WIDTH)
        yield _paragraph(rule, conditions, readable.one_line(f"{target} = {rule.outcome}"), names)
    yield ""
    yield from (f"{name}: {meaning}" for name, meaning in glossary)


def _heading(text: str, underline: str) -> list[str]:
    return [text, underline * min(len(text), _WIDTH)]


def _paragraph(rule: Rule, conditions: list[str], outcome: str, names: list[str]) -> str:
    lead = f"{rule.label}. "
    new_line = "\n" + " " * min(len(lead), 8)
    gap = " " if sum(map(len, conditions)) + 5 * len(conditions) + len(outcome) < 90 else new_line
    premise = f"IF {f'{gap}AND '.join(conditions)}{gap}THEN" if conditions else "ALWAYS"
    _, coverage, *others = readable.figures(rule)
    statistics = [f"{name} {figure}" for name, figure in zip(names[2:], others, strict=True)]
    if not rule.is_fallback:
        empty = "no training rows: it follows the question above it"
        rows = f"{counted(rule.rows, 'row')} ({coverage})"
        statistics = [rows, *statistics] if rule.rows else [empty]
    return f"\n{lead}{premise} {outcome}{new_line}{', '.join(statistics)}"
