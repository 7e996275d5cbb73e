"""Refusing a verdict on time while runs disagree on an instance's answer."""

from collections import defaultdict
from collections.abc import Iterable

from deadheat.core.errors import DeadheatError

_MOST_LISTED = 20


def check_agreement(answers: Iterable[tuple[str, str, str]]) -> None:
    """Refuse answers that disagree. Each is an instance, who answered, and the answer if any."""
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
    if not lines:
        return
    if (unlisted := len(lines) - _MOST_LISTED) > 0:
        lines[_MOST_LISTED:] = [f"  and {unlisted:,} more"]
    cause = "the answers disagree, and a wrong answer may well be the quickest:"
    way_out = "Mend the solver, or give the right answers in a column `answer` of `references`."
    raise DeadheatError("\n".join([cause, *lines, way_out]))
