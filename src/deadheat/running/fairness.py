"""The signs that a run's clock was not fair, to it or to its rivals."""

import os
import signal
import threading
from collections.abc import Callable

from deadheat.core.runs import Budget
from deadheat.running import processes
from deadheat.running.result import Result

TRIES = 3
"""One unfair run may be bad luck, so it is made again. This many in a row stop the experiment."""

_QUEUED_SHARE, _IDLE_SHARE = 0.15, 0.2
_NOISE_SECONDS = 0.005


def note_first_start(budget: Budget, allowed: float, result: Result) -> None:
    """Called when the first start has ended by itself, having been `allowed` so many seconds."""
    result.first_start_seconds = result.cpu_seconds
    result.seems_cut_short = (
        budget.effort == "cpu_seconds"
        and 0.75 * allowed < result.elapsed_seconds < 1.15 * allowed + 0.03
        and result.queued_seconds > _QUEUED_SHARE * allowed + _NOISE_SECONDS
    )


def reads_wall_clock(run_again: Callable[[], Result], earlier: Result, budget: Budget) -> bool:
    """An experiment on a solver that seems to: the same run again, held still at a third of its way
    for the length of its budget. It then does as much as before, unless it reads the wall clock."""
    is_over = threading.Event()

    def spent() -> float:
        return processes.usage(processes.children(os.getpid()))[0]

    def hold_still(at: float) -> None:
        while spent() < at:
            if is_over.wait(min(budget.amount / 100, 0.1)):
                return
        processes.signal_all(processes.children(os.getpid()), signal.SIGSTOP)
        is_over.wait(1.2 * budget.amount)
        processes.signal_all(processes.children(os.getpid()), signal.SIGCONT)

    thread = threading.Thread(target=hold_still, args=(spent() + earlier.first_start_seconds / 3,))
    thread.start()
    try:
        return run_again().first_start_seconds < 0.7 * earlier.first_start_seconds
    finally:
        is_over.set()
        thread.join()


def objection(budget: Budget, result: Result, server: str) -> str:
    """Why the run must not count, if there is a reason. `server` is one that the solver calls."""
    cpu, elapsed = f"{result.cpu_seconds:.2g} s", f"{result.elapsed_seconds:.2g} s"
    idle = result.elapsed_seconds - result.cpu_seconds - result.queued_seconds
    if budget.effort == "cpu_seconds" and server:
        scale = min(budget.amount, result.elapsed_seconds)
        if idle > _IDLE_SHARE * scale + _NOISE_SECONDS:
            return (
                f"it used {cpu} of CPU time in {elapsed}, and waited on {server}. Work that is "
                "done there is not on its clock, so no verdict would be fair. Give the budget in "
                "`elapsed_seconds`, or have the solver start the server itself."
            )
    if result.seems_cut_short:
        return (
            "it times itself by the wall clock, and the machine is too crowded to give it "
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
