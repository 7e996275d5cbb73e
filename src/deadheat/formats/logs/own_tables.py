"""What deadheat's own runs.csv and traces.parquet say of themselves."""

from typing import Any

import numpy as np
import pandas as pd

from deadheat.core.errors import DeadheatError
from deadheat.core.runs import Effort, Objective
from deadheat.formats.logs.log import positions
from deadheat.formats.logs.options import Options
from deadheat.formats.logs.statuses import statuses
from deadheat.formats.table import Table


def is_runs_table(table: Table) -> bool:
    return {"run_id", "algorithm", "instance", "status", "cost", "error"} <= table.columns.keys()


def objective_of(table: Table, options: Options, totals: bool) -> Objective:
    """The objective that the user gives, or the one that deadheat's own files state."""
    if not (totals or table.facts):
        return options.objective or "cost"
    is_timed = "solved" in table.columns if totals else table.facts.get("objective") == "time"
    if is_timed and options.objective == "cost":
        raise DeadheatError(
            f"{table.name} holds times to solve, whose runs ended once they had solved their "
            "instance. Leave out --objective."
        )
    return "time" if is_timed else "cost"


def own_outcomes(table: Table) -> dict[str, Any]:
    """The `outcomes` of deadheat's runs.csv, where `ok` says only that the run did not fail."""
    words = table.text("status")
    return {
        "status": statuses(table, words, np.zeros(len(table), bool), {}),
        "evidence": np.asarray(table.text("solved").map(str.casefold) == "true", dtype=float),
        **({"answer": table.text("answer")} if "answer" in table.columns else {}),
    }


def was_maximising(rows: pd.DataFrame, table: Table) -> bool:
    """Whether the errors in runs.csv fall as its costs rise."""
    pairs = pd.DataFrame({"cost": rows["cost"], "error": table.numbers(["error"])[0]})
    pairs = pairs.where(np.isfinite(pairs))
    offsets = pairs - pairs.groupby(positions(rows, ["class", "instance"])).transform("first")
    return bool(np.sign(offsets["cost"] * offsets["error"]).sum() < 0)


def own_clock(table: Table) -> Effort:
    """The budget's clock in runs.csv, where a solved run's error is its effort on that clock."""
    if "elapsed_seconds" in table.columns:
        return "elapsed_seconds"
    error, work = table.numbers(["error", "work"])
    return "work" if np.any(error == work) else "cpu_seconds"
