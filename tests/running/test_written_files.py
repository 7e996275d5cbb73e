from pathlib import Path

import pytest

from deadheat.core.errors import DeadheatError
from deadheat.resolving.load import load_experiment
from deadheat.running.contract import TargetRunner
from tests.running.bench import seconds, work
from tests.workflow.lab import Lab


@pytest.fixture
def solver_with(bench, monkeypatch):
    """A command, as read from an experiment file, that runs `script` on its first argument."""
    monkeypatch.chdir(bench.folder.parent)
    lab = Lab(bench.folder).furnish()

    def read(script, word):
        lab.write("writer", f"#!/bin/sh\nfile=${{1#--to=}}; {script}; echo cost 92\n")
        entry = {"command": ["./writer", word, "{instance}"], "restart": False}
        lab.set("algorithms", {"writer": entry})
        return load_experiment(lab.file).algorithms[0].solver

    return read


@pytest.mark.parametrize(("word", "exists"), [("best.sol", True), ("--to=best.sol", False)])
def test_a_command_that_writes_a_file_it_names_is_stopped_at_once(bench, solver_with, word, exists):
    if exists:
        (bench.folder / "best.sol").touch()
    with pytest.raises(DeadheatError, match=r'name it "\{scratch\}/best\.sol"'):
        bench.run(solver_with("echo 1 > $file", word))


@pytest.mark.parametrize("word", ["{scratch}/best.sol", "best-{seed}.sol", "--to=run.log"])
def test_each_way_out_works(bench, solver_with, word):
    solver = solver_with("echo 1 > $file || exit 1", word)
    assert bench.run(solver).status == "ok"


def test_a_command_may_read_a_file_that_it_names(bench, solver_with):
    (bench.folder / "settings.ini").write_text("cost 76\n")
    assert bench.run(solver_with("cat $file", "settings.ini")).cost == 76


def test_each_start_has_an_empty_folder_that_goes_with_it(bench):
    script = 'mkdir "$1/mine" && echo "$1" >> folders && echo cost 92 work 40'
    result = bench.run(bench.shell(script, "{scratch}", restart=True), work(80))
    folders = (bench.folder / "folders").read_text().split()
    assert (result.status, len(set(folders))) == ("ok", 2)
    assert not any(Path(folder).exists() for folder in folders)


def test_a_target_runner_may_ask_for_a_folder_too(bench):
    runner = TargetRunner(("sh", "-c", 'test -d "$0" && echo 5', "{scratch}"), bench.folder)
    assert bench.run(runner, seconds(1), problem="opaque").cost == 5
