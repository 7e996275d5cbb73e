"""R's expressions, rewritten in the Python syntax of core.expressions. Nothing is executed."""

import math
import re
from enum import IntEnum, auto
from typing import NamedTuple

from deadheat.core.errors import DeadheatError, suggest
from deadheat.core.expressions import Expression, check_length, read_value

MAX_SEQUENCE = 1000

TOKEN = re.compile(
    r""" "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*' | `[^`]*`
       | (?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?L?(?![\w.]) | [\w.]+
       | %[^%\s]*% | [=!<>]= | && | \|\| | \*\* | \S """,
    re.VERBOSE,
)


class _Level(IntEnum):
    """How tightly a piece of Python holds together."""

    OR = auto()
    AND = auto()
    NOT = auto()
    COMPARISON = auto()
    SUM = auto()
    PRODUCT = auto()
    SIGN = auto()
    POWER = auto()
    ATOM = auto()


class _Term(NamedTuple):
    """A translated expression, and how tightly it binds."""

    text: str
    level: _Level = _Level.ATOM

    def at(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"


_Vector = list[_Term]

# Unlike Python, R binds %%, %/% and %in% more tightly than * and /.
_R_ORDER = [
    "| ||",
    "& &&",
    "!",
    "== != < <= > >=",
    "+ -",
    "* /",
    "%% %/% %in%",
    ":",
    "sign",
    "^ **",
]
_BINDING = {sign: rank for rank, signs in enumerate(_R_ORDER) for sign in signs.split()}
_OPERATORS = {
    **dict.fromkeys(("|", "||"), ("or", _Level.OR)),
    **dict.fromkeys(("&", "&&"), ("and", _Level.AND)),
    **dict.fromkeys(("^", "**"), ("**", _Level.POWER)),
    **{sign: (sign, _Level.COMPARISON) for sign in ("==", "!=", "<", "<=", ">", ">=")},
    **{sign: (sign, _Level.SUM) for sign in "+-"},
    **{sign: (sign, _Level.PRODUCT) for sign in "*/"},
    "%%": ("%", _Level.PRODUCT),
    "%/%": ("//", _Level.PRODUCT),
}
_CONSTANTS = {"TRUE": "True", "FALSE": "False", "Inf": "1e999"}
_OF_MANY = {"min": "min", "pmin": "min", "max": "max", "pmax": "max", "round": "round"}
_OF_ONE = {
    **{name: f"{name}({{}})" for name in ("abs", "floor", "ceiling", "trunc")},
    "as.numeric": "float({})",
    "as.double": "float({})",
    "as.integer": "trunc({})",
    "as.character": "({})",
    "sqrt": "(({}) ** 0.5)",
    "exp": f"({math.e} ** ({{}}))",
    "is.na": "(not active({}))",
}
_USABLE_NAME = re.compile(r"(?!(?:and|or|not|in|[Tt]rue|[Ff]alse)$)[^\W\d][\w.]*")


def translate(text: str) -> Expression:
    return Expression(_single(_parse(text)).text)


def translate_list(text: str) -> list[Expression]:
    """Expressions with commas between them."""
    return [Expression(term.text) for term in _parse(f"c({text})")]


def _parse(text: str) -> _Vector:
    check_length(text)
    parser = _Parser(text)
    try:
        terms = parser.expression(0)
    except RecursionError:
        raise DeadheatError("an expression is nested too deeply. Split it.") from None
    parser.expect("")
    return terms


def unquote(token: str) -> str:
    """The text of an R string. Backslashes that escape nothing stay, as in a Windows path."""
    return re.sub(r"""\\([\\"'])""", r"\1", token[1:-1])


class _Parser:
    """A reader of one R expression, which gives it in deadheat's syntax."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = ["", *reversed(TOKEN.findall(text))]
        # R's %in% is false, not unknown, on an inactive parameter. That shows only when negated.
        self.negates = bool({"!", "FALSE"}.intersection(self.tokens))

    def expression(self, binding: int) -> _Vector:
        left = self.operand()
        while (sign := self.tokens[-1]) not in ("!", "sign") and _BINDING.get(sign, -1) >= binding:
            self.tokens.pop()
            right = self.expression(_BINDING["sign"] if sign in ("^", "**") else _BINDING[sign] + 1)
            if sign == ":":
                left = _sequence(_single(left), _single(right))
            elif sign == "%in%":
                left = [_member(_single(left), right, self.negates)]
            else:
                left = [_binary(sign, _single(left), _single(right))]
        return left

    def operand(self) -> _Vector:
        token = self.tokens[-1]
        if not re.match(r"""[-+!(\w.]|["'`].""", token) or token == "!=":
            raise self.unexpected("a name or a value")
        self.tokens.pop()
        if token == "(":
            inside = self.expression(0)
            self.expect(")")
            return inside
        if token == "!":
            negated = _single(self.expression(_BINDING["!"]))
            return [_Term(f"not {negated.at(_Level.SUM)}", _Level.NOT)]
        if token in "+-":
            signed = _single(self.expression(_BINDING["sign"]))
            return [_Term(token + signed.at(_Level.SIGN), _Level.SIGN)]
        return _call(token, self.arguments()) if self.tokens[-1] == "(" else [_atom(token)]

    def arguments(self) -> _Vector:
        self.expect("(")
        found = [] if self.tokens[-1] == ")" else self.expression(0)
        while self.tokens[-1] == ",":
            self.tokens.pop()
            found += self.expression(0)
        self.expect(")")
        return found

    def expect(self, token: str) -> None:
        if self.tokens[-1] != token:
            raise self.unexpected(repr(token) if token else "an operator")
        self.tokens.pop()

    def unexpected(self, wanted: str) -> DeadheatError:
        token = self.tokens[-1]
        hint = "Compare with ==." if token == "=" else 'Write it as in: mode == "a" & ants > 10.'
        found = f"has {token!r}" if token else "ends"
        return DeadheatError(f"{self.text[:200]!r} {found} where {wanted} should be. {hint}")


def _single(terms: _Vector) -> _Term:
    if len(terms) != 1:
        raise DeadheatError(
            f"c({', '.join(term.text for term in terms[:9])}) stands where one value should be. "
            "To test for one of several values, use %in%."
        )
    return terms[0]


def _atom(token: str) -> _Term:
    if token[0] in "\"'":
        return _Term(repr(unquote(token)).replace("\\'", r"\x27"))
    if type(number := read_value(token.removesuffix("L"))) in (int, float):
        return _Term(repr(number))
    if token in _CONSTANTS:
        return _Term(_CONSTANTS[token])
    if not _USABLE_NAME.fullmatch(name := token.strip("`")):
        raise DeadheatError(
            f"a condition cannot refer to {name!r}. If it is text, put it in quotes; "
            "if it is a parameter, give it another name that starts with a letter."
        )
    return _Term(name)


def _binary(sign: str, left: _Term, right: _Term) -> _Term:
    word, level = _OPERATORS[sign]
    chains = level not in (_Level.COMPARISON, _Level.POWER)
    return _Term(f"{left.at(level + (not chains))} {word} {right.at(level + 1)}", level)


def _member(value: _Term, choices: _Vector, guard: bool) -> _Term:
    test = f"{value.at(_Level.SUM)} in [{', '.join(choice.text for choice in choices)}]"
    if guard:
        return _Term(f"active({value.text}) and {test}", _Level.AND)
    return _Term(test, _Level.COMPARISON)


def _sequence(first: _Term, last: _Term) -> _Vector:
    start, end = read_value(first.text), read_value(last.text)
    if not isinstance(start, int) or not isinstance(end, int) or abs(end - start) >= MAX_SEQUENCE:
        raise DeadheatError(
            f"{first.text}:{last.text} must span at most {MAX_SEQUENCE} whole numbers, "
            "given as such. Use >= and <= instead."
        )
    return [_Term(str(number)) for number in range(min(start, end), max(start, end) + 1)]


def _call(function: str, arguments: _Vector) -> _Vector:
    if function == "c":
        return arguments
    if function in _OF_ONE:
        return [_Term(_OF_ONE[function].format(_single(arguments).text))]
    if function not in _OF_MANY:
        known = ["c", *_OF_MANY, *_OF_ONE]
        raise DeadheatError(f"the function {function!r} is not known. {suggest(function, known)}")
    if len(arguments) < 2 and function != "round":
        return [_single(arguments)]
    return [_Term(f"{_OF_MANY[function]}({', '.join(term.text for term in arguments)})")]
