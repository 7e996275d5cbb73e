# ruff: noqa: E501  # one refusal a line reads best

import math
import os
import time

import pytest

from deadheat.core.errors import DeadheatError
from deadheat.core.parameters import Range
from deadheat.planning.plan import Plan
from deadheat.resolving.load import load_experiment
from deadheat.store.layout import Layout
from deadheat.store.tuned_on import record_training
from deadheat.terminal.announcements import opening
from tests.workflow.lab import EXPERIMENT, Lab

SAY = ["./sayer", "{instance}"]


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lab = Lab(tmp_path).furnish()
    (tmp_path / "data").mkdir()
    for number in range(6):
        lab.write(f"data/i{number}.dat", f"2\n0 {number} 1 0\n0 2 3 0\n")
    return lab


def load(lab):
    return load_experiment(lab.file)


def refusal(lab):
    with pytest.raises(DeadheatError) as raised:
        load(lab)
    assert str(raised.value).startswith(f"{lab.file}: ")
    return str(raised.value).removeprefix(f"{lab.file}: ").replace(f"{lab.folder}/", "")


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("seed", None, "seed: it is missing"),
        ("seed", "1.5", "seed: it is '1.5', but it should be a whole number"),
        ("name", "../up", "name: '../up' cannot name a folder"),
        ("problem", "qpa", "problem: there is no problem 'qpa'. Did you mean 'qap'?"),
        ("problem", "mine.py:problem", "problem: there is no Python file mine.py"),
        ("maximize", True, "maximize: qap is minimised"),
        ("budget.cpu_seconds", 2, "budget: give it exactly one of cpu_seconds, elapsed_seconds and work"),
        ("budget.work", "2,5", "budget.work: it is '2,5', but it should be a number"),
        ("budget.work", 0, "budget.work: it is '0', but it should be greater than or equal to 1"),
        ("budget", 2, "budget: it is '2', but it should be a mapping"),
        ("tuning.tuner", "irace", "tuning.tuner: there is no tuner 'irace'"),
        ("tuning.runs", 0, "algorithms.guesser: it has a space to tune, but tuning.runs is 0"),
        ("testing.runs", 10**6 + 1, "testing.runs: it is '1000001'"),
        ("analysis.alpha", 5, "analysis.alpha: it is '5', but it should be less than"),
        ("analysis.statistic", "best", "analysis.statistic: it is 'best', but it should be 'mean' or"),
        ("analysis.statistic.quantil", 1, "analysis.statistic.quantil: there is no such key. Did you mean 'quantile'?"),
        ("classes.small.train", 0, "classes.small: it has no training instance to tune guesser on"),
        ("classes.small.test", -1, "classes.small.test: it is '-1', but it should be greater"),
        ("classes.small.generator", "uniforn", "classes.small.generator: there is no generator"),
        ("classes.small.settings.n", 5, "classes.small.settings.n: uniform has no such setting"),
        ("classes.small.settings.size", None, "classes.small.settings: uniform needs size"),
        ("classes.small.settings.size", [8, 9], "classes.small.settings.size: it is ['8', '9'], but it should be a single value or a mapping"),
        ("classes.small", {"files": "dta/*", "test": 1}, "classes.small.files: there is no file at dta/*"),
        ("classes.small", {"files": "data", "train": 4, "test": 3}, "classes.small: train and test ask for 4 + 3 instances, but the files hold 6"),
        ("classes.small", {"train": "data", "test": "data/i1.dat"}, "classes.small: the test instance data/i1.dat is the same as the training instance"),
        ("classes.small", {"train": 1, "test": 1}, "classes.small: it has no instances"),
        ("algorithms.guesser.budget", 5, "algorithms.guesser.budget: there is no such key"),
        ("algorithms.guesser.tuner", "none", "algorithms.guesser: it is not tuned, so it needs values"),
        ("algorithms.guesser.space.x.lgo", True, "algorithms.guesser.space.x.lgo: there is no such key. Did you mean 'log'?"),
        ("algorithms.guesser.space.x.log", True, "algorithms.guesser.space.x: a log range must be above 0, but it starts at 0. Try [0.001, 1]."),
        ("algorithms.guesser.space.x.range", [2, 1], "algorithms.guesser.space.x: a range goes from"),
        ("algorithms.guesser.space.x.range", [0, 1, 2], "algorithms.guesser.space.x.range: it is ['0', '1', '2']"),
        ("algorithms.guesser.space.x.when", "x > 0", "algorithms.guesser.space: the conditions form a cycle"),
        ("algorithms.guesser.space.x.when", "mode == 1", "algorithms.guesser.space: x refers to 'mode'"),
        ("algorithms.guesser.forbidden", ["x >= 0"], "algorithms.guesser.space: "),
        ("algorithms.guesser.forbidden", ["open('x')"], "algorithms.guesser.forbidden: \"open('x')\" is not an expression"),
        ("algorithms.guesser.start", [{"x": 2}], "algorithms.guesser.start[1]: x is 2, but it must be a number from 0 to 1"),
        ("algorithms.guesser.sources", ["lib"], "algorithms.guesser.sources: there is no file at lib"),
        ("algorithms.t", {"solver": "taboo"}, "algorithms.t.solver: there is no built-in solver 'taboo'. Did you mean 'tabu'?"),
        ("algorithms.t", {"solver": "tabu", "fixed": {"tenure": -1}}, "algorithms.t.fixed.tenure: it is -1, but tabu takes a number"),
        ("algorithms.t", {"solver": "tabu", "fixed": {"ants": 1}}, "algorithms.t.fixed.ants: tabu has no such parameter"),
        ("algorithms.sayer.command", "./sayer x", "algorithms.sayer.command: it is './sayer x', but it should be a list"),
        ("algorithms.sayer.command", ["./sayer", {"instance": None}], 'algorithms.sayer.command[2]: it is {\'instance\': \'null\'}, but YAML reads braces as a mapping, so write "{instance}" in quotes'),
        ("algorithms.sayer.command", [*SAY, "{sead}"], "algorithms.sayer.command: {sead} is no placeholder. Did you mean 'seed'?"),
        ("algorithms.sayer.command", [*SAY, "{cpu_seconds}"], "algorithms.sayer.command: it uses {cpu_seconds}, but the budget is in work"),
        ("algorithms.sayer.command", ["./sayer"], "algorithms.sayer.command: it does not tell the solver its instance"),
        ("algorithms.sayer.command", ["./gone", "{instance}"], "algorithms.sayer.command: there is no program gone"),
        ("algorithms.sayer.command", ["sayer", "{instance}"], "algorithms.sayer.command: there is no program 'sayer' on the PATH. Write ./sayer."),
        ("algorithms.sayer.command", ["./guesser.py", "{instance}"], "algorithms.sayer.command: guesser.py is not executable"),
        ("algorithms.sayer.fixed", {"a": 1}, "algorithms.sayer.command: it never passes a"),
        ("algorithms.sayer.pattern", "best (.*)", "algorithms.sayer.pattern: 'best (.*)' has no group named cost"),
    ],
)  # fmt: skip
def test_a_wrong_key_or_value_is_named_with_its_place(lab, key, value, message):
    lab.set(key, value)
    assert refusal(lab).startswith(message)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "this is no experiment"),
        (EXPERIMENT + "seed: 6\n", "line 13: 'seed' is given twice"),
        (EXPERIMENT.replace("  small", "\tsmall"), "line 6, column 1"),
        (EXPERIMENT[:-20], "line 12"),
        (
            EXPERIMENT.replace("work: 30", "work:30"),
            "budget.work:30: there is no such key. Put a space",
        ),
        ("a: " + "[" * 5000, "it is nested more than 30 deep"),
        ("a: &a [*a]", "it is nested more than 30 deep"),
        (
            "a0: &a0 [1]\n"
            + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12)),
            "it holds more than",
        ),
    ],
    ids=range(8),
)
def test_broken_yaml_is_named_with_its_line(lab, text, message):
    lab.file.write_text(text)
    assert refusal(lab).startswith(message)


