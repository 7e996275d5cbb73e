"""A question about input that can be read in several ways, with the options that answer it."""

from collections.abc import Callable, Mapping
from typing import Any

from deadheat.core.errors import DeadheatError
from deadheat.report.escaping import printable

Changes = Mapping[str, Any]
"""Options of `deadheat.compare`, by name. None takes one away."""


MOST_ANSWERS = 6


class Question(DeadheatError):
    """A doubt, and its `answers`: the options for each case, such as "the rows are runs"."""

    def __init__(self, doubt: str, answers: Mapping[str, Changes]) -> None:
        super().__init__(doubt, answers)
        self.doubt, self.answers = doubt, answers

    def __str__(self) -> str:
        return self.worded(_keywords)

    def worded(self, spell: Callable[[Changes], str]) -> str:
        lines = self.doubt.split("\n")
        for case, changes in list(self.answers.items())[:MOST_ANSWERS]:
            if (command := f"  {spell(changes)}") not in lines:
                lines += ["", f"If {case}:", command]
        return "\n".join(map(printable, lines))

    def followed_by(self, further: "Question") -> "Question":
        """Both questions as one, where `further` comes up after the first answer to this one."""
        (case, changes), *others = self.answers.items()
        likeliest = list(further.answers.items())[: max(2, MOST_ANSWERS - len(others))]
        both = {f"{case}, and {c}": amended(changes, more) for c, more in likeliest}
        if not both or {*self.doubt.split("\n")} & {*further.doubt.split("\n")}:
            return self
        # Other rows of the same table lack the same columns.
        next_case, more = next(iter(further.answers.items()))
        for other, own in others:
            if "where" in own and more.keys() == {"column"}:
                other, own = f"{other}, and {next_case}", amended(own, more)
            both[other] = dict(own)
        return Question(f"{self.doubt}\n{further.doubt}", both)


def amended(options: Changes, changes: Changes) -> dict[str, Any]:
    """`options` with `changes`. Mappings, such as `column`, keep their other keys."""
    return dict(options) | {
        name: {**(options.get(name) or {}), **value} if isinstance(value, Mapping) else value
        for name, value in changes.items()
    }


def _keywords(changes: Changes) -> str:
    return "add " + ", ".join(f"{name}={value!r}" for name, value in changes.items())
