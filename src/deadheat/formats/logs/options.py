"""What the user says that their logs mean."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

from deadheat.core.errors import DeadheatError, suggest
from deadheat.core.runs import Effort, Objective, Status
from deadheat.formats.logs.headings import ROLES, TIME_ROLES
from deadheat.formats.logs.log import CLOCKS
from deadheat.formats.question import Changes

OF_REFERENCES = ("best_known", "proven_optimal")
"""The roles of columns in the table of references, or in the logs if there is no such table."""


@dataclass(frozen=True)
class Options:
    """The options of `deadheat.compare` that bear on reading. `column` maps roles to headings."""

    budget: float | None = None
    effort: Effort | None = None
    maximize: bool | None = None
    references: Path | None = None
    column: Mapping[str, Sequence[str]] = field(default_factory=dict)
    algorithms: Sequence[str] = ()
    where: Mapping[str, Sequence[str]] = field(default_factory=dict)
    without: Mapping[str, Sequence[str]] = field(default_factory=dict)
    status: Mapping[str, str] = field(default_factory=dict)
    sheet: Sequence[str] = ()
    transpose: bool = False
    shared_instances: bool = False
    objective: Objective | None = None
    means: bool | None = None

    def __post_init__(self) -> None:
        if self.budget is not None and not 0 < self.budget < float("inf"):
            raise DeadheatError(f"the budget is {self.budget:g}. Give a finite number above 0.")
        timed = list(TIME_ROLES) if self.objective == "time" else []
        if timed and self.maximize:
            raise DeadheatError("a time to solve is minimised. Leave out --maximize.")
        for what, given, known in (
            ("effort", [self.effort or CLOCKS[0]], list(CLOCKS)),
            ("objective", [self.objective or "cost"], list(get_args(Objective))),
            ("role of a column", self.column, [*ROLES, *timed, *OF_REFERENCES, "ignore"]),
            ("status", self.status.values(), [status.value for status in Status]),
        ):
            if wrong := [name for name in given if name not in known]:
                raise DeadheatError(f"{wrong[0]!r} is no {what}. {suggest(str(wrong[0]), known)}")

    def ignoring(self, heading: str) -> Changes:
        return {"column": {"ignore": [*self.column.get("ignore", []), heading]}}
