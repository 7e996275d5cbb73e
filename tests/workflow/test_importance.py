"""An experiment's tunings give the tables of importance and effects."""

import json

import pytest

from tests.workflow.lab import Lab

SOLVER = """#!/bin/sh
echo cost $((900000 + 3000 * $1 + 1000 * $2 + $4 % 2000)) work 5
"""


@pytest.mark.slow
def test_the_repeats_are_pooled_on_the_class_that_was_tuned_on(tmp_path):
    lab = Lab(tmp_path).furnish()
    lab.write("linear", SOLVER)
    space = {name: {"range": [0, 9], "integer": True} for name in "abc"}
    command = ["./linear", "{a}", "{b}", "{c}", "{seed}", "{instance}", "{work}"]
    start = [{"a": 5, "b": 5, "c": 5}]
    lab.set("algorithms.guesser", {"command": command, "space": space, "start": start})
    lab.set("tuning", {"runs": 100, "repeats": 2})
    other = {"generator": "uniform", "settings": {"size": 7}, "test": 2, "tuned_on": "small"}
    lab.set("classes.other", other)
    lab.run_here("report")

    shares, effects = lab.table("importance"), lab.table("effects")
    assert set(zip(shares["class"], shares["algorithm"], strict=True)) == {("small", "guesser")}
    assert shares["parameter"].tolist() == ["a", "b", "c"] and set(shares["runs"]) == {200}
    assert shares["share"].tolist() == pytest.approx([0.9, 0.1, 0], abs=0.05)
    tunings = lab.table("tuning").query("algorithm == 'guesser'")
    marked = effects.query("parameter == 'a'").groupby("mark")["value"].agg(list)
    assert marked["tuned"] == [json.loads(each)["a"] for each in tunings["parameters"]]
    assert marked["start"] == [5]
