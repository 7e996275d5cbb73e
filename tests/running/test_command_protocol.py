import json
import math
import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deadheat.core.expressions import Expression
from deadheat.core.parameters import Choices, Parameter, Range
from deadheat.core.space import Space
from deadheat.running.commands.arguments import command_line
from deadheat.running.commands.lines import Line, LineReader
from deadheat.running.contract import Request
from deadheat.running.kinds.target_runner import TargetRunner
from tests.running.bench import seconds, work


def test_improvements_are_kept_and_other_lines_ignored(bench):
    lines = "hello\\ncost 100\\ncosts of living\\ncost 120\\ncost 92 work 5\\nsolution found\\n"
    result = bench.run(bench.shell(f"printf '{lines}solution 1 2 3'"))
    assert (result.status, result.trace.cost, result.checked) == ("ok", [100, 92], True)
    assert (result.work, result.solution) == (5, "1 2 3")


@pytest.mark.parametrize(
    ("printed", "cost"), [("cost 92", 92), ("cost 92\\ncost 7", 7), ("cost 76\\nsolution 3 2", 76)]
)
def test_a_last_line_needs_no_newline(bench, printed, cost):
    result = bench.run(bench.shell(f"printf '{printed}'"))
    assert (result.status, result.cost, result.checked) == ("ok", cost, False)


def test_half_a_number_at_the_end_of_a_full_buffer_fails_the_run(bench):
    script = "seq 9999 -1 9000 | sed 's/^/cost /' | head -c 4097"
    result = bench.run(bench.shell(script), problem="opaque")
    assert (result.status, result.cost) == ("crashed", 9591)
    assert "mid-line, at the cost 95" in result.reason


@pytest.mark.parametrize(
    ("line", "cost", "work"),
    [
        ("cost 5000 (after restart)", 5000, None),
        ("cost: 5e3", 5000, None),
        ("cost=-5.5, work=7", -5.5, 7),
        ("cost 12 time 0.3 work 40", 12, 40),
        ("\x1b[32mcost 12\x1b[0m", 12, None),
        ("\ufeff\x1b[?25l\x1b(B\x1b[mcost 12", 12, None),
        ("50%\x1b[1Gcost 12", 12, None),
    ],
)
def test_a_cost_line_may_be_dressed(line, cost, work):
    assert list(LineReader(None).feed(f"{line}\n".encode())) == [Line(cost, work)]


@pytest.mark.parametrize(
    ("line", "pattern"),
    [
        *((line, None) for line in ("cost 5,000", "cost 5 000", "cost 50,5", "cost", "cost 1.2.3")),
        *((line, None) for line in ("cost of living", "cost 12ms", "cost 1 work 1,000")),
        ("best 1,000", r"best (?P<cost>\S+)"),
        ("best 12.5", r"best (?P<cost>\d+)"),
        ("best -12", r"best.*?(?P<cost>\d+)"),
    ],
)
def test_a_cost_line_that_cannot_be_read_fails_the_run_and_is_shown(bench, line, pattern):
    solver = bench.shell('echo cost 9; echo "$1"', line, pattern=pattern and re.compile(pattern))
    result = bench.run(solver, problem="opaque")
    assert result.status == "invalid" and repr(line) in result.reason


def test_an_exit_code_is_a_crash_unless_it_is_named(bench):
    crashed = bench.run(bench.shell("echo cost 92; exit 10"))
    assert crashed.status == "crashed" and "exit_codes: [10]" in crashed.reason
    named = bench.run(bench.shell("printf 'cost 92'; exit 10", exit_codes={10: None}))
    assert (named.status, named.cost) == ("ok", 92)


def test_a_start_that_does_no_work_is_the_last(bench):
    script = "echo cost 92 work $(($1 / 300 * 300)); echo work $(($1 / 300 * 300))"
    result = bench.run(bench.shell(script, "{work}", restart=True), work(1000))
    assert (result.status, result.work, result.restarts) == ("ok", 900, 1)


