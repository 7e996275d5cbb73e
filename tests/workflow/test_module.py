"""A user's own Snakefile, built on deadheat's."""

import subprocess
import sys

import pytest

from tests.test_manual import blocks
from tests.workflow.lab import FIRST_CALLS

MODULE = """
import deadheat, yaml
experiment = yaml.safe_load(open("experiment.yaml"))

onstart:
    open("started", "w").close()

module first:
    snakefile: deadheat.SNAKEFILE
    config: experiment

use rule * from first as first_*

module second:
    snakefile: deadheat.SNAKEFILE
    config: experiment | {"name": "second", "testing": {"runs": 1}}

use rule * from second as second_*
"""


def snakemake(lab, *words):
    command = [sys.executable, "-m", "snakemake", "--cores", "2", *words]
    done = subprocess.run(command, cwd=lab.folder, text=True, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


@pytest.mark.slow
def test_the_manuals_module_feeds_a_rule_of_ones_own(lab, reference):
    lab.set("name", "study")
    lab.results = lab.folder / "results" / "study"
    lab.write("Snakefile", blocks("docs/workflows.md", "snakemake")[0])
    assert "winners.txt" in snakemake(lab, "-n") and not (lab.folder / "results").exists()
    snakemake(lab)
    assert (lab.folder / "winners.txt").read_text().split() == ["small", "guesser"]
    assert lab.calls() == FIRST_CALLS and lab.timeless_tables() == reference.timeless_tables()
    assert "Nothing to be done" in snakemake(lab)


@pytest.mark.slow
def test_a_modules_pilot_meets_no_test_instance_and_two_modules_are_apart(lab):
    lab.write("Snakefile", MODULE)
    assert "Pilot, no evidence" in snakemake(lab, "first_pilot", "second_test")
    assert lab.calls() == {"guesser": 30 + 8 + 30 + 6, "sayer": 8 + 6}
    assert not [*lab.results.glob("**/test-*.dat"), *lab.results.glob("tested-on/*")]
    assert (lab.folder / "started").exists()


@pytest.mark.slow
def test_a_rule_beside_the_included_workflow_may_have_any_output(lab):
    own = 'rule mine:\n    input: "results/trial/tables/runs.csv"\n    output: "n"\n'
    own += '    shell: "wc -l < {input} > {output}"\n'
    lab.write(
        "Snakefile",
        f'import deadheat\nconfigfile: "experiment.yaml"\ninclude: deadheat.SNAKEFILE\n{own}',
    )
    snakemake(lab, "n")
    assert (lab.folder / "n").read_text().strip() == "25"


def test_a_dry_run_fetches_and_writes_nothing(lab):
    archive = {"url": "http://127.0.0.1:9/set.zip", "sha256": "0" * 64, "files": "data/set/*.dat"}
    lab.set("classes.small", archive | {"train": 1, "test": 1})
    before = set(lab.folder.iterdir())
    assert "would first fetch http://127.0.0.1:9/set.zip" in lab.run("-n")
    assert {path.name for path in set(lab.folder.iterdir()) - before} <= {".snakemake"}


def test_a_folder_called_default_is_not_taken_for_the_profile(lab):
    (lab.folder / "default").mkdir()
    assert "race" in lab.run("-n")
