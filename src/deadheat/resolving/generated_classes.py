"""A class whose instances a generator draws."""

import inspect

from deadheat.core.errors import DeadheatError, Key, located, suggest
from deadheat.core.expressions import Expression
from deadheat.core.parameters import Choices, Range
from deadheat.core.plugins import Plugin
from deadheat.core.seeds import digest
from deadheat.experiment.code import Code
from deadheat.experiment.instances import Drawn, Stream, TestSet, TrainingSet
from deadheat.experiment.model import InstanceClass
from deadheat.experiment.spelling import spell_domain
from deadheat.parsing.scalars import Typed
from deadheat.parsing.schema import ClassEntry, ParameterEntry
from deadheat.problems.catalog import PROBLEMS
from deadheat.resolving.built_in import version_of
from deadheat.resolving.code import code_of_plugin
from deadheat.resolving.context import Context
from deadheat.resolving.spaces import build_domain


def build_generated_class(
    name: str, entry: ClassEntry, draw: int, context: Context
) -> InstanceClass:
    assert entry.generator
    for key in ("files", "instances", "folders", "references", "split"):
        if getattr(entry, key):
            raise DeadheatError(f"`{key}` does not go with a generator. Remove either.")
    if not (isinstance(entry.train, int) and isinstance(entry.test, int)):
        raise DeadheatError("with a generator, train and test are numbers of instances.")
    settings = {}
    for key, given in entry.settings.items():
        with located(Key(f"settings.{key}")):
            settings[key] = _distribution(given)
    generator, code = _generator(entry, context)
    problem = PROBLEMS.get(str(context.rules.problem))
    suffix = entry.suffix or (problem.suffix if problem else ".txt")
    identity = context.seed, context.problem_key, entry.generator, code.version
    drawn_from = {key: spell_domain(domain) for key, domain in settings.items()}

    def first(stream_name: str, count: int) -> Drawn:
        own = digest(identity, drawn_from, suffix, stream_name)
        stream = Stream(stream_name, context.seed, generator, settings, suffix, code, own)
        return Drawn.first(count, stream, context.layout.generated(own))

    described = "; ".join(f"{key}: {domain}" for key, domain in settings.items())
    label = context.folder.label(entry.generator)
    name_in_print = label if isinstance(generator, str) else "written for this study"
    origin = f"drawn from the generator {name_in_print}" + (f" ({described})" if described else "")
    test = first("test" if draw == 1 else f"test{draw}", entry.test)
    return InstanceClass(
        name=name,
        origin=origin,
        train=TrainingSet(first("train", entry.train)),
        test=TestSet(test),
        copies={},
        budget=context.budget,
        tuning_budget=context.tuning_budget,
        files=label,
    )


def _distribution(given: Typed | ParameterEntry) -> Range | Choices:
    """A range between two whole numbers gives whole numbers, unless `integer` says otherwise."""
    if isinstance(given, Typed):
        return Choices((given.value,))
    if given.when:
        raise DeadheatError("a setting has no `when`. Remove it.")
    if given.range and given.integer is None:
        is_whole = all(type(end.value) is int for end in given.range) and not (given.step or 0) % 1
        given = given.model_copy(update={"integer": is_whole})
    domain = build_domain(given)
    if isinstance(domain, Range) and Expression in (type(domain.low), type(domain.high)):
        raise DeadheatError("the ends of its range should be numbers, such as [20, 40].")
    return domain


def _generator(entry: ClassEntry, context: Context) -> tuple[str | Plugin, Code]:
    assert entry.generator
    with located(Key("generator")):
        if plugin := context.folder.plugin(entry.generator):
            return plugin, code_of_plugin(plugin, context.layout)
        problem = PROBLEMS.get(str(context.rules.problem))
        if problem is None:
            raise DeadheatError("this problem has no built-in generator. Write file.py:name.")
        if (function := problem.generators.get(entry.generator)) is None:
            way_out = suggest(entry.generator, problem.generators)
            raise DeadheatError(f"there is no generator {entry.generator!r}. {way_out}")
    known = dict(list(inspect.signature(function).parameters.items())[2:])
    for key in entry.settings:
        if key not in known:
            with located(Key(f"settings.{key}")):
                raise DeadheatError(f"{entry.generator} has no such setting. {suggest(key, known)}")
    for key, parameter in known.items():
        if parameter.default is parameter.empty and key not in entry.settings:
            with located(Key("settings")):
                raise DeadheatError(f"{entry.generator} needs {key}. Add it.")
    version = version_of("generator", str(context.rules.problem), entry.generator)
    return entry.generator, Code(version)
