import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deadheat.core.errors import DeadheatError
from deadheat.problems.catalog import PROBLEMS
from deadheat.problems.landscape import text_format
from deadheat.problems.landscape.instance import Landscape
from deadheat.problems.landscape.optimum import optimum

NK, TRAP = PROBLEMS["nk"], PROBLEMS["trap"]
TEXT = "c two tables\np nk 3 2 2\n1 2  0 1 2 3\n3 1  0 10 20 30\n"


def generate(tmp_path, problem, generator, **settings):
    best = problem.generators[generator](tmp_path / "drawn", np.random.default_rng(1), **settings)
    return problem.read(tmp_path / "drawn"), best


def all_costs(landscape):
    strings = itertools.product([0, 1], repeat=landscape.size)
    return [NK.evaluate(landscape, bits) for bits in strings]


@st.composite
def landscapes(draw):
    size, count = draw(st.integers(1, 6)), draw(st.integers(1, 8))
    width = draw(st.integers(1, min(size, 4)))
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    variables = [rng.permutation(size)[:width] for _ in range(count)]
    return Landscape(size, variables, rng.integers(10**6, size=(count, 2**width)))


def test_the_first_variable_of_a_table_is_the_lowest_bit_of_its_index(tmp_path):
    (tmp_path / "a").write_text(TEXT)
    landscape = NK.read(tmp_path / "a")
    assert [NK.evaluate(landscape, bits) for bits in np.eye(3, dtype=bool)] == [21, 2, 10]


@given(landscapes())
def test_the_optimum_and_the_random_cost_are_those_of_enumeration(landscape):
    costs = all_costs(landscape)
    assert optimum(landscape) == min(costs)
    assert NK.random_cost(landscape) == sum(costs) / len(costs)


@given(landscapes())
def test_what_is_written_is_read_back(tmp_path_factory, landscape):
    path = tmp_path_factory.getbasetemp() / "written.nk"
    text_format.write(path, landscape, "nk")
    found = NK.read(path)
    assert found.size == landscape.size
    assert found.variables.tolist() == landscape.variables.tolist()
    assert found.tables.tolist() == landscape.tables.tolist()


@pytest.mark.parametrize("generator", NK.generators)
@pytest.mark.parametrize("k", [0, 2, 8])
def test_an_nk_generator_returns_the_optimum(tmp_path, generator, k):
    landscape, best = generate(tmp_path, NK, generator, size=9, k=k)
    assert landscape.variables.shape == (9, k + 1)
    assert landscape.variables[:, 0].tolist() == list(range(9))
    assert best == min(all_costs(landscape))


def test_a_long_ring_has_the_optimum_of_a_dynamic_programme(tmp_path):
    landscape, best = generate(tmp_path, NK, "adjacent", size=300, k=1)
    assert landscape.variables[-1].tolist() == [299, 0]
    first_to_last = landscape.tables[0].reshape(2, 2).T
    for table in landscape.tables[1:]:
        first_to_last = (first_to_last[:, :, None] + table.reshape(2, 2).T).min(axis=1)
    assert best == first_to_last.diagonal().min()


def test_an_optimum_that_would_take_long_is_left_unknown(tmp_path):
    assert generate(tmp_path, NK, "random", size=200, k=4)[1] is None


@pytest.mark.parametrize("generator", TRAP.generators)
def test_a_trap_has_one_optimum_and_its_landmarks(tmp_path, generator):
    trap, best = generate(tmp_path, TRAP, generator, size=9, k=3)
    costs = all_costs(trap)
    assert (min(costs), costs.count(best)) == (best, 1)
    assert TRAP.worst_cost(trap) == max(costs) == 9
    assert (trap.variables.ravel().tolist() == list(range(9))) == (generator == "adjacent")


def test_a_block_gets_worse_on_the_way_to_its_optimum(tmp_path):
    trap, _ = generate(tmp_path, TRAP, "random", blocks=20, k=4)
    assert len(set(trap.tables.argmin(axis=1))) > 1
    for table in trap.tables:
        by_wrong_bits = {(int(i ^ table.argmin()).bit_count(), table[i]) for i in range(16)}
        assert by_wrong_bits == {(0, 0), (1, 4), (2, 3), (3, 2), (4, 1)}


@pytest.mark.parametrize(
    ("problem", "settings", "cause"),
    [
        (NK, {"size": 4}, "at size 4, k is 4.* 0 to 3"),
        (NK, {"size": 1000, "k": 14}, "at size 1000, k is 14.* 0 to 13"),
        (TRAP, {}, "either size or blocks"),
        (TRAP, {"size": 10, "blocks": 2}, "either size or blocks"),
        (TRAP, {"size": 12}, "size is 12, which is no multiple of k = 5"),
    ],
)
def test_bad_settings_are_refused(tmp_path, problem, settings, cause):
    with pytest.raises(DeadheatError, match=cause):
        generate(tmp_path, problem, "random", **settings)


@pytest.mark.parametrize(
    ("problem", "old", "new", "cause"),
    [
        (NK, "p nk 3 2 2\n", "", "does not start with `p nk"),
        (NK, "3 2 2", "3 2 4", "width is '4'"),
        (NK, "3 2 2", "3 99999999 2", "number of tables is '99999999'"),
        (NK, " 30", "", "need 12 numbers, but there are 11"),
        (NK, "3 1", "3 3", r"table 2 has the variables \[3, 3\]"),
        (NK, "3 1", "0 1", r"table 2 has the variables \[0, 1\]"),
        (NK, "3 1", "4 1", r"table 2 has the variables \[4, 1\]"),
        (NK, "30", "0.3", "line 4: '0.3' is not an integer"),
        (NK, "30", "-30", "table 2 has the entry -30"),
        (NK, "30", str(2**53), "a cost could reach"),
        (TRAP, "nk", "trap", "variable 1 is in 2 tables"),
    ],
)
def test_a_bad_file_is_refused_by_name(tmp_path, problem, old, new, cause):
    (tmp_path / "mine").write_text(TEXT.replace(old, new))
    with pytest.raises(DeadheatError, match=f"mine: .*{cause}"):
        problem.read(tmp_path / "mine")
