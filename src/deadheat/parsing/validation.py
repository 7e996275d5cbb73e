"""The schema's complaints, reworded to name the place, the value and the way out."""

import reprlib
import typing
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from deadheat.core.errors import DeadheatError, suggest
from deadheat.parsing.schema import ExperimentFile

_SHAPES = {
    "<scalar>": "a single value",
    "<count>": "a number",
    "<list>": "a list",
    "<mapping>": "a mapping",
}
_MAPPING = "it should be a mapping, such as {key: value}, with a space after each colon"
_REWORDED = {
    "model_type": _MAPPING,
    "dict_type": _MAPPING,
    "list_type": "it should be a list, such as [a, b]",
    "tuple_type": "it should be a list of two, such as [0, 1]",
    "bool_parsing": "it should be true or false",
    "bool_type": "it should be true or false",
    "too_short": "it should not be empty",
    "string_too_short": "it should not be empty",
}


def validate(content: Any) -> ExperimentFile:
    if not isinstance(content, dict):
        raise DeadheatError("this is no experiment. `deadheat init DIR` writes one to start from.")
    try:
        return ExperimentFile.model_validate(content)
    except ValidationError as failure:
        # A misspelt key also goes missing, and the spelling is the better clue.
        error = min(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
        keys = [key for key in error["loc"] if key not in _SHAPES]
        place = "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in keys)
        raise DeadheatError(f"{place[1:]}: {_reword(error, keys)}") from None


def _reword(error: ErrorDetails, keys: list[str | int]) -> str:
    kind, given = error["type"], error["input"]
    if kind == "extra_forbidden":
        if ":" in str(keys[-1]):
            return "there is no such key. Put a space after the colon."
        return f"there is no such key. {suggest(str(keys[-1]), _keys_at(keys[:-1]))}"
    if kind == "missing":
        return "it is missing. Add it."
    if kind == "union_tag_invalid":
        shapes = [name for tag, name in _SHAPES.items() if tag in error["ctx"]["expected_tags"]]
        complaint = f"it should be {' or '.join(shapes)}"
    else:
        complaint = _REWORDED.get(kind, error["msg"].removeprefix("Value error, "))
    shown = (
        "empty" if given is None else reprlib.repr(str(given) if isinstance(given, str) else given)
    )
    subject, _, rest = complaint.partition(" should ")
    return f"it is {shown}, but {f'it should {rest}' if rest else subject}."


def _keys_at(keys: list[str | int]) -> list[str]:
    model: type[BaseModel] = ExperimentFile
    named_by_user = False
    for key in keys:
        if named_by_user:
            named_by_user = False
        elif found := model_in(model.model_fields[str(key)].annotation):
            model, named_by_user = found
    return list(model.model_fields)


def model_in(annotation: Any) -> tuple[type[BaseModel], bool] | None:
    """The entry that a key holds, and whether a name of the user's comes first."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation, False
    for part in typing.get_args(annotation):
        if found := model_in(part):
            return found[0], found[1] or typing.get_origin(annotation) is dict
    return None
