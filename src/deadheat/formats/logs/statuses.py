"""A solver's words for how a run ended."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from deadheat.core.runs import Status
from deadheat.formats.logs.log import STATUSES
from deadheat.formats.question import Question
from deadheat.formats.table import Table, keyword, quoted

_OK = ("", "success", "done", "finished", "solved", "optimal", "feasible", "timelimit")
_WORDS = {keyword(status): status for status in Status} | {
    **dict.fromkeys(_OK, Status.OK),
    **dict.fromkeys(("crash", "error", "failed"), Status.CRASHED),
    "memout": Status.MEMORY,
}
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
