import numpy as np
import pytest

from deadheat.core.errors import DeadheatError
from deadheat.core.measures import Analysis
from deadheat.stats import studies
from deadheat.stats.analyse import analyse
from deadheat.stats.design import check_size
from tests.report import synthetic

CONTROL = Analysis(control="mine")


def ten_algorithms(instances, runs=1):
    """`mine` is the fifth, and the best on every instance."""
    rng = np.random.default_rng(0)
    names = [*"abcd", "mine", *"efghi"]
    return {name: 100 + (name != "mine") + rng.random((instances, runs)) for name in names}


def test_ten_instances_decide_nine_pairs_but_not_forty_five(evidence_of):
    evidence = evidence_of(ten_algorithms(10))
    every_pair, found = analyse(evidence, Analysis()), analyse(evidence, CONTROL)
    assert set(every_pair.pairwise.winner) == {""}
    assert (every_pair.classes.needed[0], found.classes.needed[0]) == (11, 9)
    assert found.classes.enough[0]
    assert list(found.pairwise.b) == list("abcdefghi")
    assert set(found.pairwise.a) == set(found.pairwise.winner) == {"mine"}
    assert list(found.pairwise.p_value) == pytest.approx([9 * 2 / 2**10] * 9)


def test_each_instance_of_a_small_class_has_only_the_controls_pairs(evidence_of):
    own = analyse(evidence_of(ten_algorithms(2, runs=6)), CONTROL).instance_verdicts
    assert list(own.a) == list(own.winner) == ["mine"] * 18
    assert list(own.p_value) == pytest.approx([18 * 2 / 924] * 18)


def test_a_rival_that_beats_the_control_leads_nobody_else():
    evidence = synthetic.evidence({"best": (10, 1), "mine": (100, 10), "worst": (1000, 100)})
    assert "best" in set(analyse(evidence, Analysis()).leaders.algorithm)
    found = analyse(evidence, CONTROL)
    assert list(found.pairwise.winner) == ["best", "mine"]
    assert list(found.pairwise.p_a_better.round()) == [0, 1]
    assert set(found.over_time.a) == {"mine"}
    assert found.leaders.empty


def test_studies_compare_every_pair_of_settings():
    evidence = synthetic.evidence({"1": (10, 1), "2": (100, 10), "3": (1000, 100)})
    found = studies.compare_settings(evidence, list("123"), CONTROL, seed=0)
    assert (len(found.pairwise), found.control) == (3, "")
    assert len(studies.levels(evidence, CONTROL)[0]) == 3


def test_a_class_without_the_control_is_refused(evidence_of):
    with pytest.raises(DeadheatError, match=r"class 'c': the control 'mine' has no runs"):
        analyse(evidence_of({"a": [[1]], "b": [[2]]}), CONTROL)


def test_the_limits_of_size_count_the_controls_pairs():
    with pytest.raises(DeadheatError, match="name a control"):
        check_size(100, 100, 100, 0.05)
    check_size(100, 100, 100, 0.05, has_control=True)
    with pytest.raises(DeadheatError, match="251 algorithms, and the limit is 250"):
        check_size(251, 100, 251, 0.05, has_control=True)
