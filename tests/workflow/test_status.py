"""`deadheat status`, the estimate of the time left, and repeats as separate jobs."""

import contextlib
import queue
import re
import time
from pathlib import Path

import pytest

from deadheat.commands.prune import forget_failures
from deadheat.commands.status import status
from deadheat.planning import plan, tunings
from deadheat.resolving.load import load_experiment
from deadheat.stages import job
from deadheat.store.layout import write_json
from deadheat.store.tallies import Tally
from deadheat.store.tunings import read_tuning
from deadheat.terminal import progress
from deadheat.terminal.announcements import opening
from deadheat.terminal.outline import outline
from deadheat.terminal.progress import Pace
from tests.running.bench import processes_in
from tests.workflow.lab import GUESSER, SAYER, Lab


def status_of(lab):
    with contextlib.chdir(lab.folder):
        return "\n".join(status(Path(lab.file.name)))


def files_of(lab):
    return {path: path.stat().st_mtime_ns for path in lab.folder.rglob("*")}


def test_before_a_run_it_says_what_is_to_come_and_writes_nothing(lab):
    lab.set("budget", {"cpu_seconds": 60})
    lab.set("algorithms.sayer.command", ["./sayer", "{instance}", "{seed}"])
    before, said = files_of(lab), status_of(lab)
    assert "trial has not begun" in said and "Left to run: 54 min" in said
    assert "Tuning: 0 of 30 runs done\nTesting: 0 of 24 runs done" in said
    assert files_of(lab) == before


def test_after_a_run_it_names_the_report_and_no_winner(finished):
    before, said = files_of(finished), status_of(finished)
    assert "trial is finished. Report: results/trial/report.html" in said
    assert "Testing: 24 of 24 runs done" in said and "No run has failed" in said
    assert re.search(r'guesser on small \(final\): {"x": 0\.\d+}', said)
    assert "sayer" not in said and files_of(finished) == before
    next(finished.results.glob("cache/jobs/test/*.count")).unlink()  # as in an archive
    assert "No run has failed" not in status_of(finished)


@pytest.mark.parametrize("lost", ["report.html", "cache/jobs/test/*.done", "cache/shards/*"])
def test_it_is_not_finished_once_a_part_has_gone(finished, lost):
    next(finished.results.glob(lost)).unlink()
    assert "trial is stopped" in status_of(finished)


def test_an_exception_shows_no_test_cost_and_goes_by_its_algorithms_new_name(lab):
    stuck = "    if rng.random() < 0.3:\n        raise ValueError('at 121.8')\n    time.sleep"
    lab.write("guesser.py", GUESSER.replace("    time.sleep", stuck))
    entry = {"solver": "guesser.py:solve", "fixed": {"x": 0.5}}
    lab.set("algorithms", {"old": entry, "other": entry | {"fixed": {"x": 0}}})
    lab.run_here()
    lab.set("algorithms", {"new": entry, "other": entry | {"fixed": {"x": 0}}})
    assert re.search(r"new, \d+ in testing: crashed .*ValueError: at ###\.#", status_of(lab))


def test_failures_have_their_cause_but_no_test_cost_and_can_be_forgotten(lab):
    raises = "    if params['x'] > 0.7:\n        raise ValueError('too bold')\n    time.sleep"
    lab.write("guesser.py", GUESSER.replace("    time.sleep", raises))
    lab.write("sayer", f"{SAYER}[ $(($2 % 2)) = 0 ] || exit 3\n")
    lab.run_here()
    (tuning,) = lab.results.glob("cache/tunings/*")
    said = status_of(lab)
    assert "trial is stopped" in said
    assert re.search(
        f"guesser, {len(read_tuning(tuning).failures)} in tuning: crashed.*too bold", said
    )
    crashes = int(re.search(r"sayer, (\d+) in testing: crashed \(it exited with code 3", said)[1])
    assert "cost ###### work #" in said and "deadheat replay experiment.yaml r" in said
    with contextlib.chdir(lab.folder):
        forget_failures(lab.file, dry_run=False)
    said = status_of(lab)
    assert f"Testing: {24 - crashes} of 24" in said and "crashed" not in said


@pytest.mark.slow
def test_during_a_run_it_follows_the_version_that_is_running(lab, monkeypatch):
    monkeypatch.setenv("PAUSE", "0.5")
    lab.set("tuning.runs", 200)
    head = lab.start("--cores", "2")
    try:
        while not ("left" in (said := status_of(lab)) and "not final" in said):
            assert head.poll() is None
            time.sleep(0.5)
        whole = lab.file.read_text()
        lab.file.write_text("name: [half edited")
        said = lab.deadheat("status", lab.file.name)
        assert f"(process {head.pid}), with about" in said and "1 of its jobs is making" in said
        assert re.search(r"Tuning: [1-9]\d* of 200 runs done", said)
    finally:
        head.kill()
        head.wait()
    assert processes_in(lab.folder, patience=10) == []
    lab.file.write_text(whole)
    (journal,) = lab.results.glob("cache/journals/tuning/*")
    said, runs = status_of(lab), len(journal.read_text().splitlines())
    assert "trial is stopped" in said and f"Tuning: {runs} of 200" in said and "not final" in said


