"""A solver's words for how a run ended."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from deadheat.core.runs import Status
from deadheat.formats.logs.headings import ROLES, mentions
from deadheat.formats.logs.log import STATUSES
from deadheat.formats.logs.options import Options
from deadheat.formats.numbers import FALSE_WORDS, MISSING, is_number
from deadheat.formats.question import Changes, Question
from deadheat.formats.references import BEST_KNOWN
from deadheat.formats.table import NotANumber, Table, keyword, quoted

_OK = ("", "success", "done", "finished", "solved", "optimal", "feasible", "timelimit")
FAILURES = {
    **dict.fromkeys(("crashed", "crash", "error", "failed"), Status.CRASHED),
    **dict.fromkeys(("memory", "memout"), Status.MEMORY),
    "invalid": Status.INVALID,
}
"""The words for a run that went wrong, under any objective."""
_WORDS = {keyword(status): status for status in Status} | dict.fromkeys(_OK, Status.OK) | FAILURES
_SOUNDS_BAD = re.compile("infeas|invalid|err|fail|unknown|other|not|false", re.IGNORECASE)


def statuses(
    table: Table, words: pd.Categorical, has_cost: np.ndarray, given: Mapping[str, str]
) -> np.ndarray:
    """Positions in STATUSES. An unknown word matters only where it decides if a cost counts."""
    meanings = {word: given.get(word) or _WORDS.get(keyword(word)) for word in words.categories}
    if unknown := [word for word in words[has_cost].unique() if not meanings[word]]:
        likely = {word: "invalid" if _SOUNDS_BAD.search(word) else "ok" for word in unknown}
        effects = {"ok": "counts", "invalid": "is no solution"}
        raise Question(
            f"{table.place(words.isin(unknown) & has_cost)}: the status {quoted(unknown)} is none "
            f"of {', '.join(Status)}.",
            {
                " and ".join(f"a cost with {w!r} {effects[each[w]]}" for w in unknown[:6]): {
                    "status": each
                }
                for each in (likely, *(dict.fromkeys(unknown, status) for status in effects))
            },
        )
    codes = [STATUSES.index(Status(meaning or Status.OK)) for meaning in meanings.values()]
    return np.asarray(np.array(codes, np.int8)[words.codes])


def words_for_numbers(table: Table, error: NotANumber, options: Options) -> Question:
    """The question for a column of numbers that has other things in it."""
    heading, cells = error.heading, table.text(error.heading).categories
    words = [cell for cell in cells if not (is_number(cell) or cell.casefold() in MISSING)]
    answers: dict[str, Changes] = {}
    optional = [*ROLES["cpu_seconds"].split(), *ROLES["work"].split(), *BEST_KNOWN]
    is_given = any(heading in table.matching(n) for names in options.column.values() for n in names)
    if heading in table.called(optional) and not is_given:
        answers[f"{heading!r} is not to be used"] = options.ignoring(heading)
    elif 0 < len(words) < min(6, len(cells)) and not re.search(r"\d|=", "".join(words)):
        case = f"{quoted(words)} stands for no solution"
        answers[case] = {"status": dict.fromkeys(words, Status.NO_SOLUTION.value)}
    return Question(str(error), answers)


def check_feasibility(table: Table, unused: list[str], options: Options) -> None:
    """Ask about a column such as `feasible`, which may say that some costs are of no solution."""
    for heading in unused:
        is_bad = mentions(heading, "infeasible invalid violation violated")
        if not (is_bad or mentions(heading, "feasible feasibility valid status")):
            continue
        words = list(table.text(heading).categories)
        no = [w for w in words if w.casefold() in FALSE_WORDS]
        yes = [w for w in words if w and w not in no]
        is_flag = no and (is_bad or not yes[1:])
        if not (yes and no if is_flag else words[1:] and mentions(heading, "status")):
            continue
        answers: dict[str, Changes] = {}
        if is_flag and not words[9:]:
            ok, invalid = (no, yes) if is_bad else (yes, no)
            answers[f"a run with {quoted(invalid)} there has no solution"] = {
                "column": {"status": [heading]},
                "status": dict.fromkeys(ok, "ok") | dict.fromkeys(invalid, "invalid"),
            }
        elif not is_flag:
            answers[f"{heading!r} is the status"] = {"column": {"status": [heading]}}
        raise Question(
            f"{table.name}: {heading!r} may say which costs are those of a solution.",
            answers | {"every cost counts": options.ignoring(heading)},
        )
