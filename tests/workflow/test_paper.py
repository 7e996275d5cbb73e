"""What an experiment writes for a paper, and the integral objective, through the real Snakemake."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from deadheat.core.errors import DeadheatError
from deadheat.problems.lookup import find_problem
from deadheat.resolving.load import load_experiment
from tests.report.reading import page_in

PATIENT = """
def solve(instance, params, rng, run):
    with open("calls", "a") as calls:
        calls.write("patient\\n")
    run.charge(1 + 90 * params["wait"])
    run.report(110 - 10 * params["wait"])
    run.charge(100)
"""


@pytest.fixture
def patient(lab):
    """A solver that ends the better the longer it waits for its only solution."""
    lab.write("patient.py", PATIENT)
    (lab.folder / "data").mkdir()
    for number in range(10):
        lab.write(f"data/i{number}.txt", str(number))
    lab.set("problem", "opaque")
    lab.set("budget", {"work": 100})
    lab.set("classes.small", {"files": "data", "train": 4, "test": 6})
    space = {"wait": {"levels": [0, 0.5, 1]}}
    lab.set("algorithms", {"patient": {"solver": "patient.py:solve", "space": space}})
    return lab


def test_each_instances_best_checked_solution_is_in_a_file(reference, monkeypatch):
    monkeypatch.chdir(reference.folder)
    problem, runs = find_problem("qap"), reference.table("runs")
    best = runs[runs.checked].groupby("instance").cost.min()
    for instance in load_experiment(reference.file).classes[0].test.members.read():
        words = (reference.results / "solutions" / "small" / f"{instance.name}.txt").read_text()
        order = np.array(words.split(), int) - problem.first_label
        assert problem.evaluate(problem.read(Path(instance.path)), order) == best[instance.name]
    assert reference.table("solutions").set_index("instance").cost.to_dict() == best.to_dict()


def test_the_methods_name_no_file(reference):
    methods = (reference.results / "methods.tex").read_text()
    assert "quadratic assignment problem" in methods and ".py" not in methods


@pytest.mark.slow
def test_the_integral_is_tuned_for_and_judged_by(patient):
    patient.run()
    assert patient.table("tuning").parameters.tolist() == ['{"wait": 1}']
    assert "data" not in (patient.results / "methods.tex").read_text()
    patient.set("objective", "integral")
    patient.set("analysis.targets", [0.05])
    assert "time-averaged relative error" in patient.run()
    assert patient.table("tuning").parameters.tolist() == ['{"wait": 0}']
    assert patient.table("summary").value.item() == pytest.approx(0.01)
    assert patient.table("expected_times").expected_time.item() == 1
    assert "primal integral" in page_in(patient.results).text


@pytest.mark.slow
def test_published_results_are_shown_and_change_no_verdict(patient):
    patient.write("best.csv", "instance,best_known\n" + "".join(f"i{n},104\n" for n in range(10)))
    patient.set("classes.small.references", "best.csv")
    patient.run()
    before, _ = patient.table("summary"), patient.calls()
    first, second, *_ = patient.table("by_instance").instance
    patient.write("others.csv", f"Instance,Old (1999),New\n{first},120.5,99\n{second},121,\n")
    patient.set("classes.small.published", "others.csv")
    patient.run()
    assert patient.calls() == {} and patient.table("summary").equals(before)
    rows = (patient.results / "tables/by_instance.tex").read_text().split("\n")
    (one,), (other,) = ([row for row in rows if row.startswith(name)] for name in (first, second))
    assert one.endswith(r"120.5 & 99 \\") and r"\dag" not in one
    assert other.endswith(r"121.0 & -- \\") and r"100\rlap{\dag{}}" in other


def test_an_absolute_integral_is_not_tuned_without_a_worst_cost(patient):
    patient.set("objective", "integral")
    patient.set("analysis.error", "absolute")
    with pytest.raises(DeadheatError, match="Add a `worst` column"):
        patient.run_here("tune")


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("analysis.control", "patent", "there is no algorithm 'patent'. Did you mean"),
        ("algorithms.patient.ablation", True, "there is none. Add `start`"),
        ("classes.small.published", "others.csv", "names none of the instances"),
        ("classes.small.published", "gone.csv", "gone.csv"),
    ],
)
def test_a_key_that_cannot_work_is_refused_before_any_run(patient, key, value, message):
    patient.write("others.csv", "instance,Old\nberlin52,7542\n")
    patient.set(key, value)
    with pytest.raises(DeadheatError, match=message):
        patient.run_here()
    assert patient.calls() == {}


@pytest.mark.parametrize(
    ("solution", "text"),
    [("[cost] * 20000", lambda n: f"{n} " * 19999 + str(n)), ("{'x': cost}", '{{"x": {}}}'.format)],
    ids=["long", "no list"],
)
def test_a_solution_is_written_whatever_its_length_or_shape(patient, solution, text):
    patient.write(
        "own.py",
        "class Own:\n    def read(self, path): return 0\n"
        "    def evaluate(self, _, s): return s['x' if isinstance(s, dict) else 0]\n"
        "problem = Own()\n"
        "def solve(instance, params, rng, run):\n"
        f"    run.charge(100)\n    run.report(cost := int(rng.integers(1, 999)), {solution})\n",
    )
    patient.set("problem", "own.py:problem")
    patient.set("algorithms", {"own": {"solver": "own.py:solve"}})
    patient.run_here("statistics")
    (table,) = patient.results.glob("cache/analyses/*/studies/solutions.parquet")
    rows = pd.read_parquet(table)
    assert len(rows) == 6 and rows.solution.tolist() == [text(int(cost)) for cost in rows.cost]


def test_a_timed_tuning_records_the_cpu_that_its_journal_names(patient):
    patient.set("budget", {"cpu_seconds": 0.005})
    patient.set("algorithms.patient.restart", False)
    patient.run_here("tune")
    (journal,) = patient.results.glob("cache/journals/tuning/*")
    journal.write_text(re.sub('"cpu_model":"[^"]*"', '"cpu_model":"Z80"', journal.read_text()))
    patient.run("tune")
    assert patient.table("tuning").cpu_model.tolist() == ["Z80"]
