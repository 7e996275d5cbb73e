"""The cache keys: for each thing that is cached, all that it depends on and nothing else.

Every part is spelled out here, so a new field or a moved file changes no key. A part that is added
later joins a key only where it is not at its default. `tests/planning/test_keys.py` pins them.
"""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path

from deadheat.core.files import sha256_of
from deadheat.core.runs import Budget, Configuration
from deadheat.core.seeds import derive_seed, digest
from deadheat.experiment.budgets import BudgetRule
from deadheat.experiment.instances import Drawn, Given, Instance
from deadheat.experiment.model import Algorithm, Experiment, InstanceClass
from deadheat.experiment.spelling import spell_space

RUNNING_VERSION = 1
"""Raise it when a change to how runs are timed or judged makes cached ones incomparable."""
ABLATION_VERSION = 1
"""Raise it when `tuning/ablation.py` would choose another path."""

_PACKAGE = Path(__file__).parents[1]
_STATISTICS = "stats", "results", "tuning/importance"


def of_algorithm(algorithm: Algorithm, budget: Budget) -> str:
    """All that decides a run besides its configuration, instance and seed. `wall_seconds` is not
    in it, since it matters only to the runs that time out."""
    later = _unusual(threads=(budget.threads, 1), target=(budget.target, None))
    shared = RUNNING_VERSION, algorithm.problem_key, budget.effort, budget.amount, budget.memory_mb
    return digest((*shared, *later), algorithm.settings, algorithm.code.version)


def of_run(algorithm_key: str, given: object, instance: Instance, seed: int) -> str:
    return "r" + digest(algorithm_key, given, instance.content, instance.arguments, seed)[:15]


def of_budgeted(algorithm: Algorithm, rule: BudgetRule) -> str:
    """An algorithm under a rule of budgets, whatever the instance."""
    key = of_algorithm(algorithm, replace(rule.usual, amount=0) if rule.expression else rule.usual)
    later = _unusual(
        expression=(rule.expression and rule.expression.text, None),
        target=(rule.target and (rule.target.error, rule.target.kind), None),
    )
    return digest(key, later) if later else key


def of_set(members: Given | Drawn, rule: BudgetRule) -> str:
    """Some instances, with all that their runs' budgets and results take from them."""
    given = members.instances if isinstance(members, Given) else ()
    amounts = [rule.of(each).amount for each in given] if rule.expression else []
    answers = [each.answer for each in given] if any(each.answer for each in given) else []
    later = _unusual(amounts=(amounts, []), answers=(answers, []))
    return digest(members.digest, later) if later else members.digest


def of_tunings(
    experiment: Experiment, each: InstanceClass, algorithm: Algorithm
) -> list[tuple[int, str, str]]:
    """Each repeat's seed, its own key and its journal's. The journal's omits what only lengthens
    or scores a tuning, so that a longer tuning reuses its runs."""
    analysis, train, tuner = experiment.analysis, each.train.members, algorithm.tuner
    assert tuner
    how = tuner.name, tuner.code.version, spell_space(algorithm.space), algorithm.start
    rule, allowance = each.tuning_budget, experiment.allowance
    has_traces = _unusual(traces=(experiment.rules.objective == "integral", False))
    search = digest(of_budgeted(algorithm, rule), how, train.identity, *has_traces)
    statistic = {"kind": analysis.statistic.kind, "level": analysis.statistic.level}
    on_time = (analysis.penalty, allowance.capping) if experiment.rules.objective == "time" else ()
    later = _unusual(
        deterministic=(algorithm.deterministic, False),
        unit=(allowance.unit, "runs"),
        time=(on_time, ()),
    )
    tuning = search, of_set(train, rule), allowance.amount, analysis.error, statistic, *later
    backstop = rule.usual.wall_seconds
    seeds = [derive_seed(experiment.seed, "tuning", n + 1) for n in range(experiment.repeats)]
    return [(seed, digest(tuning, backstop, seed), digest(search, seed)) for seed in seeds]


def of_rivals(each: InstanceClass, seed: int) -> str:
    """What all algorithms' tunings of one repeat on one class share. It is empty where the speed of
    a node cannot matter."""
    is_timed = each.tuning_budget.usual.effort != "work"
    return digest(each.train.members.identity, seed) if is_timed else ""


def of_ablation(seed: int, tunings: Sequence[tuple[str, str]], blocks: int) -> tuple[int, str, str]:
    """Its seed, its own key and its journal's, from the same two keys of each tuning."""
    own, journals = zip(*tunings, strict=True)
    named = "ablation", ABLATION_VERSION
    return (
        derive_seed(seed, "ablation"),
        digest(named, own, blocks),
        digest("ablation", journals[0]),
    )


def of_entrant(
    algorithm: Algorithm, rule: BudgetRule, tuning: str | None, changes: Configuration
) -> tuple[object, ...]:
    """All that decides its runs. The space says how values are spelled, and which go together."""
    later = _unusual(deterministic=(algorithm.deterministic, False))
    space = spell_space(algorithm.space)
    return of_budgeted(algorithm, rule), space, algorithm.start[:1], tuning, changes, *later


def of_statistics(experiment: Experiment, shards: Sequence[Path]) -> object:
    """It holds no run, so any change of the code that makes it may void it."""
    labels = (
        [a.name for a in experiment.algorithms],
        [(c.name, c.test.members.labels) for c in experiment.classes],
        [asdict(study.description) for study in experiment.studies],
    )
    published = [c.published and c.published.results for c in experiment.classes]
    judged = asdict(experiment.analysis), experiment.rules.objective, _text_of(*_STATISTICS)
    return [shard.stem for shard in shards], labels, published, judged


def of_report(
    experiment: Experiment, split: str, statistics: object, meetings: list[str]
) -> object:
    told = [
        [(a.name, a.written_as, a.knowledge, spell_space(a.space)) for a in experiment.algorithms],
        [
            (c.origin, c.files, c.copies, c.train.members.labels, c.tuned_on)
            for c in experiment.classes
        ],
        (str(experiment.file), experiment.problem, asdict(experiment.allowance), split),
        [
            (c.name, of_budgeted(a, c.tuning_budget))
            for c in experiment.classes
            for a in experiment.algorithms
        ],
        meetings,
    ]
    return statistics, told, _text_of("report")


def _unusual(**parts: tuple[object, object]) -> list[tuple[str, object]]:
    """Each part is its value and its default."""
    return [(name, value) for name, (value, default) in parts.items() if value != default]


@cache
def _text_of(*packages: str) -> list[str]:
    files = [path for name in packages for path in sorted((_PACKAGE / name).rglob("*.*"))]
    return [sha256_of(path) for path in files if path.suffix != ".pyc"]
