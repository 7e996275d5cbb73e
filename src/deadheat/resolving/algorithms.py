"""An algorithm from its entry: its solver, its space and its tuner."""

import numpy as np

from deadheat.core.errors import DeadheatError, Key, located, suggest
from deadheat.core.runs import Configuration
from deadheat.core.space import Space
from deadheat.experiment.code import Code
from deadheat.experiment.model import Algorithm, TunerChoice
from deadheat.parsing.schema import AlgorithmEntry, TuningEntry
from deadheat.resolving.built_in import find_built_in, version_of
from deadheat.resolving.code import code_of_plugin
from deadheat.resolving.context import Context
from deadheat.resolving.solvers import resolve_solver
from deadheat.resolving.spaces import build_space, build_start
from deadheat.solvers.catalog import BuiltIn
from deadheat.tuning import catalog as tuners
from deadheat.tuning.sampling import sample

_KEYS_ONLY_FOR = {
    "pattern": ("command",),
    "directory": ("command", "target_runner"),
    "exit_codes": ("command", "target_runner"),
    "restart": ("command", "solver"),
}


def build_algorithm(
    name: str, entry: AlgorithmEntry, tuning: TuningEntry, context: Context
) -> Algorithm:
    _check_keys(entry)
    with located(Key("solver")):
        built_in = _built_in(entry, context)
    if built_in and context.rules.objective == "time" and context.budget.target is None:
        raise DeadheatError(
            "a built-in solver has solved an instance when it reaches a target. Add one, such as "
            "`analysis: {target: 0}`."
        )
    if entry.target_runner and context.rules.objective == "integral":
        raise DeadheatError(
            "a target-runner tells only its final cost, and `objective: integral` needs every "
            "improvement. Run the solver as a `command`, or remove the objective."
        )
    space, defaults = build_space(entry, built_in, context.folder)
    with located(Key("space")):
        sample(space, np.random.default_rng(0))
    start = build_start(entry, space, defaults, context.folder)
    solver, written_as, settings, code = resolve_solver(entry, built_in, space, context)
    with located(Key("tuner")):
        tuner = build_tuner(entry.tuner or tuning.tuner or tuners.DEFAULT_TUNER, context)
    if not space.free:
        tuner = None
    elif tuner is None and not start:
        raise DeadheatError("it is not tuned, so it needs values. Give them under `start`.")
    elif tuner and not (tuning.runs or tuning.cpu_seconds or tuning.elapsed_seconds or tuning.work):
        raise DeadheatError(
            "it has a space to tune, but tuning.runs is 0. "
            "Add `tuning: {runs: 500}`, or `tuner: none` to run it as it is."
        )
    return Algorithm(
        name=name,
        written_as=written_as,
        solver=solver,
        problem_key=context.problem_key,
        settings=settings,
        code=code,
        space=space,
        start=start,
        tuner=tuner,
        knowledge=_knowledge(entry, built_in, space, defaults, start if tuner else start[:1]),
        deterministic=entry.deterministic,
    )


def build_tuner(written: str, context: Context) -> TunerChoice | None:
    if plugin := context.folder.plugin(written):
        code = code_of_plugin(plugin, context.layout)
        return TunerChoice(context.folder.label(written), plugin, code)
    if written not in tuners.TUNERS:
        raise DeadheatError(f"there is no tuner {written!r}. {suggest(written, tuners.TUNERS)}")
    if written == "none":
        return None
    return TunerChoice(written, tuners.TUNERS[written], Code(version_of("tuner", written)))


def _check_keys(entry: AlgorithmEntry) -> None:
    kinds = [key for key in ("solver", "command", "target_runner") if getattr(entry, key)]
    if len(kinds) != 1:
        raise DeadheatError("give it exactly one of solver, command and target_runner.")
    for key, allowed in _KEYS_ONLY_FOR.items():
        if getattr(entry, key) is not None and kinds[0] not in allowed:
            raise DeadheatError(f"`{key}` has no meaning with `{kinds[0]}`. Remove it.")


def _built_in(entry: AlgorithmEntry, context: Context) -> BuiltIn | None:
    if entry.solver is None or context.folder.plugin(entry.solver):
        return None
    return find_built_in(entry.solver, context.rules.problem)


def _knowledge(
    entry: AlgorithmEntry,
    built_in: BuiltIn | None,
    space: Space,
    defaults: Configuration,
    start: tuple[Configuration, ...],
) -> tuple[str, ...]:
    narrowed = entry.space if built_in and not isinstance(entry.space, str) else {}
    phrases = [f"{name} narrowed to {space.by_name[name].domain}" for name in narrowed]
    phrases += [f"{name} fixed at {typed.text}" for name, typed in entry.fixed.items()]
    phrases += [f"forbidden: {rule.text}" for rule in space.forbidden]
    for configuration in start if space.free else ():
        if configuration.items() <= defaults.items():
            phrases.append("starts from its defaults")
        else:
            values = (f"{name}={space.by_name[name].spell(v)}" for name, v in configuration.items())
            phrases.append(f"starts from {', '.join(values)}")
    return tuple(phrases)
