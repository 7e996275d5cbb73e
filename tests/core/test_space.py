import math
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deadheat.core.errors import DeadheatError
from deadheat.core.expressions import Expression
from deadheat.core.parameters import Choices, Parameter, Range
from deadheat.core.space import Space

SPACE = Space(
    (
        Parameter("depth", Choices((1, 2, 4), ordered=True), Expression("mode == 'greedy'")),
        Parameter("mode", Choices(("greedy", "random"))),
        Parameter("rate", Range(1e-6, 1, log=True)),
        Parameter("ants", Range(5, 100, integer=True, log=True)),
        Parameter("elite", Range(1, Expression("ants / 2"), integer=True)),
        Parameter("noise", Choices((0.1,))),
    ),
    (Expression("ants > 50 and rate < 0.1"),),
)


@given(st.lists(st.floats(0, 1), min_size=5, max_size=5))
def test_every_point_is_forbidden_or_a_valid_configuration_that_encodes_back(point):
    if (configuration := SPACE.decode(point)) is None:
        assert Space(SPACE.parameters).decode(point)["ants"] > 50
        return
    assert SPACE.complete(configuration) == configuration
    assert ("depth" in configuration) == (configuration["mode"] == "greedy")
    assert configuration["elite"] <= configuration["ants"] / 2
    again = [0 if math.isnan(place) else place for place in SPACE.encode(configuration)]
    assert SPACE.decode(again) == configuration


@pytest.mark.parametrize("domain", [Range(1, 4, integer=True), Choices((1, 2, 3, 4), ordered=True)])
def test_the_end_values_get_an_equal_share(domain):
    counts = Counter(domain.value_at((step + 0.5) / 400, {}) for step in range(400))
    assert counts == dict.fromkeys((1, 2, 3, 4), 100)


def test_a_cycle_of_conditions_is_named():
    a, b = (Parameter(x, Range(0, 1), Expression(f"{y} > 0")) for x, y in ("ab", "ba"))
    with pytest.raises(DeadheatError, match="cycle: a -> b -> a"):
        Space((a, b))
