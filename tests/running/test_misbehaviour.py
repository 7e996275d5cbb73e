"""Whatever a solver does, its run gets a status, the next run is sound, and no process is left."""

import math

import pytest

from deadheat.core.errors import DeadheatError
from deadheat.core.parameters import Choices, Parameter
from deadheat.core.space import Space
from tests.running.bench import processes_in, seconds, work

SPACE = Space((Parameter("bad", Choices((0, 1))),))
FOREVER = "\nwhile True: pass"
OUTLIVE = (
    "if not os.fork():\n    os.setsid(); signal.signal(signal.SIGHUP, signal.SIG_IGN); burn(100)"
)

MISDEEDS = {
    "exception": ("raise ValueError('my fault')", "crashed", "my fault"),
    "exit code": ("print('last words', file=sys.stderr); os._exit(3)", "crashed", "last words"),
    "segfault": ("import ctypes; ctypes.string_at(0)", "crashed", "signal 11"),
    "kills its group": ("os.kill(0, signal.SIGKILL)", "crashed", "signal 9"),
    "endless loop": (FOREVER, "ok", ""),
    "ignores SIGTERM": ("signal.signal(signal.SIGTERM, signal.SIG_IGN)" + FOREVER, "ok", ""),
    "sleeps": ("time.sleep(100)", "timeout", "wall clock"),
    "stops itself": ("os.kill(os.getpid(), signal.SIGSTOP)", "timeout", "wall clock"),
    "hoards memory": ("hoard = b'x' * 2**27; time.sleep(100)", "memory", "memory_mb is 60"),
    "child hoards memory": (
        "if not os.fork(): hoard = b'x' * 2**27\ntime.sleep(100)",
        "memory",
        "memory_mb is 60",
    ),
    "chatter on stderr": ("for _ in range(2000): os.write(2, b'cost 1\\n' * 100)", "ok", ""),
    "not UTF-8": ("os.write(1, bytes(range(256)) + b'\\xff\\n'); os._exit(1)", "crashed", "\ufffd"),
    "child outlives it": (OUTLIVE, "ok", ""),
    "child outlives its crash": (f"{OUTLIVE}\nos.abort()", "crashed", "signal 6"),
    "closes its output": ("os.close(1); os.close(2)" + FOREVER, "ok", ""),
    "reads stdin": ("input()", "crashed", "EOFError"),
}


@pytest.mark.parametrize("kind", ["command", "python"])
@pytest.mark.parametrize(("misdeed", "status", "evidence"), MISDEEDS.values(), ids=MISDEEDS)
@pytest.mark.slow
def test_a_misdeed_costs_that_run_alone(bench, kind, misdeed, status, evidence):
    indented = "\n".join(f"    {line}" for line in misdeed.splitlines())
    if kind == "command":
        source = f"print('cost 92\\nsolution 1 2 3')\nif sys.argv[1] == '1':\n{indented}"
        solver = bench.script(source, "{bad}", space=SPACE)
    else:
        solver = bench.function(f"run.report(92, [0, 1, 2])\nif params['bad']:\n{indented}")
    waits = status == "timeout"
    budget = seconds(
        2 if status == "memory" else 0.2, memory_mb=60, wall_seconds=1 if waits else 30
    )
    bad, following = bench.runs(solver, budget, [{"bad": 1}, {"bad": 0}])
    assert (bad.status, bad.cost, bad.checked) == (status, 92, True)
    assert evidence in bad.reason + bad.output
    assert (following.status, following.cost) == ("ok", 92)
    assert following.cpu_seconds < 0.1


@pytest.mark.parametrize("kind", ["command", "python"])
@pytest.mark.slow
def test_a_flood_of_output_is_drained_in_bounded_memory(bench, kind):
    flood = """
        import resource
        for _ in range(MEGABYTES): os.write(1, b'x' * 2**20)
        status = open(f'/proc/{os.getppid()}/status').read()
        peak_kb = int(status.split('VmHWM:')[1].split()[0])
        """.replace("MEGABYTES", "300" if kind == "command" else "2048")
    ending = (
        "print('\\ncost', peak_kb); sys.exit(1)"
        if kind == "command"
        else "run.report(peak_kb); 1 / 0"
    )
    solver = (bench.script if kind == "command" else bench.function)(flood + ending)
    result = bench.run(solver, seconds(60), problem="opaque")
    assert result.cost < 150_000
    assert 0 < len(result.output) <= 2000


