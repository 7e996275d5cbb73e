"""The keys are pinned: if one of these changes, every user's cache is void."""

import dataclasses

import pytest

from deadheat.core.runs import Budget
from deadheat.experiment.spelling import spell_space
from deadheat.planning import keys
from deadheat.planning.plan import Plan
from deadheat.planning.runs import RunNamer
from deadheat.resolving import built_in
from deadheat.resolving.load import load_experiment
from tests.workflow.lab import Lab

FIRST_VERSIONS = {
    "solver qap mmas": {"version": "a37aca0d3bf3f6a745e4"},
    "generator qap uniform": {"version": "7ec9567acb2d34beeea7"},
    "tuner iterated-race": {"version": "43a6a5990d53346e514f"},
}
PINNED = (
    "33a43be6a09bd74aef5b",
    "rd906866cfe68ef8",
    [
        (151387240, "8f3c3ba1f80c7c3c7d2c", "988bc74e42304ed31694"),
        (151387240, "3ae77ec469d9ed3b688a", "00d4c6f60c3f38f54422"),
    ],
)


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lab = Lab(tmp_path).furnish()
    lab.write("a.dat", "2\n0 1 1 0\n0 2 3 0\n")
    lab.write("b.dat", "2\n0 2 1 0\n0 2 3 0\n")
    lab.set("classes.given", {"train": "a.dat", "test": "b.dat"})
    lab.set("algorithms.mmas", {"solver": "mmas", "forbidden": ["ants > 50"]})
    return lab


def plan_of(lab):
    return Plan(load_experiment(lab.file))


def stage_keys(lab):
    found = {}
    for job in plan_of(lab).jobs.values():
        found.setdefault(job.stage, set()).add(job.spec.key)
    return found


def test_the_keys_are_those_of_the_first_release(lab, monkeypatch):
    monkeypatch.setattr(built_in, "_versions", lambda: FIRST_VERSIONS)
    experiment = load_experiment(lab.file)
    (drawn, given), mmas = experiment.classes, experiment.algorithms[2]
    run = RunNamer([mmas]).run(
        0, mmas.start[0], given.test.members.read()[0], 1, given.budget.usual
    )
    tunings = [keys.of_tunings(experiment, each, mmas)[0] for each in (drawn, given)]
    assert (drawn.train.members.stream.digest, run.id, tunings) == PINNED


def test_a_field_that_a_space_or_a_budget_gains_changes_no_key(lab):
    mmas = load_experiment(lab.file).algorithms[2]

    def grown(thing):
        kind = dataclasses.make_dataclass(
            "Grown", [("new", int, 0)], bases=(type(thing),), frozen=True
        )
        return kind(**{each.name: getattr(thing, each.name) for each in dataclasses.fields(thing)})

    budget = Budget("work", 30)
    assert spell_space(grown(mmas.space)) == spell_space(mmas.space)
    assert keys.of_algorithm(mmas, grown(budget)) == keys.of_algorithm(mmas, budget)


@pytest.mark.parametrize(
    ("name", "changed"),
    [
        ("solver qap mmas", {"tune", "test"}),
        ("solver qap tabu", set()),
        ("tuner iterated-race", {"tune", "test"}),
        ("generator qap uniform", {"instances", "split", "tune", "first_runs", "test"}),
    ],
)
def test_a_built_ins_new_version_voids_its_own_jobs(lab, monkeypatch, name, changed):
    before, versions = stage_keys(lab), built_in._versions()
    monkeypatch.setattr(built_in, "_versions", lambda: versions | {name: {"version": "next"}})
    differing = {stage for stage, now in stage_keys(lab).items() if now != before[stage]}
    assert differing - {"choices", "statistics", "report"} == changed


@pytest.mark.parametrize(
    ("key", "value", "changed"),
    [
        ("analysis.alpha", 0.01, set()),
        ("testing.runs", 3, {"first_runs", "test"}),
        ("tuning.runs", 31, {"tune", "test"}),
        ("budget.work", 31, {"tune", "first_runs", "test"}),
        ("algorithms.sayer.exit_codes", [10], {"first_runs", "test"}),
        ("algorithms.sayer.parallel", False, set()),
        ("algorithms.sayer.deterministic", True, {"first_runs", "test"}),
        ("algorithms.guesser.deterministic", True, {"tune", "test"}),
        ("budget.threads", 2, {"tune", "first_runs", "test"}),
        ("tuning.budget", {"work": 10}, {"tune", "test"}),
        ("tuning", {"work": 900}, {"tune", "test"}),
    ],
)
def test_a_setting_voids_only_the_jobs_that_depend_on_it(lab, key, value, changed):
    before = stage_keys(lab)
    lab.set(key, value)
    differing = {stage for stage, now in stage_keys(lab).items() if now != before[stage]}
    assert differing - {"choices", "statistics", "report"} == changed


def test_planning_writes_nothing_and_each_job_follows_those_that_it_needs(lab):
    done = set()
    for output, job in Plan(load_experiment(lab.file, dry_run=True)).jobs.items():
        assert done.issuperset(job.needs)
        done.add(output)
    assert not (lab.folder / "results").exists()


def test_a_jobs_log_is_named_by_its_class_and_algorithm(lab):
    lab.set("algorithms.my {odd}/name", lab.set("algorithms.guesser", None))
    plan = plan_of(lab)
    logs = [plan.layout.log(job.stage, job.name) for job in plan.jobs.values()]
    assert sum(log.match("logs/tune/small--my-odd-name--*.log") for log in logs) == 1


def test_every_test_instance_is_in_one_shard_and_shards_are_few(lab):
    lab.set("budget", {"cpu_seconds": 60})
    lab.set("algorithms", {"mmas": {"solver": "mmas"}})
    lab.set("classes", {"small": lab.set("classes.small", None) | {"test": 5000}})
    blocks = [
        job.spec.test.members.positions for job in plan_of(lab).jobs.values() if job.stage == "test"
    ]
    assert [place for block in blocks for place in block] == list(range(5000))
    assert len(blocks) == 200
