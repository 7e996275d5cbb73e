"""Experiments that are killed or damaged. DEADHEAT_KILLS=20 gives the long form."""

import os
import random
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from tests.running.bench import processes_in
from tests.workflow.lab import FIRST_CALLS, SAYER, Lab

KILLS = int(os.environ.get("DEADHEAT_KILLS", 5))
CORES = 2


def kill_everything(head, rng):
    return [head, *head.children(recursive=True)], signal.SIGKILL


def kill_the_head(head, rng):
    return [head], signal.SIGKILL


def press_ctrl_c(head, rng):
    group = []
    for process in [head, *head.children(recursive=True)]:
        with suppress(ProcessLookupError):
            group += [process] * (os.getpgid(process.pid) == head.pid)
    return group, signal.SIGINT


def kill_any_one(head, rng):
    return [rng.choice([head, *head.children(recursive=True)])], signal.SIGKILL


def wait_for_calls(lab, count, process):
    log = lab.folder / "calls"
    while process.poll() is None and (not log.exists() or len(log.read_text().split()) < count):
        time.sleep(0.005)


def interrupt(process, choose, rng):
    with suppress(psutil.NoSuchProcess):
        victims, number = choose(psutil.Process(process.pid), rng)
        for victim in victims:
            with suppress(psutil.NoSuchProcess):
                victim.send_signal(number)
    process.wait(120)


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, KILLS))]
)
def test_a_killed_experiment_ends_with_the_tables_of_an_unbroken_one(
    lab, reference, seed, monkeypatch
):
    rng = random.Random(seed)
    ways = [kill_everything, kill_the_head, press_ctrl_c, kill_any_one]
    with monkeypatch.context() as slowed:
        slowed.setenv("PAUSE", "0.02")
        process = lab.start("--cores", str(CORES))
    if seed % 5 == 4:  # any moment, also before the first run or after the last
        time.sleep(rng.uniform(0, 6))
    else:
        wait_for_calls(lab, rng.randrange(1, sum(FIRST_CALLS.values())), process)
    interrupt(process, ways[seed % len(ways)], rng)
    assert processes_in(lab.folder, patience=10) == []

    lab.run("--cores", "1")
    assert sum(lab.calls().values()) <= sum(FIRST_CALLS.values()) + CORES
    assert lab.timeless_tables() == reference.timeless_tables()


@pytest.mark.slow
def test_a_kill_between_a_jobs_end_and_snakemakes_note_of_it_hides_no_later_job(lab):
    lab.run("tune")
    for note in (lab.folder / ".snakemake" / "metadata").iterdir():
        (lab.folder / ".snakemake" / "incomplete" / note.name).write_text("{}")
    lab.run("test")
    assert lab.calls() == FIRST_CALLS


def test_torn_and_garbled_journal_lines_cost_those_runs_alone(finished):
    for stage in ("shards", "tunings"):
        shutil.rmtree(finished.results / "cache" / stage)
    (journal,) = finished.results.glob("cache/journals/tuning/*")
    content = journal.read_bytes()
    journal.write_bytes(content[:10] + bytes(20) + content[30:-15])
    assert finished.run_here() == {"guesser": 2}


@pytest.mark.slow
def test_a_second_run_of_one_experiment_is_refused_and_another_experiment_is_not(lab):
    lab.write("effort.py", "PAUSE = 100\n")
    lab.set("budget.wall_seconds", 1000)
    first = lab.start()
    try:
        wait_for_calls(lab, 2, first)
        assert "results/trial is already being run" in lab.run(fails=True)
        assert "already being run" in lab.deadheat("prune", lab.file.name, fails=True)
        lab.set("name", "other")
        lab.run("split")
        assert first.poll() is None
    finally:
        interrupt(first, kill_the_head, None)
    assert processes_in(lab.folder, patience=10) == []


@pytest.mark.slow
def test_a_program_rebuilt_in_mid_run_stops_the_experiment_rather_than_mix_versions(lab):
    lab.write(
        "sayer", SAYER.replace("echo cost", "until [ -e go ]; do sleep 0.01; done\necho cost")
    )
    lab.set("algorithms.guesser", None)
    with ThreadPoolExecutor() as pool:
        printed = pool.submit(lab.run, "test", fails=True)
        while not (printed.done() or (lab.folder / "calls").exists()):
            time.sleep(0.01)
        with (lab.folder / "sayer").open("a") as program:
            program.write("# rebuilt\n")
        lab.write("go", "")
    assert "sayer changed while the experiment was under way" in printed.result()


@pytest.mark.slow
def test_a_full_disk_is_named_and_the_same_command_goes_on(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    lab = Lab(tmp_path).furnish()
    (lab.folder / "results").symlink_to(disk)
    fill_once = "if mkdir filled; then cat /dev/zero > disk/filler; fi\necho cost"
    lab.write("sayer", SAYER.replace("echo cost", fill_once))
    is_root = os.geteuid() == 0
    if (
        not is_root
        or subprocess.run(["mount", "-t", "tmpfs", "-o", "size=5m", "none", disk]).returncode
    ):
        pytest.skip("needs the right to mount a small disk")
    try:
        assert "No space left on device" in lab.run("test", fails=True)
        (disk / "filler").unlink()
        lab.run("test")
        assert 0 < sum(lab.calls().values()) - sum(FIRST_CALLS.values()) <= CORES + 1
    finally:
        subprocess.run(["umount", disk], check=True)