def test_a_line_cut_short_by_a_crash_is_no_cost(bench):
    result = bench.run(bench.shell("echo cost 92; printf 'cost 7'; kill -9 $$"))
    assert (result.status, result.cost) == ("crashed", 92)


def test_a_solver_that_kills_its_supervisor_is_marked_and_the_pool_goes_on(bench):
    solver = bench.shell("[ $1 = 0 ] || kill -9 $PPID; echo cost 92", "{bad}", space=SPACE)
    bad, following = bench.runs(solver, seconds(1), [{"bad": 1}, {"bad": 0}])
    assert (bad.status, following.status) == ("crashed", "ok")


@pytest.mark.parametrize("kill", ["kill -9 $PPID", "kill -9 $$", "kill $$", "exit 137"])
def test_one_kill_from_outside_does_not_count_against_the_solver(bench, kill):
    solver = bench.shell(f"if mkdir once 2> /dev/null; then {kill}; fi; echo cost 92")
    assert bench.run(solver).status == "ok"


@pytest.mark.parametrize(
    ("body", "status", "evidence"),
    [
        ("run.report(92); run.report(float('nan'))", "invalid", "nan"),
        ("run.report(75, [2, 1, 0])", "invalid", "claimed a cost of 75, but its solution has 76"),
        ("run.report(76, 'abc')", "invalid", "not valid"),
        ("run.report('low')", "crashed", "ValueError"),
        ("sys.exit(0)", "crashed", "SystemExit"),
        ("instance.flow[0, 1] = 0", "crashed", "read-only"),
        ("pass", "no-solution", "no cost"),
        ("while True: pass", "no-solution", "no cost"),
    ],
)
def test_a_python_solver_without_a_true_result_has_no_cost(bench, body, status, evidence):
    result = bench.run(bench.function(body), seconds(0.1))
    assert (result.status, result.cost) == (status, math.inf)
    assert evidence in result.reason


@pytest.mark.parametrize("body", ["run.report(92)", "while not run.done: run.report(92)"])
def test_a_python_solver_must_count_work_under_a_work_budget(bench, body):
    result = bench.run(bench.function(body, restart=True), work(100))
    assert result.status == "invalid"
    assert "run.charge" in result.reason


def test_a_python_solver_that_ignores_its_work_budget_is_stopped(bench):
    body = "for cost in range(1000, -10**9, -1): run.charge(10); run.report(cost)"
    result = bench.run(bench.function(body), work(100), problem="opaque")
    assert (result.status, result.cost, result.trace.work[-1]) == ("ok", 991, 100)


@pytest.mark.parametrize("kind", ["script", "function"])
def test_a_solvers_child_ends_when_its_supervisor_is_killed(bench, kind):
    source = """
        if not os.fork():
            time.sleep(100)
        os.kill(os.getppid(), signal.SIGKILL)
        time.sleep(100)
    """
    assert bench.run(getattr(bench, kind)(source)).status == "crashed"
    assert processes_in(bench.folder, patience=5) == []


def test_a_thread_left_running_does_not_spend_the_next_budget(bench):
    body = """
        import threading
        if params['bad']: threading.Thread(target=burn, args=(100,)).start()
        else: time.sleep(0.2)
        run.report(92)
    """
    assert (
        bench.runs(bench.function(body), seconds(1), [{"bad": 1}, {"bad": 0}])[1].cpu_seconds < 0.05
    )


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import no_such_thing", "line 1.*no_such_thing"),
        ("def other(): pass", "defines no 'solve'"),
    ],
)
def test_a_solver_that_cannot_be_loaded_is_named(bench, source, message):
    solver = bench.function("pass")
    solver.function.path.write_text(source)
    with pytest.raises(DeadheatError, match=message):
        bench.run(solver)
