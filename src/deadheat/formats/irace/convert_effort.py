"""A scenario's limits as an experiment's objective, budget and allowance."""

from deadheat.core.errors import DeadheatError
from deadheat.formats.irace.draft import Draft
from deadheat.formats.irace.scenario import Scenario

DEFAULT_CPU_SECONDS = 60
DEFAULT_RUNS = 1000


def effort_lines(draft: Draft, bound: float) -> list[str]:
    """The lines of the objective, the budget and the allowance. They end inside `tuning`."""
    total = draft.scenario.number("maxTime")
    objective = _time_lines(draft) if _is_capped(draft.scenario, total, bound) else []
    return [
        *objective,
        *_budget_lines(draft, bound),
        "",
        "tuning:",
        f"  {_allowance(draft, total)}",
    ]


def _is_capped(scenario: Scenario, total: float, bound: float) -> bool:
    """Whether irace would cap runs. Where `capping` is not set, irace 4 turns it on if it can."""
    if not scenario.left.get("capping"):
        return bool(total and bound) and scenario.left.get("elitist") != "0"
    if (is_capped := bool(scenario.number("capping"))) and not bound:
        raise DeadheatError(f"{scenario.file}: capping needs a cutoff. Set boundMax.")
    return is_capped


def _time_lines(draft: Draft) -> list[str]:
    scenario = draft.scenario
    if (penalty := scenario.number("boundPar") or 1) < 1:
        raise DeadheatError(f"{scenario.file}: boundPar is {penalty:g}. Give it 1 or more.")
    draft.notes.append(
        "With capping, the runner's cost is taken for its time to solve. The bound that it gets "
        "may have decimals: round it up in the runner if the solver needs whole seconds."
    )
    return [
        "objective: time  # the cost is the time to solve, and slow tuning runs are capped",
        f"analysis: {{penalty: {penalty:.12g}}}  # an unsolved run counts as this many budgets",
        "",
    ]


def _budget_lines(draft: Draft, bound: float) -> list[str]:
    timeout = draft.scenario.number("targetRunnerTimeout")
    seconds = bound or timeout or DEFAULT_CPU_SECONDS
    if not bound:
        draft.notes.append(
            f"The budget of {seconds:g} CPU seconds a run is "
            f"{'targetRunnerTimeout' if timeout else 'a guess'}. Set it to the limit that your "
            f"runner keeps: a run is stopped only after {10 * seconds + 10:g} s."
        )
    elif timeout:
        draft.notes.append("targetRunnerTimeout: not carried over; the budget is boundMax.")
    return [
        "# The runner is given this limit as {bound}. Runs are measured against it,"
        if bound
        else "# The runner keeps its own time limit. State it here: runs are measured against it,",
        "# and one that takes ten times as long, and 10 s more, is stopped.",
        f"budget: {{cpu_seconds: {seconds:.12g}}}",
    ]


def _allowance(draft: Draft, total: float) -> str:
    scenario = draft.scenario
    runs = int(max(scenario.number("maxExperiments"), scenario.number("minExperiments")))
    if total and not runs:
        return f"cpu_seconds: {total:.12g}  # a run is charged the time that the runner prints"
    if total:
        draft.notes.append("maxTime: not carried over; the scenario also gives a number of runs.")
    if not runs:
        draft.notes.append(
            f"The tuning's {DEFAULT_RUNS} runs are a guess. Set tuning.runs as you need."
        )
    return f"runs: {runs or DEFAULT_RUNS}"
