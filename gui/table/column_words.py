"""What the table view and the column list say about a column."""

from core.support.wording import counted, shortened
from core.table.column import Column, Kind, Role

KIND_HELP = {
    Kind.CATEGORY: "Each different text is a label, and can have a branch of its own.",
    Kind.NUMBER: "The tree splits it in two at a threshold. Other text counts as blank.",
    Kind.DATE: "The tree splits it in two at a date. Other text counts as blank.",
}
ROLE_HELP = {
    Role.INPUT: "The tree may ask about it.",
    Role.TARGET: "The tree predicts it.",
    Role.IGNORED: "The tree never asks about it.",
    Role.GROUP: "Rows that share it are held out together, and the tree never asks about it.",
    Role.TIME: "Later rows test a tree of earlier ones, and the tree never asks about it.",
    Role.WEIGHT: "Each row counts this many times, and the tree never asks about it.",
}
_MOST_LISTED_STEPS = 12


def kind_and_blanks(column: Column) -> str:
    if column.missing == len(column):
        return "empty"
    kind = "derived" if column.derivation else "ordered" if column.is_ordered else column.kind
    kind = column.role if column.role is Role.WEIGHT else kind
    return f"{kind} · {column.missing:,} blank" if column.missing else str(kind)


def column_summary(column: Column) -> str:
    """The column's whole name, kind, derivation, order, role and notices, a line each."""
    facts = [column.kind.capitalize()]
    if column.kind is Kind.CATEGORY:
        facts.append(counted(column.label_count, "label"))
    facts.append(counted(column.missing, "blank cell") if column.missing else "no blank cells")
    lines = [column.name, ", ".join(facts)]
    if column.derivation:
        lines.append(f"Derived: {column.derivation.words}")
    if column.is_ordered:
        steps = [shortened(label, 40) for label in column.labels[:_MOST_LISTED_STEPS]]
        lines.append("In order: " + ", ".join(steps) + ", …" * (len(steps) < column.label_count))
    reason = f" It {column.role_reason}." if column.role_reason else ""
    if column.role in (Role.GROUP, Role.TIME, Role.WEIGHT):
        reason += " Tick it to make it an input."
    lines.append(f"{column.role.capitalize()}: {ROLE_HELP[column.role]}{reason}")
    return "\n".join([*lines, *(notice.text for notice in column.notices)])


def is_flagged(column: Column, row: int) -> bool:
    flagged = column.flagged
    return bool(len(flagged)) and flagged[flagged[:-1].searchsorted(row)] == row
