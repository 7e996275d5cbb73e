"""The rule that gives each instance of a class its budget."""

from dataclasses import dataclass, replace

from deadheat.core.runs import Budget
from deadheat.experiment.instances import Instance

SECONDS_PER_WORK = 1e-8
"""A guess, used to size jobs and never to judge a run."""


@dataclass(frozen=True)
class BudgetRule:
    """On any one instance, every algorithm has the same budget.

    With a `tolerance`, a run has solved an instance once its cost is within that share of the
    reference or, if `is_absolute`, within that much of it.
    """

    usual: Budget
    tolerance: float | None = None
    is_absolute: bool = False

    def of(self, instance: Instance) -> Budget:
        reference = instance.reference_costs.reference
        if self.tolerance is None or reference is None:
            return self.usual
        scale = 1 if self.is_absolute else abs(reference)
        return replace(self.usual, target=reference + self.tolerance * scale)

    @property
    def seconds_per_run(self) -> float:
        """An estimate, for sizing jobs."""
        return self.usual.amount * (SECONDS_PER_WORK if self.usual.effort == "work" else 1) + 0.0002
