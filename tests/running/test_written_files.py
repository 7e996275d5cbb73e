"""Runs never read each other's files, whatever names they give them."""

from pathlib import Path

import pytest

from deadheat.core.errors import DeadheatError
from deadheat.core.parameters import Parameter, Range
from deadheat.core.space import Space
from deadheat.running.kinds.target_runner import TargetRunner
from deadheat.running.observing.observer import UNOBSERVED_VARIABLE
from tests.running.bench import observed, seconds, work

SPACE = Space((Parameter("n", Range(0, 99, integer=True)),))
NUMBERED = [{"n": n} for n in range(1, 9)]


def costs(bench, script, workers=3, **options):
    solver = bench.shell(script, "{n}", space=SPACE, **options)
    results = bench.runs(solver, seconds(5), NUMBERED, "opaque", workers)
    return [result.cost for result in results]


@pytest.mark.parametrize(
    "script",
    [
        "echo $1 > run.par; sleep 0.02; echo cost $(cat run.par)",
        "rm -f out; echo $1 > out; sleep 0.02; echo cost $(cat out); rm out",
        "echo $1 > $$.tmp; mv $$.tmp out; sleep 0.02; echo cost $(cat out)",
        "echo $1 > in$1; ln -sf in$1 link; sleep 0.02; echo cost $(cat link)",
        "echo $1 >> table; sleep 0.02; echo cost $(tail -n 1 table)",
        "mkdir -p sub; cd sub; echo $1 > ../out; cd ..; sleep 0.02; echo cost $(cat out)",
    ],
    ids=["written", "removed", "renamed", "linked", "appended", "from elsewhere"],
)
def test_a_fixed_name_gives_each_run_its_own_cost(bench, script):
    assert costs(bench, script) == list(range(1, 9))


def test_where_programs_cannot_be_observed_they_take_turns(bench, monkeypatch):
    monkeypatch.setenv(UNOBSERVED_VARIABLE, "1")
    assert costs(bench, "echo $1 > out; sleep 0.02; echo cost $(cat out)") == list(range(1, 9))


@observed
def test_a_python_solver_that_writes_a_fixed_name_reads_its_own(bench):
    body = (
        "open('out', 'w').write(str(params['n'])); time.sleep(0.02); run.report(open('out').read())"
    )
    results = bench.runs(bench.function(body), seconds(5), NUMBERED, "opaque", workers=3)
    assert [result.cost for result in results] == list(range(1, 9))


@observed
@pytest.mark.parametrize("writing", ["echo $1 >> log", "echo $1 > best", "echo $1 > $1; cat $1"])
def test_logs_outputs_and_names_of_their_own_keep_runs_side_by_side(bench, writing):
    meet = "mkdir here$1; until [ $(ls -d here* | wc -l) -ge 3 ]; do sleep 0.01; done"
    assert costs(bench, f"{writing}; {meet}; echo cost $1") == list(range(1, 9))


def test_parallel_false_keeps_runs_apart_that_share_something_else(bench):
    script = "mkdir busy || exit 1; sleep 0.02; rmdir busy; echo cost $1"
    assert costs(bench, script, parallel=False) == list(range(1, 9))


@observed
def test_a_wrapper_whose_solver_failed_does_not_read_the_last_runs_result(bench):
    found = costs(bench, "[ $1 = 3 ] || echo $1 > result; c=$(cat result) && echo cost $c", 1)
    assert found == [1, 2, float("inf"), 4, 5, 6, 7, 8]


@observed
def test_a_warm_start_finds_nothing_of_another_run(bench):
    script = "c=$(cat best 2> /dev/null || echo $1); echo $c > best; echo cost $c"
    assert costs(bench, script) == list(range(1, 9))


@observed
def test_a_solver_that_cannot_do_without_another_runs_file_is_stopped(bench):
    script = (
        "[ -f table ] || {{ echo 5 > table; echo cost 5; exit; }}; c=$(cat table) && echo cost $c"
    )
    with pytest.raises(DeadheatError, match=r"for want of .*/table, which another run had written"):
        costs(bench, script, 1)


@observed
def test_a_solver_that_rewrites_its_input_is_stopped_before_it_does(bench):
    (bench.folder / "best").write_text("5\n")
    with pytest.raises(DeadheatError, match=r'best and then changes it.*"\{scratch\}"'):
        costs(bench, "c=$(cat best); echo $1 > best; echo cost $c")
    assert (bench.folder / "best").read_text() == "5\n"


def test_each_start_has_an_empty_folder_that_goes_with_it(bench):
    script = 'mkdir "$1/mine" && echo "$1" >> folders && echo cost 92 work 40'
    result = bench.run(bench.shell(script, "{scratch}", restart=True), work(80))
    folders = (bench.folder / "folders").read_text().split()
    assert (result.status, len(set(folders))) == ("ok", 2)
    assert not any(Path(folder).exists() for folder in folders)


def test_a_target_runner_may_ask_for_a_folder_too(bench):
    runner = TargetRunner(("sh", "-c", 'test -d "$0" && echo 5', "{scratch}"), bench.folder)
    assert bench.run(runner, seconds(1), problem="opaque").cost == 5


@observed
@pytest.mark.parametrize(
    "script",
    [
        "echo $1 >> all; echo cost $(sort -n all | head -n 1)",
        "set -e; mkdir work; echo $1 > work/$1; sleep 0.02; echo cost $(cat work/*); rm -r work",
        "mkdir -p work; echo $1 > work/$1; sleep 0.02; echo cost $(cat work/*); rm -rf work",
        "rm -f p; mkfifo p; (sleep 0.02; echo $1 > p) & echo cost $(cat p)",
        "[ -p p ] || mkfifo p; (sleep 0.02; echo $1 > p) & echo cost $(cat p)",
    ],
    ids=["best of a log", "folder", "folder if need be", "pipe", "lasting pipe"],
)
def test_nor_do_runs_meet_in_a_log_a_folder_or_a_pipe(bench, script):
    assert costs(bench, script) == list(range(1, 9))


@observed
def test_a_log_that_is_read_back_keeps_every_runs_lines(bench):
    costs(bench, "echo $1 >> all; echo cost $(cat all)", workers=1)
    assert (bench.folder / "all").read_text().split() == list("12345678")


@observed
def test_a_lasting_folder_for_outputs_keeps_runs_side_by_side(bench):
    script = "mkdir -p out; touch out/$1; echo cost $1"
    costs(bench, script, workers=1)
    meet = "touch here$1; until [ $(ls here* | wc -l) -ge 3 ]; do sleep 0.01; done"
    assert costs(bench, f"{script}; {meet}") == list(range(1, 9))


@observed
def test_a_file_of_the_users_that_it_appends_to_and_reads_stops_it(bench):
    (bench.folder / "settings").write_text("5\n")
    with pytest.raises(DeadheatError, match="then changes it"):
        costs(bench, "echo $1 >> settings; echo cost $(head -n 1 settings)")


@observed
def test_files_beside_a_generated_instance_are_kept_apart_too(bench):
    bench.site.folder.mkdir(parents=True)
    bench.instance = bench.instance.rename(bench.site.folder / "three.dat")
    script = "echo $1 > {instance}.out; sleep 0.02; echo cost $(cat {instance}.out)"
    assert costs(bench, script) == list(range(1, 9))


@observed
def test_a_solver_is_stopped_before_it_changes_its_instance(bench):
    before = bench.instance.read_text()
    with pytest.raises(DeadheatError, match="would change its instance"):
        costs(bench, "echo $1 >> {instance}; echo cost 1")
    assert bench.instance.read_text() == before
