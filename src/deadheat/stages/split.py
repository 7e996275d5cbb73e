"""The gate before any solver runs: the sets are apart, and the error is defined on them."""

from deadheat.core.errors import located
from deadheat.planning.specs import SplitSpec
from deadheat.stats.errors import check_error_is_defined
from deadheat.store.layout import write_json
from deadheat.store.separation import check_separation


def run(spec: SplitSpec, threads: int) -> None:
    if not spec.pilot:
        check_separation(spec.classes, spec.layout)
    for each in spec.classes:
        for instance in each.train.members.read() + each.test.members.read():
            with located(f"analysis.error: on {instance.name} of {each.name}"):
                check_error_is_defined(spec.error, instance.reference_costs, spec.maximize)
    write_json(spec.output, {})