def test_an_allowance_below_one_budget_is_counted_as_it_is(lab):
    lab.set("objective", "time")
    lab.set("tuning", {"work": 3})
    with contextlib.chdir(lab.folder):
        jobs = plan.Plan(load_experiment(lab.file)).jobs.values()
        (race,) = (job for job in jobs if job.stage == "tune")
        with Tally(race.file("count")) as tally:
            tally.made(1.5 / 30)
    assert "Tuning: 50% done" in status_of(lab)


def test_no_time_left_is_given_from_a_tuners_first_capped_runs():
    """For 10 s they spend a hundredth of what later runs do, and 5 s went on starting."""
    pace, made, estimates = Pace(), 0, []
    for second in range(5, 100):
        made += 0.01 if second < 15 else 1
        pace.note(second, made)
        if (left := pace.seconds_for(200 - made, must_be_steady=True)) is not None:
            estimates.append(left / (200 - made))
    assert len(estimates) > 50 and min(estimates) > 0.99 and max(estimates) < 1.2


@pytest.mark.slow
def test_repeats_in_separate_jobs_choose_the_same_and_repeat_no_run(lab, tmp_path, monkeypatch):
    apart = Lab(tmp_path / "apart").furnish()
    for each in (lab, apart):
        each.set("tuning.repeats", 2)
    calls = lab.run_here()
    monkeypatch.setattr(tunings, "JOB_SECONDS", 0.005)
    assert lab.run_here("tune") == {}
    assert len(list(lab.results.glob("cache/jobs/tune/*.done"))) == 3
    assert lab.run_here() == {} and apart.run_here() == calls
    for path in lab.results.glob("cache/tunings/*"):
        assert (
            read_tuning(apart.folder / path.relative_to(lab.folder)).race == read_tuning(path).race
        )


@pytest.mark.parametrize(
    "study",
    [
        {"ablation": True, "start": [{"x": 1}]},
        {
            "ablation": True,
            "start": [{"x": 1, "y": 0}],
            "space": {"x": {"range": [0, 1]}, "y": {"choices": [0, 1]}},
        },
        {"sweep": {"parameter": "x", "values": [0, 1]}, "space": {"x": {"choices": [0, 1]}}},
    ],
)
def test_all_counts_are_the_plans_and_only_runs_that_were_made_are_done(lab, study):
    for key, value in study.items():
        lab.set(f"algorithms.guesser.{key}", value)
    with contextlib.chdir(lab.folder):
        planned = plan.Plan(load_experiment(lab.file))
        bound = re.search(r"30 tuning runs, 24 test runs and (up to \d+)", next(opening(planned)))[
            1
        ]
        assert f"0 of 30 runs done\nTesting: 0 of 24 runs done\nStudies: 0 of {bound}" in status_of(
            lab
        )
        lab.run_here("tune")
        for each in planned.jobs.values():
            if each.stage in ("first_runs", "test", "ablation") and not each.output.exists():
                job.do(each, threads=1)
    made = lab.calls()["guesser"] - 12
    said = status_of(lab)
    assert f"24 of 24 runs done\nStudies: {made} of {bound} runs done; no more were" in said
    next(lab.results.glob("cache/jobs/tune/*.count")).unlink()
    for tally in lab.results.glob("cache/jobs/test/*.count"):  # as in an archive
        tally.unlink()
    assert f"24 of 24 runs done\nStudies: finished, with {bound} runs" in status_of(lab)


def test_a_progress_line_counts_its_own_stage_with_the_jobs_finished_earlier(lab, monkeypatch):
    lab.set("algorithms.other", {"solver": "guesser.py:solve", "space": {"x": {"range": [0, 2]}}})
    monkeypatch.chdir(lab.folder)
    monkeypatch.setattr(progress, "say", (lines := queue.Queue()).put)
    planned = plan.Plan(load_experiment(lab.file))
    for stage in ("instances", "split"):
        for output in planned.outputs(stage):
            job.do(planned.jobs[output], threads=1)
    job.do(planned.jobs[planned.outputs("tune")[0]], threads=1)
    write_json(planned.layout.outline, parts := outline(planned.jobs.values()))
    monitor = progress.Monitor([part for part in parts if not part.is_finished], planned.layout)
    try:
        assert lines.get(timeout=30) == "Tuning: 30 of 60 runs done"
    finally:
        monitor.stop()
