"""The settings that the options ask for."""

from dataclasses import fields, replace
from typing import Any

from core.commands.options import Options
from core.model.settings import Method, Pruning, Settings, Validation, Weighting
from core.support.errors import GainwoodError
from core.support.wording import listed

_NAMES = [field.name for field in fields(Settings)]
_CUSTOM_ONLY = set(_NAMES[_NAMES.index("branching") :])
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
    if given.keys() & _CUSTOM_ONLY:
        if options.method is Method.AUTO:
            raise GainwoodError(
                f"{options.spelled('method', 'auto')} chooses branching, depth, pruning and "
                "weights by itself. Leave it out to set them, or limit the size with "
                f"{options.spelled('max_rules')}."
            )
        given["method"] = Method.CUSTOM
    return replace(base, **given)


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
