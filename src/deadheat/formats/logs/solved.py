"""What the words in a table of times say: whether a run solved its instance, and its answer."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from deadheat.core.runs import Status
from deadheat.formats.logs.headings import holds_names
from deadheat.formats.logs.layout import Layout
from deadheat.formats.logs.log import OK, STATUSES
from deadheat.formats.logs.options import Options
from deadheat.formats.logs.statuses import FAILURES
from deadheat.formats.numbers import FALSE_WORDS, MISSING, TRUE_WORDS
from deadheat.formats.question import Changes, Question
from deadheat.formats.table import TABLE_NUMBER, Table, keyword, quoted

TIMEOUTS = ("timeout", "timedout", "timelimit", "to", "tle")
_ANSWERS = {"sat": "sat", "satisfiable": "sat", "unsat": "unsat", "unsatisfiable": "unsat"}
_SOLVED = (*_ANSWERS, "ok", "solved", "success", "optimal", "optimum", "optimumfound")
_UNSOLVED = (
    *TIMEOUTS,
    *("", "unsolved", "unknown", "indet", "indeterminate", "feasible", "nosolution", "gaveup"),
    *("notapplicable", "other"),
)
_FLAGS = dict.fromkeys(TRUE_WORDS, True) | dict.fromkeys(FALSE_WORDS | MISSING, False)
_ROLES = ("status", "solved", "answer")


def outcomes(table: Table, layout: Layout, times: np.ndarray, options: Options) -> dict[str, Any]:
    """The columns status, logged_status, answer and `evidence` of the table's log.

    `evidence` is 1 where the words say that the run solved its instance, 0 where they say that
    it did not, and NaN where there are none. One word against outweighs any in favour.
    """
    words = {role: table.text(layout.roles[role][0]) for role in _ROLES if layout.roles.get(role)}
    if not words:
        _check_no_words(table, layout, options)
        return {"evidence": np.nan}
    meanings = {
        role: [_meaning(role, word, options.status) for word in cells.categories]
        for role, cells in words.items()
    }
    said = np.array([np.array(meanings[role], object)[words[role].codes] for role in words])
    is_for, is_open = said == Status.OK.value, said == ""
    is_against = (~is_for & ~is_open).any(axis=0)
    if "status" in words and "solved" not in words:
        _refuse_unknown(table, words["status"], is_open[0] & ~is_against & np.isfinite(times))
    status = np.full(len(table), OK, np.int8)
    for failure in set(FAILURES.values()):
        status[(said == failure.value).any(axis=0)] = STATUSES.index(failure)
    columns: dict[str, Any] = {
        "status": status,
        "evidence": (is_for.any(axis=0) & ~is_against).astype(float),
    }
    if "status" in words:
        columns["logged_status"] = words["status"]
    return columns | {"answer": _answers(words)}


def spelled(answer: str) -> str:
    """SATISFIABLE and SAT are one answer, and NA is none."""
    return "" if answer.casefold() in MISSING else _ANSWERS.get(keyword(answer), answer)


def _meaning(role: str, word: str, given: Mapping[str, str]) -> str:
    """A status, in which `ok` stands for solved. Empty if the word says nothing."""
    key = keyword(word)
    if word in given:
        return given[word]
    if role == "solved" and word.casefold() in _FLAGS:
        return Status.OK.value if _FLAGS[word.casefold()] else Status.NO_SOLUTION.value
    if role == "answer" and word.casefold() in MISSING:
        return ""
    if key in FAILURES:
        return FAILURES[key].value
    if key in _UNSOLVED:
        return Status.NO_SOLUTION.value
    if role == "solved" and key not in _SOLVED:
        raise Question(
            f"{word!r} in the column of solved runs is neither true nor false.", _either([word])
        )
    return Status.OK.value if key in _SOLVED or role == "answer" else ""


def _answers(words: dict[str, pd.Categorical]) -> pd.Categorical:
    answers = pd.Series("", range(len(next(iter(words.values())))))
    for role, cells in words.items():
        texts = [
            spelled(word) if role == "answer" or keyword(word) in _ANSWERS else ""
            for word in cells.categories
        ]
        own = pd.Series(np.array(texts, object)[cells.codes])
        answers = own.where(own != "", answers)
    return pd.Categorical(answers.astype(str))


def _refuse_unknown(table: Table, words: pd.Categorical, matters: np.ndarray) -> None:
    if unknown := list(words[matters].unique()):
        raise Question(
            f"{table.place(matters)}: the status {quoted(unknown)} does not say whether the run "
            "solved its instance.",
            _either(unknown),
        )


def _either(words: list[str]) -> dict[str, Changes]:
    return {
        f"a run with {quoted(words)} {case}": {"status": dict.fromkeys(words, status.value)}
        for case, status in (("solved it", Status.OK), ("did not", Status.NO_SOLUTION))
    }


def _check_no_words(table: Table, layout: Layout, options: Options) -> None:
    """Giving up early must not pass for solving, so ask about any column that may tell."""
    if "status" in options.column:
        return
    for heading in layout.unused:
        is_telling = re.search(
            "(?i)solved|success|opt|exit|code|gap|cost|obj|time.?out|result|stat|value", heading
        )
        if heading != TABLE_NUMBER and (holds_names(table, heading) or is_telling):
            answers: dict[str, Changes] = {}
            if len(table.sample(heading)) <= 12:
                answers[f"{heading!r} is the status"] = {"column": {"status": [heading]}}
            answers["every run that ended before the cutoff solved its instance"] = {
                "column": {"status": [""]}
            }
            raise Question(
                f"{table.name}: there is no status, but {heading!r} may say which runs solved "
                "their instance.",
                answers,
            )
