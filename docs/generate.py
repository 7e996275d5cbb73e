"""Rewrites the parts of the manual that come from the code: `python docs/generate.py`.

Such a part lies between `<!-- generated: NAME -->` and `<!-- end -->`.
"""

import ast
import inspect
import json
import re
from functools import cache, partial
from itertools import pairwise
from pathlib import Path

from deadheat.parsing import schema
from deadheat.parsing.validation import model_in
from deadheat.solvers.catalog import SOLVERS, built_in
from deadheat.solvers.catalog.entry import EVERY_PROBLEM

PAGES = sorted(Path(__file__).parent.glob("*.md"))
_PART = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(header, rows):
    lines = [f"| {' | '.join(row)} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


@cache
def meanings(model):
    body = ast.parse(inspect.getsource(model)).body[0].body
    return {
        key.target.id: " ".join(text.value.value.split())
        for key, text in pairwise(body)
        if isinstance(text, ast.Expr) and isinstance(key, ast.AnnAssign)
    }


def key_rows(model, prefix=""):
    for name, field in model.model_fields.items():
        inner, named_by_user = model_in(field.annotation) or (None, False)
        if name in meanings(model) or not inner:
            yield f"`{prefix}{name}`", default_of(field), meanings(model)[name]
        is_told_elsewhere = inner is schema.BudgetEntry and name in meanings(model)
        if inner and not (named_by_user or is_told_elsewhere) and inner is not schema.InstanceList:
            yield from key_rows(inner, f"{prefix}{name}.")


def default_of(field):
    if field.is_required():
        return "required"
    return "" if field.default in (None, [], {}) else json.dumps(field.default).strip('"')


def keys(model):
    return table(["Key", "Default", "Meaning"], key_rows(model))


def solver_overview():
    rows = [
        [f"[`{name}`](#{name})", *("✓" * (problem in solver.problems) for problem in EVERY_PROBLEM)]
        for name, solver in SOLVERS.items()
    ]
    return table(["Solver", *(f"`{problem}`" for problem in EVERY_PROBLEM)], rows)


def by_problem(texts):
    """Each text with the problems that have it, and the commonest last."""
    groups = {}
    for problem, text in texts.items():
        groups.setdefault(text, []).append(f"`{problem}`")
    usual, *others = sorted(groups, key=lambda text: -len(groups[text]))
    exceptions = "".join(f"{text} on {', '.join(groups[text])}; " for text in others)
    return f"{exceptions}otherwise {usual}" if others else usual


def option_row(solver, option):
    on = {p: built_in(p, solver.name) for p in solver.problems if p in option.problems}
    notes = [f"Only if `{option.when}`."] if option.when else []
    if len(on) < len(solver.problems):
        notes.append(f"Only on {', '.join(f'`{problem}`' for problem in on)}.")
    return (
        f"`{option.name}`",
        by_problem({p: str(each.space.by_name[option.name].domain) for p, each in on.items()}),
        by_problem({p: str(each.defaults[option.name]) for p, each in on.items()}),
        " ".join([option.meaning, *notes]),
    )


def solver_section(solver):
    parts = [f"### `{solver.name}`", f"{solver.summary}\n{solver.paper}."]
    if rows := [option_row(solver, option) for option in solver.options]:
        parts.append(table(["Parameter", "Values", "Default", "Meaning"], rows))
    return "\n\n".join(parts)


PARTS = {
    "top": partial(keys, schema.ExperimentFile),
    "class": partial(keys, schema.ClassEntry),
    "algorithm": partial(keys, schema.AlgorithmEntry),
    "parameter": partial(keys, schema.ParameterEntry),
    "overview": solver_overview,
    "solvers": lambda: "\n\n".join(map(solver_section, SOLVERS.values())),
}


def regenerated(page):
    text = page.read_text(encoding="utf-8")
    return _PART.sub(lambda part: f"{part[1]}{PARTS[part[2]]()}\n{part[3]}", text)


if __name__ == "__main__":
    for each in PAGES:
        each.write_text(regenerated(each), encoding="utf-8")
