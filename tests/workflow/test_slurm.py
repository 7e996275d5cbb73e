"""With DEADHEAT_TEST_SLURM=1, where sbatch works and the nodes see pytest's --basetemp."""

import os

import pytest

from tests.workflow.lab import FIRST_CALLS

pytestmark = pytest.mark.skipif(
    not os.environ.get("DEADHEAT_TEST_SLURM"), reason="DEADHEAT_TEST_SLURM is not set"
)


def test_a_race_that_hits_its_time_limit_goes_on_to_the_local_tables(lab, reference, monkeypatch):
    monkeypatch.setenv("PAUSE", "6")  # the race then takes 90 s on two cores
    printed = lab.run("tune", "--workflow-profile", "slurm", "--set-resources", "race:runtime=1")
    assert printed.count("submitted") >= 4  # two sets of instances, and the race at least twice
    assert 30 < lab.calls()["guesser"] <= 30 + 2 * 3
    monkeypatch.delenv("PAUSE")
    lab.run("--workflow-profile", "slurm")
    assert lab.calls() == FIRST_CALLS | {"guesser": 12}
    assert lab.timeless_tables() == reference.timeless_tables()
