"""A clock that cannot be fair gives no result, and what comes too late is explained."""

import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import time

import pytest

from deadheat.core.errors import DeadheatError
from deadheat.core.runs import Budget
from deadheat.running.commands import starts
from deadheat.running.cores import usable_cores
from deadheat.running.kinds.command import CommandSolver
from tests.running.bench import observed, seconds, work

CLIENT = """
    import socket
    server = socket.socket(socket.AF_UNIX); server.connect('socket'); server.recv(1)
    """
UNSYNCED = r"""
#include <iostream>
int main(int, char **) {
    std::ios::sync_with_stdio(false);
    std::cout << "cost 90" << std::endl << "cost 80\ncost 70\n" FLUSH;
    for (volatile int spin = 0;; spin = spin + 1) {}
}
"""


@pytest.fixture
def server(bench, monkeypatch):
    monkeypatch.chdir(bench.folder.parent)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"{bench.folder.name}/socket")
        listener.listen()

        def serve():
            while True:
                try:
                    client = listener.accept()[0]
                except OSError:
                    return
                time.sleep(0.15)
                client.close()

        threading.Thread(target=serve, daemon=True).start()
        yield
        listener.shutdown(socket.SHUT_RDWR)


@observed
@pytest.mark.parametrize("kind", ["script", "function"])
def test_work_done_by_a_server_has_no_result_on_the_cpu_clock(bench, server, kind):
    solver = getattr(bench, kind)(
        CLIENT + ("print('cost 1')" if kind == "script" else "run.report(1)")
    )
    with pytest.raises(DeadheatError, match=r"waited on the socket socket.*`elapsed_seconds`"):
        bench.run(solver, seconds(0.3), problem="opaque")
    result = bench.run(solver, Budget("elapsed_seconds", 5), problem="opaque")
    assert result.cost == 1 and result.trace.seconds[0] >= 0.15 > result.cpu_seconds


def test_a_run_is_stopped_by_the_wall_clock_under_an_elapsed_budget(bench):
    solver = bench.shell("echo cost 9; echo cost 8; echo cost 7; sleep 5; echo cost 1")
    result = bench.run(solver, Budget("elapsed_seconds", 0.3), problem="opaque")
    assert (result.status, result.cost) == ("ok", 7) and 0.3 <= result.elapsed_seconds < 1


@pytest.fixture
def one_crowded_core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    rivals = [
        subprocess.Popen(["sh", "-c", "while :; do :; done"], start_new_session=True) for _ in "ab"
    ]
    yield
    for rival in rivals:
        rival.kill()
        rival.wait()
    os.sched_setaffinity(0, cores)


@observed
@pytest.mark.slow
def test_a_solver_that_reads_the_wall_clock_has_no_result_on_a_crowded_machine(
    bench, one_crowded_core
):
    wait = "end = time.CLOCK() + run.budget * 0.95\nwhile time.CLOCK() < end: pass\nrun.report(1)"
    with pytest.raises(DeadheatError, match="times itself by the wall clock"):
        bench.run(bench.function(wait.replace("CLOCK", "time")), seconds(0.3), problem="opaque")
    fair = bench.function(wait.replace("CLOCK", "process_time"))
    assert bench.run(fair, seconds(0.3), problem="opaque").cost == 1
    for share in (0.28, 0.33):  # of a core, which is what it gets, so it ends with the wall clock
        early = bench.function(f"burn(time.process_time() + {share} * 0.3); run.report(1)")
        assert bench.run(early, seconds(0.3), problem="opaque").cost == 1
    command = bench.shell('timeout $1 sh -c "while :; do :; done"; echo cost 1', "{cpu_seconds}")
    with pytest.raises(DeadheatError, match="times itself by the wall clock"):
        bench.run(command, seconds(0.5), problem="opaque")


@observed
@pytest.mark.skipif(not shutil.which("c++"), reason="needs a C++ compiler")
def test_lines_left_in_a_programs_own_buffer_stop_the_experiment(bench):
    def run(flush, pattern=None):
        command = ["c++", "-xc++", f"-DFLUSH={flush}", "-", "-o", bench.folder / "solver"]
        subprocess.run(command, input=UNSYNCED, text=True, check=True)
        solver = CommandSolver(("./solver",), bench.folder, pattern=pattern)
        return bench.run(solver, seconds(0.05), problem="opaque")

    with pytest.raises(DeadheatError, match=r"still in a buffer of its own.*std::endl"):
        run("")
    assert run("<< std::flush").cost == 70


