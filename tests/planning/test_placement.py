"""The real plan and placement, on clusters that are made up."""

import math

import pytest

from benchmarks.cluster import CLUSTERS, STUDY, nodes_of, simulate, unfair_pairs
from deadheat.core.errors import DeadheatError
from deadheat.planning import resources
from deadheat.planning.placement import Node, Partition, Placement
from deadheat.planning.plan import Plan
from deadheat.resolving.load import load_mapping
from deadheat.store.cpu_models import CpuModels


@pytest.fixture
def jobs_of(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def jobs_of(stage="tune", **changes):
        plan = Plan(load_mapping(STUDY | changes))
        return [plan.jobs[path] for path in plan.outputs(stage)]

    return jobs_of


def widths(jobs, nodes=(), **limits):
    placement = Placement(jobs, Partition("all", tuple(nodes), **limits))
    models = CpuModels(jobs[0].spec.layout)
    return [placement.threads(job, placement.nodes(job, models)) for job in jobs]


def alike(many, cores, megabytes=math.inf):
    return [Node(f"n{number}", cores, megabytes) for number in range(many)]


def test_long_repeats_are_separate_jobs_and_short_ones_share_one(jobs_of):
    assert [len(job.spec.repeats) for job in jobs_of()] == [1] * 40
    assert [len(job.spec.repeats) for job in jobs_of(budget={"cpu_seconds": 0.01})] == [5] * 8


def test_rivals_are_one_repeat_of_all_algorithms_on_a_class_and_only_where_time_counts(jobs_of):
    sets = {}
    for job in jobs_of():
        sets.setdefault(job.rivals, []).append(job.spec.algorithm.name)
    assert list(sets.values()) == [list(STUDY["algorithms"])] * 10
    assert not any(job.rivals for job in jobs_of(budget={"work": 1e10}))


@pytest.mark.parametrize(
    ("nodes", "limits", "threads"),
    [
        (alike(8, 128), {}, 25),
        (alike(1000, 128), {}, 40),  # all that a race can use
        (alike(1000, 16), {}, 16),
        ([*alike(1000, 16), Node("large", 256)], {}, 16),
        (alike(1000, 128, megabytes=10_000), {}, 10),
        (alike(1000, 128), {"most_cores": 200}, 5),
        ((), {}, 8),
    ],
)
def test_a_race_is_as_wide_as_it_and_the_nodes_can_use(jobs_of, nodes, limits, threads):
    assert set(widths(jobs_of(), nodes, **limits)) == {threads}


def test_a_longer_race_is_wider_and_takes_whole_runs(jobs_of):
    classes = STUDY["classes"]
    short = classes["small"] | {"budget": {"cpu_seconds": 6, "threads": 2}}
    jobs = jobs_of(classes=classes | {"small": short})
    assert widths(jobs, alike(100, 64)) == [8] * 20 + [40] * 20


@pytest.mark.parametrize(
    ("lengths", "cores", "threads"),
    [
        ([60] * 4, 2, 1),
        ([60] * 3, 2, 2),
        ([75, 50, 75, 50], 2, 2),  # on one core each, a long one could be left to end alone
        ([600, 6], 8, 8),
        ([75, 50] * 50, 2, 1),
        ([60] * 8, 64, 8),
        ([75, 50, 75], 64, 32),  # a race can use 40
        ([60], 64, 40),
    ],
)
def test_on_one_machine_a_stage_fills_the_cores_to_its_end(jobs_of, lengths, cores, threads):
    assert resources.local_threads(jobs_of()[0], lengths, cores) == threads


def test_test_jobs_fill_a_cluster_that_their_number_would_not(jobs_of):
    jobs = jobs_of("test", testing={"runs": 10})
    assert len(jobs) == 100 and 800 <= sum(widths(jobs, alike(25, 40), most_jobs=100)) <= 1000


@pytest.mark.parametrize("cluster", [name for name in CLUSTERS if "two models" in name])
def test_no_rivals_get_unlike_cpus_and_both_models_are_used(jobs_of, cluster):
    jobs = jobs_of()
    _, had, turns = simulate(jobs, nodes_of(CLUSTERS[cluster]), lambda _, n: 60_000 / n, seed=0)
    assert len(had) == 40 and unfair_pairs(jobs, had) == 0
    assert {model for _, model in had.values()} == {"A", "B"}
    assert bool(turns) == ("look alike" in cluster) and max(turns.values(), default=0) <= 3


def test_a_run_that_cannot_fit_a_node_or_a_job_is_refused(jobs_of):
    job = jobs_of(budget={"elapsed_seconds": 3600, "threads": 4})[0]
    resources.check_fits(job, "day", cores=4, most_minutes=61)
    with pytest.raises(DeadheatError, match="the partition hour ends a job after 60 min"):
        resources.check_fits(job, "hour", cores=4, most_minutes=60)
    with pytest.raises(DeadheatError, match="largest node of the partition small has 2"):
        resources.check_fits(job, "small", cores=2, most_minutes=61)
