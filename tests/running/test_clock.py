"""Each solver prints its own CPU clock as its cost, so the test can hold ours against it.

A busy machine can make any one reading late, but never early.
"""

import shutil
import statistics
import subprocess

import pytest

from deadheat.running import processes
from deadheat.running.kinds.command import CommandSolver
from tests.running.bench import seconds

ROUNDING = 0 if processes.HAS_PROC else 0.02
"""psutil gives user time and system time each rounded down to a tick of 10 ms."""

UNFLUSHED_C = r"""
#include <stdio.h>
#include <time.h>
int main(void) {
    for (int step = 1; step <= 15; step++) {
        while (clock() < step * CLOCKS_PER_SEC / 50) {}
        printf("cost %f\n", -(double) clock() / CLOCKS_PER_SEC);
    }
}
"""


def assert_timed_when_they_happened(result, count):
    lags = [ours + theirs for theirs, ours, _ in zip(*result.trace, strict=True)]
    assert len(lags) == count
    assert min(lags) > -0.005 - ROUNDING
    assert statistics.median(lags) < 0.005


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_a_c_program_that_never_flushes_is_timed_line_by_line(bench):
    subprocess.run(
        ["cc", "-xc", "-", "-o", bench.folder / "solver"], input=UNFLUSHED_C, text=True, check=True
    )
    solver = CommandSolver(("./solver",), bench.folder, restart=False)
    assert_timed_when_they_happened(bench.run(solver, problem="opaque"), 15)


def test_a_python_program_that_never_flushes_is_timed_line_by_line(bench):
    source = "for step in range(15): burn(0.05 + step / 50); print('cost', -time.process_time())"
    assert_timed_when_they_happened(bench.run(bench.script(source), problem="opaque"), 15)


@pytest.mark.parametrize("kind", ["script", "function"])
def test_threads_and_children_are_on_the_clock(bench, kind):
    source = """
        import threading
        began = time.process_time()
        thread = threading.Thread(target=burn, args=(began + 0.1,))
        thread.start(); thread.join()
        if not (reaped := os.fork()):
            burn(0.1); os._exit(0)
        os.waitpid(reaped, 0)
        ready, tell = os.pipe()
        if not os.fork():
            if not os.fork():
                os.setsid(); burn(0.1); os.write(tell, b'.'); time.sleep(100)
            os._exit(0)
        os.read(ready, 1)
        """ + ("print('cost 92')" if kind == "script" else "run.report(92)")
    result = bench.run(getattr(bench, kind)(source))
    # psutil rounds three readings: the solver's, its reaped children's and the orphan's.
    least = 0.28 if processes.HAS_PROC else 0.3 - 3 * ROUNDING
    assert least < result.trace.seconds[0] <= result.cpu_seconds < 0.45


def test_waiting_is_not_on_the_clock(bench):
    result = bench.run(bench.shell("sleep 0.4; echo cost 92"), seconds(0.2))
    assert (result.status, result.cost) == ("ok", 92)


@pytest.mark.parametrize(("late_solution", "checked"), [("1 2 3", True), ("3 2 1", False)])
def test_after_the_deadline_only_a_solution_for_the_last_cost_in_time_is_taken(
    bench, late_solution, checked
):
    source = f"""
        def farewell(*_):
            print('cost 76'); print('solution {late_solution}'); sys.exit(1)
        signal.signal(signal.SIGTERM, farewell)
        print('cost 92'); burn(100)
    """
    result = bench.run(bench.script(source), seconds(0.2))
    assert (result.status, result.trace.cost, result.checked) == ("ok", [92], checked)
    assert 0.2 <= result.cpu_seconds < 0.3


def test_a_python_solver_gains_nothing_by_going_past_the_deadline(bench):
    body = """
        run.report(92)
        while not run.done: pass
        run.report(92, [0, 1, 2])
        run.report(76, [2, 1, 0])
    """
    result = bench.run(bench.function(body), seconds(0.1))
    assert (result.status, result.trace.cost, result.checked) == ("ok", [92], True)
    assert 0.1 <= result.cpu_seconds < 0.11


def test_a_program_that_times_itself_and_prints_as_it_exits_is_in_time(bench):
    solver = bench.script(
        "burn(float(sys.argv[1])); print('cost 92')", "{cpu_seconds}", restart=True
    )
    result = bench.run(solver, seconds(0.5))
    assert (result.status, result.cost, result.restarts) == ("ok", 92, 0)
    assert 0.48 - ROUNDING <= result.trace.seconds[0] <= 0.5


def test_an_early_finisher_restarts_with_a_new_seed_and_what_is_left(bench):
    source = "burn(0.1); print(*sys.argv[1:], file=open('starts', 'a')); print('cost', sys.argv[1])"
    solver = bench.script(source, "{seed}", "{cpu_seconds}", restart=True)
    result = bench.run(solver, seconds(0.48), problem="opaque", maximize=True)
    starts = [line.split() for line in (bench.folder / "starts").read_text().splitlines()]
    seeds, told = [int(seed) for seed, _ in starts], [float(left) for _, left in starts]
    assert len(set(seeds)) == len(seeds) >= 4
    assert told[0] - told[2] == pytest.approx(0.21, abs=0.03)
    assert result.cost <= -max(seeds[:4])
    assert result.trace.seconds == sorted(result.trace.seconds)
    assert result.cpu_seconds > 0.43
