import pytest

from deadheat.core.errors import DeadheatError
from deadheat.core.parameters import Range
from deadheat.formats.spaces.read import read_space

OLD = """
Conditionals:
var-decay | mode in {fast, 010}  # before its parameters, and one of two
var-decay | 2opt in {on}
mode {fast,slow, 010}[fast]
2opt {on, off} [on]
var-decay [1e-3, 1] [0.5]l
ants [5,100][10] il
Forbidden:
{mode = slow, 2opt=off}
"""
NEW = """
mode categorical {fast, slow, "010"} [fast]
2opt categorical {on, off} [on]
var-decay real [0.001, 1.0] [0.5] log
ants integer [5, 100] [10]log
var-decay | mode != slow && 2opt == on
{ (mode == slow) && (2opt == off) }
"""


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "x.pcs").write_text(text)
        return read_space(tmp_path / "x.pcs")

    return read


@pytest.mark.parametrize("text", [OLD, NEW])
def test_both_dialects_give_the_same_space(read, text):
    space, defaults = read(text)
    assert defaults == {"mode": "fast", "2opt": "on", "var-decay": 0.5, "ants": 10}
    assert space.by_name["ants"].domain == Range(5, 100, integer=True, log=True)
    assert space.by_name["var-decay"].domain == Range(0.001, 1, log=True)
    words = space.arguments(space.complete({"mode": 10}, defaults))
    assert " ".join(words) == "--mode 010 --2opt on --var-decay 0.5 --ants 10"
    for change in {"mode": "slow"}, {"2opt": "off"}:
        assert "var-decay" not in space.complete(change, defaults)
    with pytest.raises(DeadheatError, match="forbidden"):
        space.complete({"mode": "slow", "2opt": "off"}, defaults)


@pytest.mark.parametrize(
    ("heat", "n", "m", "is_active"),
    [("hot", 1, 1, True), ("cold", 9, 1, True), ("cold", 9, 9, False), ("warm", 2, 1, False)],
)
def test_ordinals_go_by_their_order_and_and_binds_before_or(read, heat, n, m, is_active):
    space, defaults = read(
        "heat ordinal {cold, warm, hot} [cold]\nn [1, 9] [1]i\nm [1, 9] [1]i\nx [0, 1] [0]\n"
        "x | heat > warm || n > 5 && m < n"
    )
    assert ("x" in space.complete({"heat": heat, "n": n, "m": m}, defaults)) == is_active


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("x [0, 1]", "line 2: .* is no parameter, condition or forbidden clause"),
        ("x [0, 1] [2]", "line 2: x is a number from 0 to 1, so it cannot be '2'"),
        ("x [0, 1] [1]l", "line 2: a log range must be above 0"),
        ("x {a,,b} [a]", "line 2: .* lacks a value"),
        ("mode {c} [c]", "line 2: mode is defined twice"),
        ("mod | mode in {a}", "line 2: 'mod' is no parameter. Did you mean 'mode'"),
        ("x {1} [1]\nx | mode in {c}", "line 3: mode is one of a, b, so it cannot be 'c'"),
        ("x {1} [1]\nx | mode > a", "line 3: mode's values have no order"),
        ("x {1.1, 1.10} [1.1]\nmode | x in {1.1}", "line 3: a condition cannot tell"),
        ("x [0, 9] [1]\n{x + x > 3}", "line 3: .* goes under `forbidden`"),
        ("{mode = b", "line 2: .* is not closed"),
        ("{mode = a}", "the defaults are forbidden"),
    ],
)
def test_a_mistake_is_placed(read, line, message):
    with pytest.raises(DeadheatError, match=f"x.pcs.*{message}"):
        read(f"mode {{a, b}} [a]\n{line}")
