"""An experiment that came as Python data, written as the file that would mean the same."""

import math
import os
import re
from collections.abc import Callable, Mapping
from typing import Any

import yaml

from deadheat.core.errors import DeadheatError
from deadheat.parsing.yaml_file import MAX_DEPTH, Unquoted

_OBJECT_KEYS = ("solver", "problem", "generator", "tuner")
_VALUE_KEYS = ("fixed", "choices", "levels", "start", "values")
_TEXT = "tag:yaml.org,2002:str"
_SPELLED = {"None": "null", "True": "true", "False": "false", "inf": ".inf", "-inf": "-.inf"}
_NUMBER_THAT_YAML_MISSES = re.compile(r"[+-]?[\d.]+[eE][+-]?\d+")


class _Dumper(yaml.SafeDumper):
    """Quotes all text, so that none is taken for a number."""


_Dumper.add_representer(str, lambda dumper, text: dumper.represent_scalar(_TEXT, text, '"'))
_Dumper.add_representer(
    Unquoted,
    lambda d, text: d.represent_scalar(d.resolve(yaml.ScalarNode, text, (True, False)), str(text)),
)


def as_yaml(experiment: Mapping[str, Any], keep: Callable[[Any], str], from_yaml: bool) -> str:
    """The text of the experiment's file.

    `keep` stores a function or another object, and gives the text that names it. `from_yaml` says
    that PyYAML read the data, and so took 1e-3 for text.
    """

    def convert(value: Any, keys: tuple[str, ...]) -> Any:
        if len(keys) > MAX_DEPTH:
            raise DeadheatError(f"the experiment is nested more than {MAX_DEPTH} deep.")
        is_value = any(key in _VALUE_KEYS for key in keys[2:])
        value = value.tolist() if hasattr(value, "tolist") and hasattr(value, "dtype") else value
        if isinstance(value, Mapping):
            kept = {str(k): v for k, v in value.items() if v is not None or is_value}
            return {key: convert(each, (*keys, key)) for key, each in kept.items()}
        if isinstance(value, list | tuple | range):
            return [convert(each, (*keys, "")) for each in value]
        if isinstance(value, str | os.PathLike):
            text = str(os.fspath(value))
            return (
                Unquoted(text) if from_yaml and _NUMBER_THAT_YAML_MISSES.fullmatch(text) else text
            )
        if value is None or isinstance(value, bool | int | float):
            return Unquoted(_SPELLED.get(str(value), str(value)))
        if keys[-1] in _OBJECT_KEYS and not is_value:
            return keep(value)
        raise DeadheatError(
            f"{'.'.join(filter(None, keys))}: it is a {type(value).__name__}, but it should be "
            "text, a number, a list or a dict. Only a solver, problem, generator or tuner may be "
            "an object."
        )

    content = convert(experiment, ())
    return yaml.dump(content, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=math.inf)
