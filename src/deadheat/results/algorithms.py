"""An experiment's algorithms as the report describes them."""

import json
from collections.abc import Sequence
from functools import cache
from importlib.metadata import Distribution, distributions
from pathlib import Path
from urllib.parse import unquote, urlsplit

from deadheat.core.provenance import AlgorithmDescription
from deadheat.core.runs import Budget, Configuration
from deadheat.experiment.budgets import BudgetRule
from deadheat.experiment.code import Code
from deadheat.experiment.model import Algorithm
from deadheat.planning import keys
from deadheat.running.contract import Request
from deadheat.store.archived_code import as_archived
from deadheat.store.code_versions import listed_paths


def describe_algorithm(algorithm: Algorithm, rule: BudgetRule) -> AlgorithmDescription:
    return AlgorithmDescription(
        name=algorithm.name,
        kind=algorithm.solver.kind,
        solver=algorithm.written_as,
        tuner=algorithm.tuner.name if algorithm.tuner else "none",
        restart=algorithm.solver.restart,
        space={
            each.name: f"{each.domain}, when {each.when.text}" if each.when else str(each.domain)
            for each in algorithm.space.parameters
        },
        knowledge=algorithm.knowledge,
        digest=keys.of_budgeted(algorithm, rule),
        packages=packages_used(algorithm.code),
        deterministic=algorithm.deterministic,
    )


def line_to_paste(algorithm: Algorithm, configuration: Configuration, budget: Budget) -> str:
    """With INSTANCE where the user's file goes."""
    request = Request(0, configuration, "INSTANCE", 1, budget)
    return algorithm.solver.line_to_paste(request, algorithm.written_as)


def packages_used(code: Code) -> dict[str, str]:
    """For code from an archive, they are those of the machine that made its runs."""
    archived = as_archived(code).packages
    return packages_of(listed_paths(code)) if archived is None else archived


def packages_of(paths: Sequence[str]) -> dict[str, str]:
    """The version of each Python package that these files belong to, editable ones included."""
    found: dict[str, str] = {}
    for path in paths:
        site, is_installed, name = path.rpartition("-packages/")
        if is_installed and (package := _owners(f"{site}-packages").get(name)):
            found.update([_name_and_version(package)])
        elif path.endswith((".py", ".so")):
            found |= {n: version for folder, n, version in _editable() if path.startswith(folder)}
    return dict(sorted(found.items()))


@cache
def _owners(site: str) -> dict[str, Distribution]:
    """Each installed file's package, by its path within `site`."""
    return {
        line.partition(",")[0]: package
        for package in distributions(path=[site])
        for line in (package.read_text("RECORD") or "").splitlines()
    }


@cache  # each look parses the package's whole description
def _name_and_version(package: Distribution) -> tuple[str, str]:
    return package.name, package.version


@cache
def _editable() -> list[tuple[str, str, str]]:
    origins = (
        (each, json.loads(each.read_text("direct_url.json") or "{}")) for each in distributions()
    )
    return [
        (f"{Path(unquote(urlsplit(origin['url']).path))}/", package.name, package.version)
        for package, origin in origins
        if origin.get("dir_info", {}).get("editable") and package.name != "deadheat"
    ]
