"""The path from a start to the tuned values, on costs whose truth is known."""

import random

import pytest

from deadheat.core.measures import ReferenceCosts
from deadheat.core.parameters import Choices, Range
from deadheat.core.runs import Status
from deadheat.tuning.ablation import MOST_STEPS, blocks_for, find_path, most_runs
from deadheat.tuning.task import Observation, Task
from tests.tuning.toys import MEAN, space_of

UNIT = Range(0, 1)


def path_of(space, start, tuned, cost, seed=0, noise=0.0, **more):
    trials, blocks = [], blocks_for(space, 500)

    def submit(trial, cap):
        trials.append(trial)
        luck = random.Random(repr(trial)).gauss(0, noise)
        value = 100 + 10 * trial.instance + cost(trial.configuration) + luck
        return lambda: Observation(value, 1, Status.OK)

    task = Task(space, (start,), (ReferenceCosts(),) * 10, 500, seed, "absolute", MEAN, **more)
    path = find_path(task, tuned, blocks, submit)
    assert len(set(map(repr, trials))) == len(trials) <= most_runs(space, blocks)
    assert path[0] == ([], [start] * len(tuned))
    assert path[-1].configurations == tuned
    return path


def names(path):
    return [" ".join(step.parameters) for step in path[1:]]


def test_it_orders_inert_conditional_and_interacting_parameters_through_noise():
    """`boost` helps only after `main`, and `depth` comes with `mode`."""
    space = space_of(
        inert=UNIT, boost=UNIT, mode=Choices(("off", "on")), depth=UNIT, main=UNIT, same=UNIT,
        when={"depth": "mode == 'on'"},
    )  # fmt: skip
    start = {"inert": 0.0, "boost": 0.0, "mode": "off", "main": 0.0, "same": 0.5}
    tuned = {"inert": 1.0, "boost": 1.0, "mode": "on", "depth": 1.0, "main": 1.0, "same": 0.5}

    def cost(values):
        gain = 4 * values["main"] + 6 * values["main"] * values["boost"]
        return -gain - 2 * values.get("depth", 0)

    for seed in range(20):
        path = path_of(space, start, [tuned], cost, seed, noise=1)
        assert names(path) == ["main", "boost", "mode", "inert"]


def test_repeats_share_one_order_and_keep_their_own_values():
    space, tuned = space_of(x=UNIT, y=UNIT), [{"x": 0.9, "y": 0.7}, {"x": 0.8, "y": 0.6}]
    path = path_of(
        space, {"x": 0.0, "y": 0.0}, tuned, lambda values: -values["x"] - 5 * values["y"]
    )
    assert names(path) == ["y", "x"]
    assert path[1].configurations == [{"x": 0.0, "y": 0.7}, {"x": 0.0, "y": 0.6}]


@pytest.mark.parametrize(("rule", "expected"), [("x > y", ["y", "x"]), ("x != y", ["x y"])])
def test_no_step_is_forbidden(rule, expected):
    space = space_of(rule, x=UNIT, y=UNIT)
    path = path_of(space, {"x": 0.0, "y": 0.0}, [{"x": 1.0, "y": 1.0}], lambda v: -9 * v["x"])
    assert names(path) == expected


def test_a_parameter_that_is_switched_off_has_no_step():
    space = space_of(mode=Choices(("off", "on")), depth=UNIT, when={"depth": "mode == 'on'"})
    path = path_of(space, {"mode": "on", "depth": 0.2}, [{"mode": "off"}], len)
    assert names(path) == ["mode"]


def test_the_last_step_of_a_long_path_takes_all_that_is_left():
    weights = {f"p{number}": number for number in range(30)}
    start, tuned = dict.fromkeys(weights, 0.0), dict.fromkeys(weights, 1.0)
    path = path_of(
        space_of(**dict.fromkeys(weights, UNIT)), start, [tuned],
        lambda values: -sum(weights[name] * value for name, value in values.items()),
        deterministic=True,
    )  # fmt: skip
    assert names(path)[:-1] == [f"p{29 - step}" for step in range(MOST_STEPS - 1)]
    assert len(path[-1].parameters) == 30 - MOST_STEPS + 1


def test_a_start_that_was_kept_needs_no_run():
    start = {"x": 0.5}
    assert names(path_of(space_of(x=UNIT), start, [start], lambda _: 1 / 0)) == []
