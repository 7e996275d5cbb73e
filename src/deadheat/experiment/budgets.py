"""The rule that gives each instance of a class its budget."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from deadheat.core.errors import DeadheatError, suggest
from deadheat.core.expressions import Expression
from deadheat.core.measures import ErrorKind, target_error
from deadheat.core.runs import Budget
from deadheat.experiment.instances import Instance

SECONDS_PER_WORK = 1e-8
"""A guess, used to size jobs and never to judge a run."""
LIMITS = {"cpu_seconds": (1e-5, 1e7), "elapsed_seconds": (1e-3, 1e7), "work": (1, 2**53)}


@dataclass(frozen=True)
class Target:
    """The error at which a run has solved an instance. With no `kind`, it is the best defined."""

    error: float
    kind: ErrorKind | None = None

    def cost_on(self, instance: Instance) -> float:
        known = instance.reference_costs
        if (best := known.reference) is None:
            raise DeadheatError(
                f"{instance.name} has no reference, which `analysis.target` needs to end its runs. "
                "Give it one under `references`."
            )
        usual = target_error(best, known.random_cost is not None)
        ends = {"uniform": known.random_cost, "differential": known.worst_cost}
        far = (ends | {"relative": best + abs(best), "absolute": best + 1})[self.kind or usual]
        if far is None:
            raise DeadheatError(f"the {self.kind} error is not defined on {instance.name}.")
        slack = 1e-9 * abs(best) if best % 1 else 0.0
        return best + self.error * (far - best) + slack


@dataclass(frozen=True)
class BudgetRule:
    """The budget of each instance of a class, which is the same for every algorithm.

    With an `expression` over an instance's features, the amount in `usual` is only a typical one.
    """

    usual: Budget
    expression: Expression | None = None
    target: Target | None = None

    def of(self, instance: Instance) -> Budget:
        if self.expression is None and self.target is None:
            return self.usual
        target = self.target.cost_on(instance) if self.target else None
        return replace(
            self.usual, amount=self.amount(instance.features, instance.name), target=target
        )

    def amount(self, features: Mapping[str, float], name: str) -> float:
        if self.expression is None:
            return self.usual.amount
        text, (least, most) = self.expression.text, LIMITS[self.usual.effort]
        for feature in self.expression.names:
            if feature not in features:
                known = suggest(feature, features) if features else "It has no feature at all."
                raise DeadheatError(
                    f"{text!r} needs the {feature} of {name}, which is not known. {known} "
                    "A feature is a problem's size, a generator's setting, or a column of "
                    "`references`."
                )
        amount = self.expression.evaluate(features)
        if type(amount) not in (int, float) or not least <= amount <= most:
            found = "cannot be worked out" if amount is None else f"is {amount!r}"
            raise DeadheatError(
                f"{text!r} {found} for {name}, but a budget in {self.usual.effort} goes from "
                f"{least:g} to {most:g}. Change it, perhaps with max()."
            )
        return math.floor(amount + 1e-9) if self.usual.effort == "work" else float(f"{amount:.12g}")

    def typical_of(self, instances: Sequence[Instance]) -> "BudgetRule":
        """The same rule, once it is known to hold on each of the instances."""
        amounts = [self.of(instance).amount for instance in instances]
        if self.expression is None or not amounts:
            return self
        return replace(self, usual=replace(self.usual, amount=math.fsum(amounts) / len(amounts)))

    @property
    def seconds_per_run(self) -> float:
        """An estimate, for sizing jobs."""
        return self.usual.amount * (SECONDS_PER_WORK if self.usual.effort == "work" else 1) + 0.0002