@pytest.mark.parametrize("content", ["2\n0 1 1 0\n0 2", "1000000000\n1 2 3\n"])
def test_a_bad_instance_file_is_refused_by_name_before_anything_is_written(lab, content):
    lab.write("data/bad.dat", content)
    lab.set("classes.small", {"files": "data", "train": 1, "test": 1})
    assert refusal(lab).startswith("classes.small.files: data/bad.dat")
    assert not lab.results.exists()


def test_a_script_with_windows_line_ends_is_named(lab):
    (lab.folder / "sayer").write_bytes(b"#!/bin/sh\r\necho cost 1\r\n")
    assert "Windows line ends" in refusal(lab)


def test_an_instance_cannot_train_in_one_class_and_test_in_another(lab):
    halves = "data/i[012].dat", "data/i[345].dat"
    lab.set(
        "classes",
        {
            "a": dict(zip(("train", "test"), halves, strict=True)),
            "b": dict(zip(("test", "train"), halves, strict=True)),
        },
    )
    assert "is the same as the training instance" in refusal(lab)


def test_arguments_do_not_make_one_file_two_instances_for_a_solver_that_never_sees_them(lab):
    lab.write("train.txt", "data/i1.dat --x 1\n")
    lab.set("classes.small", {"train": {"list": "train.txt"}, "test": "data/i1.dat"})
    assert "is the same as the training instance" in refusal(lab)
    lab.set("problem", "opaque")
    assert "which guesser would not get" in refusal(lab)