def test_a_pattern_reads_a_programs_own_words(bench):
    pattern = re.compile(r"best (?P<cost>\S+) after (?P<work>\d+)(?: at \[(?P<solution>.*)\])?")
    script = "echo 'cost 1'; echo '> best 92 after 3'; echo '> best 76 after 8 at [3, 2, 1]'"
    result = bench.run(bench.shell(script, pattern=pattern))
    assert (result.trace.cost, result.trace.work, result.checked) == ([92, 76], [3, 8], True)


@pytest.mark.parametrize(
    ("lines", "status", "checked"),
    [
        ("cost 76;solution 3 2 1", "ok", True),
        ("solution 3 2 1;cost 76", "ok", True),
        ("cost 76;solution 3 2 1;cost 92;solution 1 2 3", "ok", True),
        ("cost 76", "ok", False),
        ("cost 92;solution 1 2 3;cost 76", "ok", False),
        ("cost 75;solution 3 2 1", "invalid", False),
        ("cost 77;solution 3 2 1", "invalid", False),
        ("solution 3 2 1;cost 75", "invalid", False),
        ("cost 92;cost 76;solution 1 2 3", "invalid", False),
        ("cost 76;solution 2 1 0", "invalid", False),
        ("cost 76;solution 3 3 1", "invalid", False),
        ("cost 76;solution 3 2", "invalid", False),
        ("cost 92;cost nan", "invalid", False),
        ("cost -inf", "invalid", False),
        ("cost inf", "no-solution", False),
        ("solution 3 2 1", "no-solution", False),
    ],
)
def test_a_solution_must_have_the_cost_claimed(bench, lines, status, checked):
    result = bench.run(bench.shell(f"echo '{lines}' | tr ';' '\\n'"))
    assert (result.status, result.checked) == (status, checked)
    assert result.cost == (76 if status == "ok" else math.inf)


def test_an_opaque_problem_is_maximised_on_the_solvers_word(bench):
    solver = bench.shell("echo cost 3; echo cost 2; echo cost 8; echo solution 9 9")
    result = bench.run(solver, problem="opaque", maximize=True)
    assert (result.status, result.trace.cost, result.checked) == ("ok", [-3, -8], False)


def test_values_reach_the_program_as_they_are(bench):
    nasty = "a b \"c\" 'd' $(touch made) é {seed}"
    bench.instance = bench.instance.rename(bench.folder / f"{nasty}.dat")
    space = Space(
        (
            Parameter("word", Choices((nasty, 1e-3), spellings=(nasty, "1e-3"))),
            Parameter("x", Range(0, 1)),
        )
    )
    source = "import json; json.dump(sys.argv[1:], open('seen', 'w')); print('cost 92')"
    solver = bench.script(source, "{instance}", "-w={word}", "{parameters}", "{seed}", space=space)
    bench.run(solver, configuration={"word": nasty, "x": 1e-5})
    seen = json.loads((bench.folder / "seen").read_text())
    assert seen == [str(bench.instance), f"-w={nasty}", "--word", nasty, "--x", "0.00001", "7"]
    assert not (bench.folder / "made").exists()


def test_an_inactive_parameter_is_left_out_with_its_option(tmp_path):
    depth = Parameter("depth", Range(1, 9), Expression("mode == 'a'"))
    space = Space((Parameter("mode", Choices(("a", "b"))), depth))
    words = ("go", "-v", "--depth={depth}", "--depth", "{depth}", "{mode}", "${HOME}", "{{x}}")
    line = command_line(words, space, Request(0, {"mode": "b"}, "i", 1, seconds(1)), 1, 1)
    assert line == ["go", "-v", "b", "${HOME}", "{x}"]


def test_nothing_past_a_work_budget_counts(bench):
    script = "echo cost 95 work 10; echo cost 92 work 100; echo cost 76 work 101; sleep 100"
    result = bench.run(bench.shell(script), work(100))
    assert (result.status, result.trace.cost, result.trace.work) == ("ok", [95, 92], [10, 100])


def test_a_work_budget_needs_counted_work(bench):
    result = bench.run(bench.shell("echo cost 92"), work(100))
    assert result.status == "invalid"
    assert "counts none" in result.reason


