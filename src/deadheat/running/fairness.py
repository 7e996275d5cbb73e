"""The signs that a run's clock was not fair, to it or to its rivals."""

from deadheat.core.runs import Budget
from deadheat.running.result import Result

TRIES = 3
"""One unfair run may be bad luck, so it is made again. This many in a row stop the experiment."""

_QUEUED_SHARE, _IDLE_SHARE = 0.15, 0.2
_NOISE_SECONDS = 0.005


def is_cut_short(budget: Budget, allowed: float, start: Result) -> bool:
    """Whether a start that ended by itself did so when the wall clock showed `allowed` seconds,
    after the machine had kept it waiting for much of them."""
    return (
        budget.effort == "cpu_seconds"
        and 0.85 * allowed < start.elapsed_seconds < 1.15 * allowed + 0.03
        and start.cpu_seconds < (1 - _QUEUED_SHARE) * allowed
        and start.queued_seconds > _QUEUED_SHARE * allowed + _NOISE_SECONDS
    )


def objection(budget: Budget, result: Result, server: str) -> str:
    """Why the run must not count, if there is a reason. `server` is one that the solver calls."""
    cpu, elapsed = f"{result.cpu_seconds:.2g} s", f"{result.elapsed_seconds:.2g} s"
    idle = result.elapsed_seconds - result.cpu_seconds - result.queued_seconds
    if budget.effort == "cpu_seconds" and server:
        scale = min(budget.amount, result.elapsed_seconds)
        if idle > _IDLE_SHARE * scale + _NOISE_SECONDS:
            return (
                f"it used {cpu} of CPU time in {elapsed}, and waited on {server}. Work that is done "
                "there is not on its clock, so no verdict would be fair. Give the budget in "
                "`elapsed_seconds`, or have the solver start the server itself."
            )
    if result.cut_short:
        return (
            "it seems to time itself by the wall clock, and the machine is too crowded to give it "
            "its CPU time meanwhile, so no verdict would be fair. Run it with fewer --cores or on "
            "a quieter machine, or have it read its CPU time."
        )
    kept_waiting = _QUEUED_SHARE * budget.threads * result.elapsed_seconds + _NOISE_SECONDS
    is_starved = result.cpu_seconds < (1 - _QUEUED_SHARE) * budget.threads * result.elapsed_seconds
    if budget.effort == "elapsed_seconds" and is_starved and result.queued_seconds > kept_waiting:
        return (
            f"it waited for a core for {result.queued_seconds:.2g} s of its {elapsed}, so no "
            "verdict by the wall clock would be fair. Run it with fewer --cores or on a quieter "
            "machine, or give the budget in `cpu_seconds`."
        )
    return ""
