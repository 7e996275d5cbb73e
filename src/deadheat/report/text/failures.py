"""The sentences on failed runs: in the comparison, in tuning and in the studies."""

from collections import Counter

from deadheat.report.view import ClassView
from deadheat.report.wording import count, listed
from deadheat.stats.run_index import is_copy


def failures(view: ClassView) -> str:
    """For the first screen."""
    return " ".join([_failed_runs(view), *late_costs(view)])


def late_costs(view: ClassView) -> list[str]:
    if "late" not in view.runs:
        return []
    if not (late := view.runs["algorithm"][view.runs["late"] & ~is_copy(view.runs)]).size:
        return []
    return [
        f"In {_by_algorithm(Counter(late))}, the best cost came only after the deadline, and does "
        "not count. A solver must report each improvement as it finds it."
    ]


def _failed_runs(view: ClassView) -> str:
    compared, others = _in_comparison(view), outside_comparison([view])
    if not compared and not others:
        return "" if view.comparison.are_means else "No failed run was recorded."
    details = "tables/runs.csv has each run's status."
    if view.provenance and view.provenance.failures:
        details = "See “Failed runs” in the report, or tables/failures.csv."
    return " ".join([compared or f"No {view.stage} run failed.", *others, details])


def outside_comparison(views: list[ClassView]) -> list[str]:
    if (provenance := views[0].provenance) is None:
        return []
    names, tuned_on = {view.name for view in views}, {view.tuned_on for view in views}
    in_tuning, in_studies = Counter[str](), Counter[str]()
    for tuning in provenance.tunings:
        if tuning.class_name in tuned_on and tuning.failed:
            in_tuning[tuning.algorithm] += tuning.failed
    for each in provenance.classes:
        if each.name in names:
            in_studies.update(each.failed_in_studies)
    return [
        f"In {where}, {_by_algorithm(failed)} failed."
        for where, failed in (("tuning", in_tuning), ("the studies", in_studies))
        if failed
    ]


def _by_algorithm(runs: Counter[str]) -> str:
    return listed(f"{count(many, 'run')} of {name}" for name, many in runs.items())


def _in_comparison(view: ClassView) -> str:
    noun = f"{view.stage} run" if view.provenance else "run"
    failing = [
        f"{row.failed:,} of {row.algorithm}'s {count(row.runs, noun)}"
        for row in view.standings.values()
        if row.failed
    ]
    if not failing:
        return ""
    others = f", and no other {noun}" * (len(failing) < len(view.standings))
    forgiven = any(row.failed and row.wins for row in view.standings.values())
    return f"{listed(failing)} failed{others}.{' Ranks can forgive failures.' * forgiven}"