@pytest.mark.parametrize(("ending", "told"), [("", ["100"]), ("echo work 33", ["100", "67", "34"])])
def test_a_command_that_was_told_its_work_restarts_only_if_it_says_what_it_spent(
    bench, ending, told
):
    solver = bench.shell(f"echo $1 >> told; echo cost 92 work 1; {ending}", "{work}", restart=True)
    bench.run(solver, work(100))
    assert (bench.folder / "told").read_text().split() == told


def test_a_target_runner_is_called_as_irace_calls_it_and_runs_to_its_end(bench):
    space = Space((Parameter("a", Range(0, 1), switch="--alpha="),))
    script = 'echo "$@" > seen; i=0; while [ $i -lt 20000 ]; do i=$((i+1)); done; echo 12.5 0.3'
    runner = TargetRunner(("sh", "-c", script, "sh"), bench.folder, space)
    result = bench.run(runner, seconds(0.001), configuration={"a": 0.5}, problem="opaque")
    assert (result.status, result.cost, result.restarts) == ("ok", 12.5, 0)
    assert result.cpu_seconds > 0.001
    configuration_id, instance_id, *rest = (bench.folder / "seen").read_text().split()
    assert configuration_id.isdigit() and instance_id.isdigit()
    assert rest == ["7", str(bench.instance), "--alpha=0.5"]


def test_a_target_runner_may_have_a_command_line_of_its_own(tmp_path):
    words = ("run", "{targetRunnerArgs}", "-i={instance}", "--seed", "{seed}", "60")
    runner = TargetRunner(words, tmp_path, Space((Parameter("a", Range(0, 1), switch="-a "),)))
    line = runner.line(Request(0, {"a": 1.0}, "x.txt", 7, seconds(1), ("--big",)))
    assert line == ["run", "-a", "1", "-i=x.txt", "--big", "--seed", "7", "60"]


@pytest.mark.parametrize(
    ("script", "status"),
    [("echo Inf", "no-solution"), ("echo 1; exit 1", "crashed"), ("echo oops", "no-solution")],
)
def test_a_target_runner_that_fails_has_no_cost(bench, script, status):
    result = bench.run(TargetRunner(("sh", "-c", script), bench.folder), problem="opaque")
    assert (result.status, result.cost) == (status, math.inf)


@given(st.lists(st.integers(0, 60), max_size=6))
def test_lines_read_the_same_wherever_the_chunks_end(cuts):
    printed = b"cost 12 work 3\r\n\xff\xfe junk\n  cost 1e1\nsolution 2 1\nwork 9\n"
    reader, ends = LineReader(None), [0, *sorted(cuts), len(printed)]
    lines = [line for a, b in pairwise(ends) for line in reader.feed(printed[a:b])]
    assert lines == [Line(12, 3), Line(10), Line(solution="2 1"), Line(work=9)]


def test_a_line_for_pasting_writes_in_the_current_folder():
    request = Request(0, {}, "i", 1, seconds(1))
    assert command_line(("go", "{scratch}/best.sol"), Space(), request, 1, 1) == [
        "go",
        "./best.sol",
    ]


@pytest.mark.parametrize(
    ("script", "cost"),
    [
        ("echo 104; echo 0.5", 104),
        ("echo 123 >&2", 123),
        ("echo 7 0.5; echo 'a warning' >&2", 7),
        ("echo 3 runs done; echo 7", 7),
        ("echo 3 errors", math.inf),
        ("echo 1 2 3", math.inf),
    ],
)
def test_a_target_runners_output_is_read_as_irace_reads_it(bench, script, cost):
    assert (
        bench.run(TargetRunner(("sh", "-c", script), bench.folder), problem="opaque").cost == cost
    )


def test_runs_in_flight_never_share_both_ids(bench):
    script = 'mkdir "$1-$2" || exit 1; sleep 0.03; rmdir "$1-$2"; echo 1'
    runner = TargetRunner(("sh", "-c", script, "sh"), bench.folder)
    results = bench.runs(runner, None, [{}] * 6, "opaque", workers=3, seeds=[1, 1, 1, 2, 3, 4])
    assert {result.status for result in results} == {"ok"}
