import pytest

from deadheat.core.errors import DeadheatError
from deadheat.planning.plan import Plan
from deadheat.resolving.load import load_experiment
from deadheat.store.tunings import Choice, Race, TuningRecord, write_tuning
from tests.workflow.lab import Lab

SPACE = {
    "x": {"range": [0, 1]},
    "ants": {"range": [1, 50], "integer": True},
    "elite": {"range": [0, "ants"], "integer": True},
    "mode": {"choices": ["greedy", "random"]},
    "depth": {"levels": [1, 2, 4], "when": "mode == 'greedy'"},
}
GIVEN = {"x": 0.5, "ants": 10, "elite": 5, "mode": "random"}


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Lab(tmp_path).furnish()


def plan_of(lab, **entry):
    lab.set("algorithms", {"a": {"solver": "guesser.py:solve", "space": SPACE} | entry})
    return Plan(load_experiment(lab.file))


def sweep(parameter, *values, others="fixed"):
    return {"sweep": {"parameter": parameter, "values": list(values), "others": others}}


def settings(plan):
    return plan.results[0].studies[0].entrants[1:]


UNTUNED = {"tuner": "none", "start": [GIVEN]}


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (sweep("ant", 1, 2), "sweep.parameter: there is no parameter 'ant'. Did you mean 'ants'?"),
        (sweep("x", 0, 2), "sweep.values: x is a number from 0 to 1, so it cannot be 2."),
        (sweep("ants", 1, 2.5), "so it cannot be 2.5"),
        (sweep("mode", "greedy", "lazy"), "so it cannot be lazy"),
        (sweep("elite", 1, 51), "so it cannot be 51"),
        (sweep("x", 1, 1.0), "the value 1.0 is listed twice"),
        (sweep("depth", 1, 2), "depth may be inactive"),
        (sweep("depth", 1, 2) | UNTUNED, "give mode a value that makes it active"),
        (sweep("y", 1, 2) | {"fixed": {"y": 1}}, "y is fixed"),
        (sweep("x", 0, 1) | {"forbidden": ["x > 0.9"]}, "at x = 1: the space forbids everything"),
        (sweep("ants", 2, 20) | UNTUNED, "at ants = 2: elite is 5"),
        (sweep("x", 0, 1, others="retuned") | UNTUNED, "sweep.others: the algorithm is not tuned"),
        (sweep("elite", 0, 1, others="retuned"), "the range of elite depends on ants"),
        ({"space": {}, "robustness": {"configurations": 5}}, "robustness: there is no space"),
    ],
)
def test_a_study_that_cannot_be_run_is_refused(lab, entry, message):
    with pytest.raises(DeadheatError, match=r"algorithms\.a\.") as raised:
        plan_of(lab, **entry)
    assert message in str(raised.value)


def test_an_untuned_algorithm_is_swept_around_its_start(lab):
    plan = plan_of(lab, **sweep("mode", "random", "greedy"), **UNTUNED)
    greedy = GIVEN | {"mode": "greedy", "depth": 2}
    assert [each.configurations(1) for each in settings(plan)] == [[greedy], [GIVEN]]


def test_the_others_keep_each_repeats_own_values_unless_that_is_forbidden(lab):
    lab.set("tuning.repeats", 2)
    plan = plan_of(lab, **sweep("x", 1, 0), forbidden=["x > 0.9 and ants > 15"])
    for path, chosen in zip(settings(plan)[0].tunings, [GIVEN, GIVEN | {"ants": 20}], strict=True):
        write_tuning(path, TuningRecord(Choice(chosen, 1, [], 0, 0), Race([], [], [], [], [], [])))
    low, high = settings(plan)
    assert low.configurations(2) == [GIVEN | {"x": 0}, GIVEN | {"x": 0, "ants": 20}]
    assert not low.obstacle
    assert high.configurations(2) == [] and "forbidden by" in high.obstacle


def test_each_value_is_retuned_with_the_same_allowance_and_seeds(lab):
    plan = plan_of(lab, **sweep("x", 0, 1, others="retuned"), start=[GIVEN])
    own, *retuned = (plan.jobs[path].spec for path in plan.outputs("tune"))
    for spec, value in zip(retuned, (0, 1), strict=True):
        assert spec.algorithm.space.by_name["x"].fixed
        assert spec.algorithm.start == (GIVEN | {"x": value},)
        assert (spec.allowance, spec.repeats[0].seed) == (own.allowance, own.repeats[0].seed)


def test_a_study_leaves_the_jobs_of_the_comparison_as_they_are(lab):
    plain = plan_of(lab)
    studied = plan_of(lab, **sweep("x", 0, 1, others="retuned"), robustness={"configurations": 3})
    assert studied.results[0].comparison == plain.results[0].comparison


def test_more_configurations_only_add_to_the_sample_and_a_small_space_gives_all(lab):
    few, many = (
        [each.changes for each in settings(plan_of(lab, robustness={"configurations": size}))]
        for size in (3, 9)
    )
    assert many[:3] == few and len(many) == 9
    small = {name: SPACE[name] for name in ("mode", "depth")}
    assert len(settings(plan_of(lab, space=small, robustness={"configurations": 9}))) == 4
