"""Refusing a verdict on time while runs disagree on an instance's answer."""

from collections import defaultdict
from collections.abc import Iterable

from deadheat.core.errors import DeadheatError

_MOST_LISTED = 20


def check_agreement(answers: Iterable[tuple[str, str, str]]) -> None:
    """Each is an instance, who answered, and the answer, which is empty if none was given."""
    said: dict[str, dict[str, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    for instance, who, answer in answers:
        if answer:
            said[instance][answer.casefold()][who] = None
    lines = [
        f"  {instance}: "
        + "; ".join(f"{a} from {', '.join(list(who)[:5])}" for a, who in found.items())
        for instance, found in said.items()
        if len(found) > 1
    ]
    if lines:
        more = [f"  and {len(lines) - _MOST_LISTED:,} more"] * (len(lines) > _MOST_LISTED)
        raise DeadheatError(
            "\n".join(
                [
                    "the answers disagree, and a wrong answer may well be the quickest:",
                    *lines[:_MOST_LISTED],
                    *more,
                    "Mend the solver, or give the right answers in a column `answer` of "
                    "`references`.",
                ]
            )
        )
