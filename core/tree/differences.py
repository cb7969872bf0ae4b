"""Where two trees part ways."""

from core.support.progress import Progress, silent
from core.tree.conditions import branch_label, describe
from core.tree.tree import Tree
from core.tree.values import Kind


def first_differences(
    tree: Tree, other: Tree, progress: Progress = silent
) -> tuple[tuple[int, int], ...]:
    """Pairs of nodes, one of each tree, that the same answers lead to and that differ.

    They differ in their question, its threshold or its branches, or as leaves in what they
    predict. Nothing below such a pair is looked at. The pairs nearest the root come first.
    """
    found, pairs = [], [(0, 0)]
    for node, twin in pairs:  # which grows as it is read
        progress(0, "Comparing the trees")
        mine, theirs = _branches(tree, node), _branches(other, twin)
        if mine.keys() != theirs.keys() or (not mine and tree.outcome(node) != other.outcome(twin)):
            found.append((node, twin))
        else:
            pairs += [(child, theirs[branch]) for branch, child in mine.items()]
    return tuple(found)


def describe_difference(
    tree: Tree, other: Tree, pair: tuple[int, int], names: tuple[str, str] = ("one", "the other")
) -> str:
    """Such as "Where Outlook = Sunny, one asks “Humidity” and the other predicts No"."""
    node, twin = pair
    mine, theirs = tree.question(node), other.question(twin)
    in_full = mine is not None and theirs is not None and mine.name == theirs.name
    place = " and ".join(map(describe, tree.conditions(node)))
    return (
        f"{f'Where {place}' if place else 'At the root'}, {names[0]} {_deed(tree, node, in_full)} "
        f"and {names[1]} {_deed(other, twin, in_full)}"
    )


def _branches(tree: Tree, node: int) -> dict[object, int]:
    """Each child, by what leads to it. The order of branches and of labels does not count."""
    if (column := tree.question(node)) is None:
        return {}
    shape = tree.shape
    branches: dict[object, int] = {}
    for place, child in enumerate(tree.children(node)):
        answer: object = tree.threshold.item(node), place
        if column.kind is Kind.CATEGORY:
            answer = frozenset(column.labels[code] for code in shape.codes(child, child + 1))
        branches[column.name, answer, shape.takes_blank.item(child)] = child
    return branches


def _deed(tree: Tree, node: int, with_branches: bool) -> str:
    if (column := tree.question(node)) is None:
        return f"predicts {tree.outcome(node)}"
    conditions = filter(None, map(tree.condition, tree.children(node)))
    return (
        f"asks “{column.name}”" + with_branches * f" ({' | '.join(map(branch_label, conditions))})"
    )
