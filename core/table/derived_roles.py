"""The columns that a derived column puts out of use: what it replaces, and what would leak."""

from collections.abc import Sequence

from core.table.column import Column, Role
from core.tree.derivation import Operation

LEAK_REASON = "gives the target away"
REPLACED_REASONS = {Operation.RANGES: "was binned", Operation.GROUPS: "was grouped"}


def reasons_to_set_aside(columns: Sequence[Column]) -> dict[str, str]:
    """By name: the sources of ranges and groups, and whatever shares a source with the target."""
    derivations = {column.name: column.derivation for column in columns if column.derivation}

    def origins(name: str) -> set[str]:
        if name not in derivations:
            return {name}
        return set().union(*map(origins, derivations[name].sources))

    reasons = {
        each.sources[0]: REPLACED_REASONS[each.operation]
        for each in derivations.values()
        if each.operation in REPLACED_REASONS
    }
    for target in (column.name for column in columns if column.role is Role.TARGET):
        leaking = origins(target)
        reasons |= {c.name: LEAK_REASON for c in columns if origins(c.name) & leaking}
        del reasons[target]
    return reasons


def role_changes(before: Sequence[Column], after: Sequence[Column]) -> dict[str, tuple[Role, str]]:
    """The roles that follow from a new target or derivation.

    Only a reason that is new counts, so a column that the user has ticked again stays ticked.
    """
    old, new = reasons_to_set_aside(before), reasons_to_set_aside(after)
    roles = {}
    for column in after:
        was, now = old.get(column.name), new.get(column.name)
        if was != now and (column.role is Role.INPUT or column.ignored_reason == was):
            roles[column.name] = (Role.IGNORED, now) if now else (Role.INPUT, "")
    return roles
