"""Times to solve: from logs to verdicts, and back."""

import numpy as np
import pandas as pd
import pytest

import deadheat
from deadheat.formats.question import Question
from tests.report.reading import page_in

BASE = np.geomspace(0.1, 5, 20)


def table(statuses=None, **times):
    rows = [
        (name, f"i{place}", time, (statuses or {}).get(name, "ok"))
        for name, own in times.items()
        for place, time in enumerate(own)
    ]
    return pd.DataFrame(rows, columns=["solver", "instance", "time", "status"])


def compare(logs, budget=100, **options):
    return deadheat.compare(logs, budget, objective="time", **options)


def by_name(results, column):
    return results.summary.set_index("algorithm")[column].to_dict()


@pytest.mark.parametrize(("speedup", "survived"), [(1.2, 1), (2.5, 2), (12, 10)])
def test_a_win_survives_no_more_than_its_speedup(speedup, survived):
    pair = compare(table(a=BASE, b=speedup * BASE)).pairwise.iloc[0]
    assert (pair.winner, pair.slowdown, pair.robust) == ("a", survived, survived >= 2)
    assert [pair.speedup_low, pair.speedup, pair.speedup_high] == pytest.approx([speedup] * 3)


def test_a_slowed_run_that_passes_the_cutoff_is_unsolved_and_zero_is_not_instant():
    never = np.full(20, np.inf)
    assert compare(table(a=np.full(20, 30), b=never)).pairwise["slowdown"][0] == 3
    assert compare(table(a=np.zeros(20), b=np.ones(20))).pairwise["slowdown"][0] == 1


def test_unsolved_runs_are_penalised_and_are_no_failures():
    logs = table({"b": "timeout"}, a=[1, 3, 12], b=[10, 10, 10])
    results = compare(logs, budget=10, penalty=2)
    assert by_name(results, "value") == {"a": 8, "b": 20}
    assert by_name(results, "solved") == {"a": 2, "b": 0}
    assert by_name(results, "failed") == {"a": 0, "b": 0}
    assert results.pairwise["speedup"][0] == pytest.approx((10 * 10 / 3) ** 0.5)
    assert "PAR2" in results.verdict


@pytest.mark.parametrize("word", ["UNKNOWN", "crash", "memout", ""])
def test_giving_up_early_is_no_success(word):
    results = compare(table({"quitter": word}, quitter=BASE / 100, honest=BASE))
    assert results.pairwise["winner"][0] == "honest"


def test_a_column_of_solved_runs_outweighs_the_status():
    logs = table(quitter=BASE / 100, honest=BASE).eval("solved = solver == 'honest'")
    assert compare(logs).pairwise["winner"][0] == "honest"


def test_the_virtual_best_solver_picks_on_each_instance():
    classes = compare(table(a=[1, 200, 200], b=[5, 2, 200])).comparison.classes.iloc[0]
    assert (classes.virtual_best, classes.ever_solved) == (pytest.approx(1003 / 3), 2)


@pytest.mark.parametrize(
    ("logs", "budget", "doubt"),
    [
        (table(a=BASE, b=BASE), None, "what the cutoff was"),
        (table({"a": "done"}, a=BASE, b=BASE), 100, "whether the run solved"),
        (table(a=BASE, b=BASE).rename(columns={"status": "end"}), 100, "'end' may say"),
        (table({"a": "timeout"}, a=np.ones(20), b=BASE), 100, "cutoffs differed"),
        (table(a=[1], b=[1]).assign(cutoff=[5, 9]), None, "budgets from 5 to 9"),
    ],
)
def test_doubts_are_asked_about(logs, budget, doubt):
    with pytest.raises(Question, match=doubt):
        compare(logs, budget)


def test_solving_nothing_is_no_dead_heat():
    results = compare(table(a=BASE + 100, b=BASE + 200), margin=1)
    assert results.pairwise["verdict"][0] == "undecided"
    assert "No run solved an instance" in results.verdict


def test_a_table_of_times_and_statuses_suggests_its_objective():
    with pytest.raises(Question, match="add objective='time'"):
        deadheat.compare(table(a=BASE, b=BASE))


def test_a_column_of_par10_shows_the_cutoff():
    logs = table({"b": "timeout"}, a=BASE, b=np.full(20, 600)).rename(columns={"time": "PAR10"})
    results = compare(logs, budget=None)
    assert results.comparison.budget == 60
    assert by_name(results, "value")["b"] == 600


def test_answers_that_disagree_need_references(tmp_path):
    logs = table({"liar": "UNSAT", "honest": "SATISFIABLE"}, liar=BASE / 10, honest=BASE)
    with pytest.raises(deadheat.DeadheatError, match="i0: unsat from liar; sat from honest"):
        compare(logs)
    right = tmp_path / "right.csv"
    logs[["instance"]].drop_duplicates().assign(answer="SAT").to_csv(right, index=False)
    results = compare(logs, references=right)
    assert results.pairwise["winner"][0] == "honest"
    assert by_name(results, "failed") == {"liar": 20, "honest": 0}


def test_a_column_for_each_solver():
    wide = pd.DataFrame({"instance": range(20), "a": BASE, "b": np.minimum(2 * BASE, 6)})
    results = compare(wide, budget=6)
    assert results.pairwise["winner"][0] == "a"
    assert by_name(results, "solved") == {"a": 20, "b": (2 * BASE < 6).sum()}


@pytest.mark.slow
def test_the_report_speaks_of_time_and_reads_back(tmp_path):
    logs = table(a=BASE, b=3 * BASE).assign(cutoff=np.tile(np.linspace(4, 8, 20), 2))
    results = compare(logs.rename(columns={"time": "wall_time"}), budget=None)
    results.write_report(tmp_path)
    text = page_in(tmp_path).text
    assert all(words in text for words in ("PAR10", "speed-up", "virtual best", "elapsed time"))
    assert "error" not in text.replace("error rate", "")
    assert {"cactus--all.pdf", "scatter--all--a--b.pdf"} <= {
        path.name for path in (tmp_path / "figures").iterdir()
    }
    runs, traces = tmp_path / "tables" / "runs.csv", tmp_path / "traces.parquet"
    for again in (deadheat.compare(runs), deadheat.compare([traces, runs])):
        pd.testing.assert_frame_equal(again.pairwise, results.pairwise)
    with pytest.raises(deadheat.DeadheatError, match=r"runs\.csv"):
        deadheat.compare(traces)
    assert "speed-up" in deadheat.load(tmp_path).instance("i3").verdict
