"""The settings that the options ask for."""

from dataclasses import fields, replace
from typing import Any

from core.commands.column_phrases import requirements
from core.commands.options import Options
from core.model.focusing import check_focus, focus_of
from core.model.settings import (
    CUSTOM_FIELDS,
    FOCUS_FIELDS,
    METHOD_READS,
    NO_FOCUS,
    Method,
    Pruning,
    Settings,
    Validation,
    Weighting,
)
from core.support.errors import GainwoodError
from core.support.wording import listed
from core.table.table import Table
from core.tree.schema import Schema

_NAMES = [field.name for field in fields(Settings) if field.name not in (*FOCUS_FIELDS, "where")]
_WEIGHTS = {"weighting", "class_weights"}  # alone, they must not switch Automatic's pruning off
# The prunings that read each option. Given alone, the option selects the first of them.
_READ_BY = {
    "alpha": (Pruning.ERRORS, Pruning.ENTROPY, Pruning.GINI),
    "confidence": (Pruning.PESSIMISTIC,),
    "pruning_share": (Pruning.REDUCED_ERROR, Pruning.EARLY),
    "pruning_rows": (Pruning.REDUCED_ERROR, Pruning.EARLY),
    "prune_on_ties": (Pruning.REDUCED_ERROR,),
}


def chosen_settings(options: Options, base: Settings) -> Settings:
    """`base` with every given option in force. None is ever silently without effect."""
    given = {name: value for name in _NAMES if (value := getattr(options, name, None)) is not None}
    given |= _validation(options, base) | _weighting(options)
    method = options.method or base.method
    if options.method is Method.AUTO or method in (Method.C45, Method.CART):
        _refuse_what_it_chooses(method, set(given), options)
        if base.method is not method:  # another method's limits are not carried over
            given = {name: getattr(Settings, name) for name in METHOD_READS[method]} | given
        return replace(base, **given)
    for name, prunings in _READ_BY.items():
        if name in given:
            implied = base.pruning if base.pruning in prunings else prunings[0]
            if given.setdefault("pruning", implied) not in prunings:
                fitting = listed([options.spelled("pruning", each) for each in prunings], "or")
                raise GainwoodError(f"{options.spelled(name)} goes with {fitting}.")
    if given.keys() & CUSTOM_FIELDS - (_WEIGHTS if method is Method.AUTO else set()):
        given["method"] = Method.CUSTOM
    return replace(base, **given)


def _refuse_what_it_chooses(method: Method, given: set[str], options: Options) -> None:
    chosen = CUSTOM_FIELDS - METHOD_READS[method]
    remedy = f"limit the size with {options.spelled('max_rules')}"
    if method is not Method.AUTO:
        chosen, remedy = chosen | {"criterion"}, f"use {options.spelled('method', 'custom')}"
    if refused := sorted(given & chosen):
        raise GainwoodError(
            f"{options.spelled('method', method)} chooses {options.spelled(refused[0])} by "
            f"itself. Leave it out, or {remedy}."
        )


def chosen_rows(options: Options, base: Settings, table: Table) -> Settings:
    """`base` with the given training filter, which replaces the old one whole."""
    if not options.where:
        return base
    return replace(base, where=requirements([p for p in options.where if p != "none"], table))


def chosen_focus(options: Options, base: Settings, schema: Schema, default: int | None) -> Settings:
    """`base` with the given focus and cut-off. A new cut-off replaces the old one whole."""
    cut_off = {name: getattr(options, name) for name in FOCUS_FIELDS[1:]}
    given = [name for name, value in cut_off.items() if value is not None]
    settings = replace(base, **cut_off) if given else base
    if options.focus is not None:
        is_none = options.focus == "none" and "none" not in schema.classes
        settings = replace(settings, focus=NO_FOCUS if is_none else options.focus)
        check_focus(settings.focus, schema)
    if given and focus_of(settings, schema.classes, default) is None:
        raise GainwoodError(
            f"{options.spelled(given[0])} needs a class of interest. "
            f"Name it with {options.spelled('focus')}."
        )
    return settings


def _validation(options: Options, base: Settings) -> dict[str, Any]:
    if options.folds == 0:
        return {"validation": Validation.NONE, "folds": base.folds}
    if options.folds is not None:
        return {"validation": Validation.FOLDS}
    if options.hold_out is not None:
        return {"validation": Validation.HOLD_OUT}
    return {"validation": Validation.TEST_FILE} if options.test_file is not None else {}


def _weighting(options: Options) -> dict[str, Any]:
    if options.weight and options.balanced:
        both = map(options.spelled, ("balanced", "weight"))
        raise GainwoodError(f"Use either {' or '.join(both)}, not both.")
    if options.weight:
        return {"weighting": Weighting.BY_HAND, "class_weights": tuple(options.weight)}
    return {"weighting": Weighting.BALANCED} if options.balanced else {}
