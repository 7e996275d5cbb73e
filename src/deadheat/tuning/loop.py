"""The loop that runs any tuner: it keeps it to its allowance, and keeps the queue of runs full.

A tuner hears of its rounds in the order that it asked for them, and at moments that depend on
nothing but their number. So a tuning has the same outcome on one worker and on many.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

from deadheat.core.runs import Configuration
from deadheat.tuning.duel import Duel
from deadheat.tuning.edges import at_edge
from deadheat.tuning.exhaustive import ThenExhaustive
from deadheat.tuning.ledger import Ledger, Submit
from deadheat.tuning.proposals import Proposals, check_interface
from deadheat.tuning.task import Observation, ObservedTrials, Task, Trial, Tuner, note_progress
from deadheat.tuning.untuned import Untuned

StartOutcome = Literal["kept", "beaten", "replaced"]


@dataclass(frozen=True)
class Tuning:
    """The record of a finished tuning.

    `trials` are (round, trial, observation) as submitted.
    `incumbents` are (runs spent, configuration).
    `start_outcome` is `kept` if the answer is a starting configuration, `beaten` if the start
    clearly lost its `duel`, `replaced` if it gave way on less evidence, and None with no start.
    """

    configuration: Configuration
    at_edge: tuple[str, ...]
    trials: list[tuple[int, Trial, Observation]]
    incumbents: list[tuple[int, Configuration]]
    start_outcome: StartOutcome | None
    duel: Duel | None


def tune(
    make_tuner: Callable[[Task], Tuner],
    task: Task,
    submit: Submit,
    on_best: Callable[[Configuration], None] = lambda best: None,
) -> Tuning:
    """Runs a tuner on a task until its allowance is spent, or it asks for no more.

    `on_best` is told whenever its choice changes.
    """
    tuner = _made(make_tuner, task)
    proposals, ledger = Proposals(task), Ledger(task, submit)
    lookahead = getattr(tuner, "lookahead", 0)
    incumbents: list[tuple[int, Configuration]] = []

    def note_best() -> Configuration:
        best = proposals.configuration(tuner.best())
        if not incumbents or best is not incumbents[-1][1]:
            incumbents.append((ledger.runs_told, best))
            on_best(best)
        return best

    while True:
        while len(ledger.in_flight) <= lookahead and ledger.is_open():
            runs_left, progress = ledger.forecast()
            note_progress(tuner, progress)
            if not (trials := proposals.round(tuner.ask(runs_left))):
                break
            ledger.start(trials)
        if not ledger.in_flight:
            break
        tuner.tell(_as_wanted(tuner, ledger.finish()))
        note_best()
    chosen = note_best()
    edges = at_edge(task.space, chosen) if ledger.trials else ()
    duel = found if isinstance(found := getattr(tuner, "duel", None), Duel) else None
    outcome = _start_outcome(task, chosen, duel)
    return Tuning(chosen, edges, ledger.trials, incumbents, outcome, duel)


def _made(make_tuner: Callable[[Task], Tuner], task: Task) -> Tuner:
    if task.effort_allowance:  # even less than a cutoff may pay for many quick runs
        task = replace(task, allowance=max(2, task.allowance))
    tuner = make_tuner(task) if task.space.free and task.allowance else Untuned(task)
    check_interface(tuner)
    if task.deterministic and getattr(tuner, "may_run_out", False):
        return ThenExhaustive(task, tuner)
    return tuner


def _as_wanted(tuner: Tuner, results: ObservedTrials) -> Any:
    if getattr(tuner, "wants_observations", False):
        return results
    return [(trial, observation.cost) for trial, observation in results]


def _start_outcome(task: Task, chosen: Configuration, duel: Duel | None) -> StartOutcome | None:
    if not task.start:
        return None
    if chosen in task.start:
        return "kept"
    return "beaten" if duel and duel.is_clear_win else "replaced"
