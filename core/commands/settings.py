"""The settings that the options ask for."""

from dataclasses import fields, replace
from typing import Any

from core.commands.options import Options
from core.model.focusing import check_focus, focus_of
from core.model.settings import (
    AUTOMATIC_READS,
    CUSTOM_FIELDS,
    FOCUS_FIELDS,
    NO_FOCUS,
    Method,
    Pruning,
    Settings,
    Validation,
    Weighting,
)
from core.support.errors import GainwoodError
from core.support.wording import listed
from core.tree.schema import Schema

_NAMES = [field.name for field in fields(Settings) if field.name not in FOCUS_FIELDS]
_WEIGHTS = {"weighting", "class_weights"}  # alone, they must not switch Automatic's pruning off
# The prunings that read each option. Given alone, the option selects the first of them.
_READ_BY = {
    "alpha": (Pruning.ERRORS, Pruning.ENTROPY),
    "pruning_share": (Pruning.REDUCED_ERROR,),
    "pruning_rows": (Pruning.REDUCED_ERROR,),
    "prune_on_ties": (Pruning.REDUCED_ERROR,),
}


def chosen_settings(options: Options, base: Settings) -> Settings:
    """`base` with every given option in force. None is ever silently without effect."""
    given = {name: value for name in _NAMES if (value := getattr(options, name, None)) is not None}
    given |= _validation(options, base) | _weighting(options)
    for name, prunings in _READ_BY.items():
        if name in given:
            implied = base.pruning if base.pruning in prunings else prunings[0]
            if given.setdefault("pruning", implied) not in prunings:
                fitting = listed([options.spelled("pruning", each) for each in prunings], "or")
                raise GainwoodError(f"{options.spelled(name)} goes with {fitting}.")
    method = options.method or base.method
    if options.method is Method.AUTO:
        if refused := sorted(given.keys() & CUSTOM_FIELDS - set(AUTOMATIC_READS)):
            raise GainwoodError(
                f"{options.spelled('method', 'auto')} chooses {options.spelled(refused[0])} by "
                f"itself. Leave it out, or limit the size with {options.spelled('max_rules')}."
            )
        if base.method is not Method.AUTO:  # another method's limits are not carried over
            given = {name: getattr(Settings, name) for name in AUTOMATIC_READS} | given
    elif given.keys() & CUSTOM_FIELDS - (_WEIGHTS if method is Method.AUTO else set()):
        given["method"] = Method.CUSTOM
    return replace(base, **given)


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
