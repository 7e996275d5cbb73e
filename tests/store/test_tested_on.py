import pytest

from deadheat.core.errors import DeadheatError
from deadheat.core.measures import ReferenceCosts
from deadheat.experiment.instances import Instance
from deadheat.store.layout import Layout
from deadheat.store.tested_on import Version, others_on_record, record_meeting, versions_that_met

A, B, C = (Instance(name, name, f"sha-{name}", f"is-{name}", ReferenceCosts()) for name in "abc")


@pytest.fixture
def layout(tmp_path):
    return Layout(tmp_path)


def version(name, code, *values, studied=False, solver=""):
    return Version.of(name, code, [{"x": value} for value in values], studied, solver)


def told(layout, *current, others=()):
    found = versions_that_met([A, B], current, others, [layout])
    return [(each.algorithm, each.role, each.instances, each.other_instances) for each in found]


def test_other_code_or_other_values_are_an_earlier_version(layout):
    record_meeting("job1", [version("old", "code1", 1), version("mine", "code2", 5)], [A], layout)
    assert told(layout, version("mine", "code2", 1)) == [
        ("mine", "compared", 2, 0),
        ("old", "earlier", 1, 0),
        ("mine", "earlier", 1, 0),
    ]


@pytest.mark.parametrize(
    ("added", "role"),
    [
        ([], "left out"),
        ([version("ea", "code3", 1, solver="ea")], "left out"),
        ([version("variant 2", "code3", 1, solver="mine.py")], "earlier"),
        ([version("variant", "code3", 1, solver="other.py")], "earlier"),
    ],
)
def test_one_that_a_follow_up_leaves_out_is_earlier_only_if_it_has_a_successor(layout, added, role):
    mine, variant = (version(name, name, 1, solver="mine.py") for name in ("mine", "variant"))
    record_meeting("job1", [mine, variant], [A], layout)
    assert told(layout, mine, *added)[-1] == ("variant", role, 1, 0)


def test_another_class_on_the_same_instances_is_no_earlier_version(layout):
    long, short = version("mine", "long budget", 1), version("mine", "short budget", 1)
    record_meeting("job1", [long], [A, B], layout)
    record_meeting("job2", [short], [A, B], layout)
    assert told(layout, long, others=[([A, B], [short])]) == [("mine", "compared", 2, 0)]
    assert told(layout, long, others=[([A, C], [short])])[-1] == ("mine", "earlier", 1, 0)


def test_a_new_name_or_a_further_repeat_is_no_new_version(layout):
    record_meeting("job1", [version("mine", "code", 1)], [A, B], layout)
    assert told(layout, version("renamed", "code", 1, 2)) == [("renamed", "compared", 2, 0)]


def test_instances_of_another_draw_are_counted_apart(layout):
    record_meeting("job1", [version("mine", "code", 1), version("gone", "other", 1)], [C], layout)
    assert told(layout, version("mine", "code", 1)) == [("mine", "compared", 2, 1)]


def test_a_version_that_is_now_only_studied_was_replaced(layout):
    record_meeting("job1", [version("mine", "code", 1)], [A, B], layout)
    now = version("mine", "code", 2), version("mine", "code", 1, studied=True)
    assert [role for _, role, _, _ in told(layout, *now)] == ["compared", "earlier"]


def test_a_plans_own_meetings_do_not_change_its_key_and_damage_is_named(layout):
    for job in ("own", "other"):
        record_meeting(job, [version("mine", "code", 1)], [A], layout)
    assert [name.partition("-")[0] for name in others_on_record([layout], {"own"})] == ["other"]
    next(layout.tested_on.iterdir()).write_text("")
    with pytest.raises(DeadheatError, match="is damaged"):
        told(layout)
