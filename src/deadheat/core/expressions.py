"""Conditions and bounds over parameters, in Python's syntax. They are parsed, never executed.

An inactive parameter makes whatever depends on it unknown (None), and an unknown condition does
not hold. `a == 1 or b == 2` still holds when a is 1 and b is inactive.
"""

import ast
import math
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple, cast

from deadheat.core.errors import DeadheatError
from deadheat.core.runs import Value

MAX_LENGTH = 20_000
MAX_DEPTH = 200

Values = Mapping[str, Value]
_Evaluate = Callable[[Values], Any]

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "min": min,
    "max": max,
    "abs": abs,
    "round": round,
    "floor": math.floor,
    "ceiling": math.ceil,
    "trunc": math.trunc,
    "float": float,
}
_ARITHMETIC: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_COMPARISONS: dict[type, Callable[..., Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: lambda one, other: float(one) < float(other),
    ast.LtE: lambda one, other: float(one) <= float(other),
    ast.Gt: lambda one, other: float(one) > float(other),
    ast.GtE: lambda one, other: float(one) >= float(other),
    ast.In: lambda value, values: value in _listed(values),
    ast.NotIn: lambda value, values: value not in _listed(values),
}
_MATCHING = ast.Eq, ast.NotEq, ast.In, ast.NotIn
_KEYWORDS = {"true": "True", "false": "False"} | {
    word: word for word in ("and", "or", "not", "in", "True", "False")
}
_NAME = r"[^\W\d][\w.]*"
_STRING_OR_NAME = re.compile(rf"""("[^"]*"|'[^']*')|`([^`]+)`|(?<![\w.])({_NAME})(\s*\()?""")


@dataclass(frozen=True)
class Expression:
    """A condition or a bound over parameters, as text that can be evaluated."""

    text: str

    def __post_init__(self) -> None:
        _parse(self.text)

    @property
    def names(self) -> tuple[str, ...]:
        return _parse(self.text).names

    def evaluate(self, values: Values) -> Any:
        try:
            return _parse(self.text).evaluate(values)
        except ArithmeticError:
            return None
        except (TypeError, ValueError):
            used = {name: values[name] for name in self.names if name in values}
            raise DeadheatError(
                f"{self.text!r} cannot be worked out for {used}. "
                "Use arithmetic, < and > on numbers only, and `in` on a list."
            ) from None

    def holds(self, values: Values) -> bool:
        return bool(self.evaluate(values))

    def matched_constants(self) -> Iterator[tuple[str, Value]]:
        """Each parameter and constant that meet at ==, !=, `in` or `not in`."""
        _, names, tree = _parse(self.text)
        for one, other in _matched_sides(tree):
            if isinstance(one, ast.Name) and isinstance(other, ast.Constant):
                yield names[int(one.id[1:])], cast(Value, other.value)


class _Parsed(NamedTuple):
    """An expression's evaluating function, the parameters that it names, and its syntax tree."""

    evaluate: _Evaluate
    names: tuple[str, ...]
    tree: ast.expr


def write_name(name: str) -> str:
    """A parameter's name in an expression: in backticks if it is one such as `var-decay`."""
    return name if re.fullmatch(_NAME, name) and name not in _KEYWORDS else f"`{name}`"


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise DeadheatError(f"an expression is longer than {MAX_LENGTH} characters. Split it.")


@cache
def _parse(text: str) -> _Parsed:
    names: list[str] = []

    # Parameters are often called `lambda` or `pop.size`, which Python's parser would not take.
    def disguise(match: re.Match[str]) -> str:
        string, quoted, name, call = match.groups()
        if name in _KEYWORDS:
            return _KEYWORDS[name] + (call or "")
        if string or call:
            return match[0]
        if (name := quoted or name) not in names:
            names.append(name)
        return f"_{names.index(name)}"

    check_length(text)
    try:
        tree = ast.parse(
            _STRING_OR_NAME.sub(disguise, " ".join(text.splitlines()).strip()), mode="eval"
        )
        return _Parsed(_translate(tree.body, names, 0), tuple(names), tree.body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise DeadheatError(
            f"{text[:200]!r} is not an expression over parameters. Use comparisons, and, or, not, "
            f"in, arithmetic and {', '.join(_FUNCTIONS)}, as in \"mode == 'greedy' and ants > 10\"."
        ) from None


def _matched_sides(tree: ast.expr) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Both ways round, and with each item of a list."""
    for node in (node for node in ast.walk(tree) if isinstance(node, ast.Compare)):
        sides = pairwise([node.left, *node.comparators])
        for sign, (left, right) in zip(node.ops, sides, strict=True):
            if isinstance(sign, _MATCHING):
                yield right, left
                yield from ((left, item) for item in getattr(right, "elts", [right]))


def _translate(node: ast.expr, names: list[str], depth: int) -> _Evaluate:
    if depth > MAX_DEPTH:
        raise SyntaxError

    def parts(*nodes: ast.expr) -> list[_Evaluate]:
        return [_translate(part, names, depth + 1) for part in nodes]

    match node:
        case ast.Constant(value=str() | int() | float() as constant):
            value = _comparable(constant)
            return lambda values: value
        case ast.Name(id=disguised):
            name = names[int(disguised[1:])]
            return lambda values: _comparable(values.get(name))
        case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
            return _apply(lambda *found: found, parts(*items))
        case ast.BoolOp(op=op, values=operands):
            return _connect(isinstance(op, ast.Or), parts(*operands))
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return _apply(operator.not_, parts(operand))
        case ast.UnaryOp(op=sign, operand=operand) if type(sign) in _ARITHMETIC:
            return _apply(_on_numbers(_ARITHMETIC[type(sign)]), parts(operand))
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _ARITHMETIC:
            return _apply(_on_numbers(_ARITHMETIC[type(sign)]), parts(left, right))
        case ast.Compare(left, signs, rest) if all(type(s) in _COMPARISONS for s in signs):
            sides = parts(left, *rest)
            links = [_apply(_COMPARISONS[type(s)], sides[i : i + 2]) for i, s in enumerate(signs)]
            return links[0] if len(links) == 1 else _connect(False, links)
        case ast.Call(func=ast.Name(id="active"), args=[operand], keywords=[]):
            (inner,) = parts(operand)
            return lambda values: inner(values) is not None
        case ast.Call(func=ast.Name(id=function), args=args, keywords=[]) if function in _FUNCTIONS:
            return _apply(_FUNCTIONS[function], parts(*args))
    raise SyntaxError


def _apply(function: Callable[..., Any], operands: list[_Evaluate]) -> _Evaluate:
    def evaluate(values: Values) -> Any:
        arguments = [operand(values) for operand in operands]
        return None if None in arguments else function(*arguments)

    return evaluate


def _connect(decisive: bool, operands: list[_Evaluate]) -> _Evaluate:
    """`or` is decided by a true operand, `and` by a false one."""

    def evaluate(values: Values) -> bool | None:
        result: bool | None = not decisive
        for operand in operands:
            value = operand(values)
            if value is None:
                result = None
            elif bool(value) == decisive:
                return decisive
        return result

    return evaluate


def _on_numbers(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *operands: function(*map(float, operands))


def _listed(values: Any) -> Any:
    """`x in ('a')` lacks a comma, and must not search inside the text."""
    return values if isinstance(values, tuple) else (values,)


def _comparable(value: Value | None) -> Value | None:
    return read_value(value) if isinstance(value, str) else value


_NUMBER = re.compile(r"[+-]?(\d{1,3}(_\d{3})+|\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)


@cache
def read_value(text: str) -> Value:
    """The number or truth value that `text` spells, or else the text."""
    if _NUMBER.fullmatch(text) and math.isfinite(float(text)):
        return int(text) if text.lstrip("+-").replace("_", "").isdigit() else float(text)
    return {"true": True, "false": False}.get(text.lower(), text)
