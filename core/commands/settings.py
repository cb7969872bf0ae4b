"""The settings that the options of `gainwood train` ask for."""

from argparse import Namespace
from dataclasses import fields, replace
from typing import Any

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


def chosen_settings(arguments: Namespace, base: Settings) -> Settings:
    """`base` with every given option in force. None is ever silently without effect."""
    given = {
        name: value for name in _NAMES if (value := getattr(arguments, name, None)) is not None
    }
    given |= _validation(arguments, base) | _weighting(arguments)
    for name, prunings in _READ_BY.items():
        if name in given:
            implied = base.pruning if base.pruning in prunings else prunings[0]
            if given.setdefault("pruning", implied) not in prunings:
                option = name.replace("_", "-")
                raise GainwoodError(f"--{option} goes with --pruning {listed(prunings, 'or')}.")
    if given.keys() & _CUSTOM_ONLY:
        if arguments.method is Method.AUTO:
            raise GainwoodError(
                "--method auto chooses branching, depth, pruning and weights by itself. "
                "Leave it out to set them, or limit the size with --max-rules."
            )
        given["method"] = Method.CUSTOM
    return replace(base, **given)


def _validation(arguments: Namespace, base: Settings) -> dict[str, Any]:
    if arguments.folds == 0:
        return {"validation": Validation.NONE, "folds": base.folds}
    if arguments.folds is not None:
        return {"validation": Validation.FOLDS}
    if arguments.hold_out is not None:
        return {"validation": Validation.HOLD_OUT}
    return {"validation": Validation.TEST_FILE} if arguments.test_file else {}


def _weighting(arguments: Namespace) -> dict[str, Any]:
    if arguments.weight and arguments.balanced:
        raise GainwoodError("Use either --balanced or --weight, not both.")
    if arguments.weight:
        return {"weighting": Weighting.BY_HAND, "class_weights": tuple(arguments.weight)}
    return {"weighting": Weighting.BALANCED} if arguments.balanced else {}
