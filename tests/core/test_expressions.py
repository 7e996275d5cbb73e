import pytest

from deadheat.core.errors import DeadheatError
from deadheat.core.expressions import Expression


@pytest.mark.parametrize(
    ("text", "values", "holds"),
    [
        ("a > 10", {"a": 5}, False),
        ("a > 10", {"a": "5"}, False),
        ("a == '1'", {"a": 1}, True),
        ("1 < a <= 3", {"a": 3}, True),
        ("mode in ('ab')", {"mode": "a"}, False),
        ("mode not in ['a', 'b']", {"mode": "c"}, True),
        ("mode == 'a or b'", {"mode": "a or b"}, True),
        ("lambda * 2 > pop.size", {"lambda": 3, "pop.size": 5}, True),
        ("a < 1e-3", {"a": 0.0001}, True),
        ("on == true and not(b)", {"on": True, "b": 0}, True),
        ("a != 1", {}, False),
        ("not a == 1", {}, False),
        ("a == 1 or b == 2", {"a": 1}, True),
        ("not active(a)", {}, True),
        ("1 / a > 0", {"a": 0}, False),
        ("9 ** 9 ** 9 ** 9 > a", {"a": 1}, False),
    ],
)
def test_what_holds(text, values, holds):
    assert Expression(text).holds(values) is holds


@pytest.mark.parametrize(
    "text",
    [
        "__import__('os').system('true')",
        "a.b()",
        "[x for x in a]",
        "a[0]",
        "a = 1",
        "f'{a}'",
        "(" * 500 + "a" + ")" * 500,
        "a" + "+a" * 5000,
    ],
    ids=lambda text: text[:20],
)
def test_code_is_refused_rather_than_run(text):
    with pytest.raises(DeadheatError, match="not an expression"):
        Expression(text)


def test_ordering_text_is_an_error_rather_than_alphabetical():
    with pytest.raises(DeadheatError, match="numbers only"):
        Expression("level > 'low'").holds({"level": "high"})