def test_what_was_tuned_on_is_remembered_under_another_problem(lab):
    lab.set("problem", "opaque")
    lab.set("classes.small", {"train": "data/i1.dat", "test": "data/i2.dat"})
    record_training(load(lab).classes[0].train.members.read(), Layout.of("trial"))
    lab.set("problem", "qap")
    lab.set("classes.small", {"train": "data/i2.dat", "test": "data/i1.dat"})
    assert "has tuned on it" in refusal(lab)


def test_results_in_a_later_format_are_left_alone(lab):
    Layout.of("trial").lock().close()
    load(lab)
    (lab.results / ".format-2").rename(lab.results / ".format-3")
    assert "written by a later deadheat (format-3)" in refusal(lab)


def test_values_stay_as_they_were_typed(lab):
    space = '{x: {range: [1e-3, 1_000]}, m: {choices: [off, 010, 1.10, "2", true, null]}}'
    lab.file.write_bytes(
        b"\xef\xbb\xbf"
        + EXPERIMENT.replace('"{work}"]', f'"{{parameters}}"], space: {space}')
        .replace("\n", "\r\n")
        .encode()
    )
    x, m = load(lab).algorithms[1].space.parameters
    assert x.domain == Range(0.001, 1000)
    assert m.domain.values == ("off", 10, 1.1, "2", True, "null")
    assert [m.spell(value) for value in m.domain.values] == [
        "off",
        "010",
        "1.10",
        "2",
        "true",
        "null",
    ]


def test_a_built_in_space_is_narrowed_and_the_knowledge_recorded(lab):
    narrowed = {"space": {"ants": {"range": [10, 20]}}, "fixed": {"local_search": "none"}}
    lab.set("algorithms", {"m": {"solver": "mmas", **narrowed, "start": [{"ants": 12}]}})
    (mmas,) = load(lab).algorithms
    assert mmas.space.by_name["ants"].domain == Range(10, 20, integer=True, log=True)
    assert [(each["ants"], "scans" in each) for each in mmas.start] == [(12, False)]
    assert mmas.knowledge[:2] == (
        "ants narrowed to an integer from 10 to 20 (log scale)",
        "local_search fixed at none",
    )


def sets_of(lab):
    (only,) = load(lab).classes
    return [[each.name for each in part.members.read()] for part in (only.train, only.test)]


def test_asking_for_more_files_only_adds_to_each_set(lab):
    lab.set("classes.small", {"files": "data/*.dat", "train": 2, "test": 2})
    train, test = sets_of(lab)
    lab.set(
        "classes.small",
        {"files": [f"data/i{n}.dat" for n in range(5, -1, -1)], "train": 3, "test": 3},
    )
    more_train, more_test = sets_of(lab)
    assert (more_train[:2], more_test[:2]) == (train, test)
    assert len({*more_train, *more_test}) == 6


def test_copies_count_once_and_lend_their_references(lab):
    lab.write("data/twin.dat", "2\r\n\r\n0 1\r\n1 0\r\n\r\n0 2\r\n3 0\r\n")
    lab.write("known.csv", "instance,best_known\nTWIN.dat,5\n")
    lab.set("classes.small", {"files": "data", "references": "known.csv", "train": 1, "test": 5})
    (only,) = load(lab).classes
    assert only.copies == {"data/twin.dat": "data/i1.dat"}
    known = {
        i.name: i.reference_costs.reference
        for i in only.train.members.read() + only.test.members.read()
    }
    assert known == {f"i{n}": 5 if n == 1 else None for n in range(6)}


def test_published_gaps_are_refused_before_any_run(lab):
    lab.write("known.csv", "instance,best_known\ni1,500\ni2,700\n")
    lab.write("papers.csv", "instance,A,B\ni1,510,0.4\ni2,690,0\n")
    tables = {"references": "known.csv", "published": "papers.csv"}
    lab.set("classes.small", {"files": "data", "train": 1, "test": 5, **tables})
    with pytest.raises(DeadheatError, match="'B' is not on the costs' scale on 2 of 2"):
        load(lab)
    lab.set("classes.small.published_columns", ["A"])
    assert load(lab).classes[0].published.results == (("i1", "A", 510), ("i2", "A", 690))


def test_a_reference_goes_to_no_other_instance(lab):
    (lab.folder / "more").mkdir()
    for name, size in ("C101.n25", 5), ("C101.n50", 6):
        lab.write(f"more/{name}", f"1\n{size}\n5\n")
    lab.write("known.csv", "instance,LB,UB\nmore/C101.n25,25,25\n")
    lab.set("classes.small", {"train": "more/*50", "test": "more/*25", "references": "known.csv"})
    (only,) = load(lab).classes
    assert only.test.members.read()[0].reference_costs.reference == 25
    assert only.train.members.read()[0].reference_costs.reference is None


