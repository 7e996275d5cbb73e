"""The gate before any solver runs: the sets are apart, and the error is defined on them."""

from deadheat.core.errors import DeadheatError, located
from deadheat.core.measures import ErrorKind, Landmarks
from deadheat.experiment.layout import write_json
from deadheat.experiment.separation import check_separation
from deadheat.experiment.specs import SplitSpec


def run(spec: SplitSpec, threads: int) -> None:
    check_separation(spec.classes, spec.layout)
    for each in spec.classes:
        for instance in each.train.members.read() + each.test.members.read():
            with located(f"analysis.error: on {instance.name} of {each.name}"):
                check_error_is_defined(spec.error, instance.landmarks, spec.maximize)
    write_json(spec.output, {})


def check_error_is_defined(kind: ErrorKind | None, known: Landmarks, maximize: bool) -> None:
    if kind == "uniform" and known.random_cost is None:
        raise DeadheatError(
            "the uniform error needs the mean cost of a random solution. "
            "Give the problem a random_cost, or use the relative or the absolute error."
        )
    if kind == "differential" and known.worst_cost is None:
        raise DeadheatError(
            "the differential error needs the worst cost. "
            "Add a `worst` column to the references, or use another error."
        )
    best = 1 if known.reference is None else -known.reference if maximize else known.reference
    if kind == "relative" and best <= 0:
        raise DeadheatError(
            f"the relative error needs a best value above 0, but it is {best:g}. Use another error."
        )
