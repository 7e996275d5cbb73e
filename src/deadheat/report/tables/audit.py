"""The audit of fairness: what each algorithm was given, and what it really spent."""

import math

from deadheat.core.provenance import AlgorithmDescription, Provenance
from deadheat.core.runs import Status
from deadheat.report.tables.table import UNKNOWN, Table
from deadheat.report.text.claims import forgoes_restarts
from deadheat.report.text.times import evidence_sentence
from deadheat.report.view import ClassView, Row
from deadheat.report.wording import amount, count, listed, number, percent, scientific
from deadheat.stats.run_index import is_copy


def audit_table(view: ClassView, provenance: Provenance | None) -> Table:
    rows = [
        {"Algorithm": name, **_tuning_effort(view, provenance, name), **_test_effort(view, row)}
        for name, row in view.audit.items()
    ]
    caption = f"What each algorithm spent on {view.scope}."
    if view.comparison.budget > 0:
        caption += (
            " The longest run is a share of its budget, and an overrun is over it by more than 2%."
            " Nothing found past the budget counts."
        )
    return Table.of(view.marked(caption), rows)


def _tuning_effort(view: ClassView, provenance: Provenance | None, name: str) -> dict[str, str]:
    if provenance is None or view.tuned_on != view.name:
        return {}
    tunings = view.tunings(provenance, name)
    return {
        "Tuning runs": f"{sum(each.runs for each in tunings):,}",
        "Tuning CPU (s)": number(sum(each.cpu_seconds for each in tunings)),
    }


def _test_effort(view: ClassView, row: Row) -> dict[str, str]:
    rate, has_restarts = row.work_per_second, not (view.is_timed or math.isnan(row.restarts))
    return {
        f"{view.stage.title()} runs": f"{row.runs:,}",
        f"{view.stage.title()} CPU (s)": number(row.cpu_seconds),
        **(_elapsed(view, row) if view.comparison.effort == "elapsed_seconds" else {}),
        "Restarts": f"{row.restarts:,.0f}" if has_restarts else UNKNOWN,
        "Overruns": UNKNOWN if math.isnan(row.most_spent) else f"{row.overruns:,}",
        "Longest run": percent(row.most_spent),
        "Failed": f"{view.standings[row.algorithm].failed:,}",
        "First solution": amount(row.first_solution, view.comparison.effort),
        "Work per second": scientific(rate, 2) if 1e4 <= rate < math.inf else number(rate),
    }


def _elapsed(view: ClassView, row: Row) -> dict[str, str]:
    elapsed = row.elapsed_seconds
    return {
        f"{view.stage.title()} elapsed (s)": number(elapsed),
        "Cores used": number(row.cpu_seconds / elapsed, 2, padded=True) if elapsed else UNKNOWN,
    }


def audit_notes(view: ClassView, provenance: Provenance | None) -> list[str]:
    notes = [*_failures(view, provenance), *_unchecked(view), *_processors(view)]
    if view.tuned_on != view.name:
        notes.append(f"Its tunings are those of {view.tuned_on}, and are charged there.")
    if view.class_row.unequal_runs:
        notes.append("The numbers of runs are unequal. Every instance still weighs the same.")
    for each in provenance.classes if provenance else ():
        if each.name == view.name and each.copies:
            copies = (f"{copy} repeats {original}" for copy, original in each.copies.items())
            notes.append(f"Copies of a file count once: {listed(copies, 12)}.")
    return notes


def _failures(view: ClassView, provenance: Provenance | None) -> list[str]:
    notes = []
    for name, row in view.audit.items():
        counts = {each: getattr(row, each.name.lower()) for each in Status if each != Status.OK}
        if any(counts.values()):
            kinds = listed(f"{many:,} {status}" for status, many in counts.items() if many)
            notes.append(f"Failed {view.stage} runs of {name}: {kinds}.")
        if provenance and (failed := sum(each.failed for each in view.tunings(provenance, name))):
            notes.append(f"{count(failed, 'tuning run')} of {name} failed.")
    return notes


def _unchecked(view: ClassView) -> list[str]:
    if view.is_timed:
        return [evidence_sentence(view)]
    runs = view.runs[~is_copy(view.runs)]
    if "checked" not in runs:
        return []
    solved = runs[runs["cost"].abs() < math.inf]
    unchecked = solved["algorithm"][~solved["checked"].astype(bool)].astype(str)
    if unchecked.empty:
        return ["Every final cost was checked by evaluating its solution again."]
    counts = unchecked.value_counts(sort=False).items()
    which = listed(f"{count(many, 'run')} of {name}" for name, many in counts)
    return [f"Unchecked: the cost is the solver's own word in {which}."]


def processors(views: list[ClassView]) -> list[str]:
    models = (view.runs["cpu_model"].dropna() for view in views if "cpu_model" in view.runs)
    return sorted({str(model) for column in models for model in column.unique()})


def _processors(view: ClassView) -> list[str]:
    models = processors([view])
    if len(models) < 2:
        return [f"Every {view.stage} run was on the CPU model {model}." for model in models]
    made = view.runs[~is_copy(view.runs)]
    counts = made.groupby(["cpu_model", "algorithm"], sort=False, observed=True).size()
    notes = []
    for model in models:
        shares = listed(f"{many:,} of {name}" for name, many in counts[model].items())
        notes.append(f"{view.stage.title()} runs on {model}: {shares}.")
    return notes


def algorithm_notes(algorithm: AlgorithmDescription, provenance: Provenance) -> list[str]:
    """Where deadheat had to take an algorithm's word, or could not hold it to the rules."""
    notes = {
        "Not restarted when it finished early.": forgoes_restarts(algorithm, provenance),
        "Deterministic, so no run was made again with another seed.": algorithm.deterministic,
        "Its budget was measured but not enforced.": algorithm.kind == "target-runner",
        "Any work that it counted is its own word.": algorithm.kind != "built-in",
    }
    return [note for note, holds in notes.items() if holds]