def test_different_instances_of_one_name_are_told_apart(lab):
    (lab.folder / "more").mkdir()
    lab.write("more/i0.dat", "1\n5\n5\n")
    lab.set("classes.small", {"train": "data/i0.dat", "test": "more/i0.dat"})
    assert sets_of(lab) == [["data/i0.dat"], ["more/i0.dat"]]


def test_files_are_read_again_only_when_they_change_whatever_their_date(lab, monkeypatch):
    lab.write(
        "p.py",
        "class P:\n  def read(s, path): open('calls', 'a').write('read ')\n  def evaluate(s): 0",
    )
    lab.set("problem", "p.py:P")
    lab.set("classes.small", {"files": "data", "train": 1, "test": 1})
    monkeypatch.setattr("time.time_ns", lambda now=time.time_ns: now() + 10**10)
    load(lab), load(lab)
    assert lab.calls() == {"read": 6}
    path = lab.folder / "data" / "i1.dat"
    before = path.stat()
    path.write_text(path.read_text().replace("3", "4"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    load(lab)
    assert lab.calls() == {"read": 1}


def test_a_python_solver_gets_what_no_and_null_mean(lab):
    values = '{a: no, b: Off, c: yes, d: null, e: ~, f: None, g: .inf, h: "no", i: none}'
    lab.file.write_text(EXPERIMENT.replace("space: {x: {range: [0, 1]}}", f"fixed: {values}"))
    guesser = load(lab).algorithms[0]
    given = guesser.solver.given(guesser.start[0])
    assert list(given.values()) == [False, False, True, None, None, None, math.inf, "no", "none"]


def test_off_among_names_is_asked_about(lab):
    lab.file.write_text(EXPERIMENT.replace("range: [0, 1]", "choices: [off, light, heavy]"))
    assert refusal(lab).endswith('Write "off" in quotes, or false.')


def test_what_the_statistics_would_refuse_is_refused_before_any_run(lab):
    lab.set("analysis.alpha", 0.001)
    lab.set("algorithms", {f"a{n}": {"solver": "guesser.py:solve"} for n in range(11)})
    assert refusal(lab).startswith("algorithms: 11 algorithms at alpha 0.001 need 1,100,000")


def test_a_problems_own_worst_cost_is_used(lab):
    methods = "read(s, path): 0", "evaluate(s, i, x): 0", "worst_cost(s, i): return 77"
    lab.write("worst.py", "class P:" + "".join(f"\n  def {each}" for each in methods))
    lab.set("problem", "worst.py:P")
    lab.set("classes.small", {"files": "data", "train": 1, "test": 1})
    assert load(lab).classes[0].test.members.read()[0].reference_costs.worst_cost == 77


def test_an_error_may_be_written_as_a_percentage(lab):
    lab.set("analysis", {"targets": ["2%", "0.7 %", 0], "margin": "0.1%"})
    analysis = load(lab).analysis
    assert (analysis.targets, analysis.margin) == ((0.02, 0.007, 0), 0.001)


@pytest.mark.parametrize(
    ("objective", "analysis", "message"),
    [
        ("cost", {"targets": ["two%"]}, "analysis.targets[1]: it is 'two%', but it should be an error, such as 0.02 or 2%."),
        ("cost", {"targets": ["-2%"]}, "analysis.targets[1]: it is '-2%', but it should be greater than or equal to 0"),
        ("cost", {"error": "absolute", "targets": ["2%"]}, "the absolute error is no share"),
        ("cost", {"error": "differential", "targets": [2, 0.5]}, "analysis.targets: 2 means 200%"),
        ("time", {"error": "differential", "target": 1}, "For 1%, write 1% or 0.01."),
        ("time", {"margin": "5%"}, "analysis.margin: it is 5%, but under `objective: time`"),
    ],
)  # fmt: skip
def test_an_error_that_cannot_be_meant_is_refused(lab, objective, analysis, message):
    lab.set("objective", objective)
    lab.set("analysis", analysis)
    assert message in refusal(lab)


@pytest.mark.parametrize(
    ("analysis", "lines"),
    [
        ({"targets": [2, 1, 0.5]}, ["In percent: targets 200%, 100% and 50%. If you meant 2%, write 2% or 0.02."]),
        ({"targets": [0.02, 0], "margin": 0.001}, ["In percent: targets 2% and 0%; margin 0.1%."]),
        ({"targets": [2], "error": "absolute"}, []),
    ],
)  # fmt: skip
def test_the_opening_lines_show_errors_as_percentages(lab, analysis, lines):
    lab.set("analysis", analysis)
    assert [line for line in opening(Plan(load(lab))) if "%" in line] == lines