@observed
def test_so_do_lines_left_in_a_pipe_under_a_pattern(bench):
    script = "echo best 90; (echo 80; echo 70; while :; do :; done) | sed 's/^/best /' | cat"
    with pytest.raises(DeadheatError, match="stdbuf"):
        bench.run(bench.shell(script, pattern=re.compile(r"best (?P<cost>\d+)")), seconds(0.1))


@pytest.mark.parametrize(
    ("first", "status", "cost"),
    [("", "no-solution", float("inf")), ("run.report(92)", "ok", 92)],
)
def test_a_result_that_is_told_only_after_the_deadline_is_explained(bench, first, status, cost):
    result = bench.run(
        bench.function(f"{first}\nwhile not run.done: pass\nrun.report(76)"), seconds(0.05)
    )
    assert (result.status, result.cost) == (status, cost)
    assert "its cost 76 came at 0.05" in result.reason and "after the deadline" in result.reason


@pytest.mark.slow
def test_a_program_that_stops_counting_is_not_left_to_spin(bench):
    began = time.monotonic()
    result = bench.run(bench.shell("echo cost 92 work 40; while :; do :; done"), work(1000))
    assert (result.status, result.cost) == ("timeout", 92) and "print `work N`" in result.reason
    assert starts._LEAST_SILENCE_SECONDS < time.monotonic() - began < 120


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/user/job", {"user/cpu.max": "150000 100000", "user/job/cpu.max": "max 100000"}),
        ("0::/", {"cpu.max": "50000 100000"}),
        (
            "3:cpu,cpuacct:/a",
            {"cpu,cpuacct/cpu.cfs_quota_us": "100", "cpu,cpuacct/cpu.cfs_period_us": "100"},
        ),
    ],
)
def test_a_control_groups_quota_limits_the_cores(tmp_path, monkeypatch, membership, files):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    assert usable_cores(tmp_path) == 64
    for name, text in {"../../../proc/self/cgroup": membership, **files}.items():
        path = (tmp_path / "sys/fs/cgroup" / name).resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text + "\n")
    assert usable_cores(tmp_path) == 1


@observed
def test_lines_that_a_filter_has_yet_to_reword_stop_the_experiment(bench):
    source = "for cost in range(3000, 1500, -1): print(f'best={cost}')\nwhile True: pass"
    (bench.folder / "solver.py").write_text(source)
    script = f"{sys.executable} -IS $1 solver.py | sed 's/best=/cost /'"
    with pytest.raises(DeadheatError, match="stdbuf"):
        bench.run(bench.shell(script), seconds(0.3), problem="opaque")
    assert bench.run(bench.shell(script, "-u"), seconds(0.3), problem="opaque").cost == 1501


@observed
@pytest.mark.skipif(not shutil.which("mawk"), reason="needs mawk, which reads in blocks")
def test_so_do_lines_that_a_filter_has_read_and_not_yet_passed_on(bench):
    source = "(seq -f 'Best %g' 2000 -1 1500; while :; do :; done)"
    script = source + " | mawk $1 '{{ print \"cost\", $2; fflush() }}'"
    with pytest.raises(DeadheatError, match="-W interactive"):
        bench.run(bench.shell(script), seconds(0.1), problem="opaque")
    assert (
        bench.run(bench.shell(script, "-Winteractive"), seconds(0.1), problem="opaque").cost == 1500
    )


@observed
def test_so_do_lines_that_are_held_as_java_holds_them(bench):
    source = """
        print("cost 99")
        held = bytes(n for last in b"876" for a in (*b"cost ", last, 10) for n in (a, 0))
        burn(100)
    """
    with pytest.raises(DeadheatError, match=r"out\.flush\(\) in Java"):
        bench.run(bench.script(source), seconds(0.2), problem="opaque")


def test_lines_of_its_instance_are_not_taken_for_its_own(bench):
    bench.instance.write_text("items 3\ncost 5\ncost 7\ncost 9\n")
    source = "given = open(sys.argv[1], 'rb').read(); print('cost 21'); burn(100)"
    assert bench.run(bench.script(source, "{instance}"), seconds(0.2), problem="opaque").cost == 21
