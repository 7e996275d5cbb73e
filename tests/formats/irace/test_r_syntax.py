import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deadheat.core.errors import DeadheatError
from deadheat.formats.irace.r_syntax import translate

VALUES = {"a": 5, "b": 2, "mode": "x y", "pop.size": 0.5, "lambda": True, "quote": "a'b\"c"}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a > 10 | b == 2 & mode == 'z'", False),
        ("a == 5 || b == 1 && mode == 'z'", True),
        ("!a == 4 & b == 1", False),
        ("!a %in% c(1, 5)", False),
        ("b * a %% 3", 4),
        ("b * a %/% 3", 2),
        ("-a %% 3", 1),
        ("-b^2", -4),
        ("b^-1", 0.5),
        ("b^3^2", 512),
        ("(b^3)**2", 64),
        ("a - (b - 1)", 4),
        ("1 + b %in% c(2)", 2),
        ("(a > 1) == (b > 1)", True),
        ("a %in% 1:5 & b %in% c(-1:1, 2L)", True),
        ('mode %in% "x"', False),
        ('mode %in% c("x y", "a|b&c#")', True),
        (r'quote == "a\'b\"c"', True),
        ("lambda == TRUE & `pop.size` < 1e0", True),
        ('as.numeric(a) > 010 | a == "5"', True),
        ("min(c(a, b), 3) + max(a) + round(1.26, 1)", 8.3),
        ("floor(a / b) + ceiling(a / b) + trunc(-a / b) + sqrt(9)", 6),
    ],
)
def test_expressions_have_the_value_that_r_gives(text, value):
    assert translate(text).evaluate(VALUES) == value


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("off == 1", False),
        ("off != 1", False),
        ("!(off == 1)", False),
        ("off == 1 | a == 5", True),
        ("off %in% c(1)", False),
        ("!(off %in% c(1))", True),
        ("is.na(off) & !is.na(a)", True),
    ],
)
def test_an_inactive_parameter_behaves_as_na(text, holds):
    assert translate(text).holds(VALUES) is holds


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a = 1", "Compare with =="),
        ("a == (1", "ends where '\\)' should be"),
        ("a == 'x", "where a name or a value should be"),
        ("a == c(1, 2)", "use %in%"),
        ("system('ls')", "'system' is not known"),
        ("a %in% 1:1000000", "at most 1000"),
        ("`2opt` == 1", "cannot refer to '2opt'"),
        ("(" * 5000 + "a" + ")" * 5000, "nested too deeply"),
    ],
    ids=lambda text: text[:20],
)
def test_what_cannot_be_translated_is_explained(text, message):
    with pytest.raises(DeadheatError, match=message):
        translate(text)


WORDS = "a b 1 2.5 'x' \" ( ) c( min( , ! - ^ : %in% %% & | == < ` . \\ TRUE"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=8))
def test_any_text_is_translated_or_refused(words):
    with contextlib.suppress(DeadheatError):
        assert set(translate(" ".join(words)).names) <= {"a", "b"}
