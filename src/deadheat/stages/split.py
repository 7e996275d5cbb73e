"""The checks before any solver runs: that the sets are apart, and have errors and budgets."""

from pathlib import Path

from deadheat.core.errors import located
from deadheat.experiment.instances import Drawn
from deadheat.planning.specs import Job, SplitSpec
from deadheat.stats.errors import check_error_is_defined
from deadheat.store.tuned_on import check_separation


def run(job: Job, threads: int) -> list[Path]:
    spec = job.spec
    assert isinstance(spec, SplitSpec)
    if not spec.pilot:
        check_separation(spec.classes, spec.context.homes)
    error, maximize = spec.analysis.error, spec.context.rules.maximize
    for each in spec.classes:
        for instance in each.train.members.read() + each.test.members.read():
            with located(f"analysis.error: on {instance.name} of {each.name}"):
                check_error_is_defined(error, instance.reference_costs, maximize)
        for rule, part in ((each.budget, each.test), (each.tuning_budget, each.train)):
            with located(f"classes.{each.name}: its budget"):
                rule.typical_of(
                    part.members.read() if part is each.test or not each.tuned_on else []
                )
    sets = (members for each in spec.classes for members in each.sets)
    drawn = [members for members in sets if isinstance(members, Drawn)]
    return [path for each in drawn for path in (each.listing, *(Path(i.path) for i in each.read()))]
