"""The stage that analyses the comparison, and then each study apart from it."""

from dataclasses import replace
from pathlib import Path
from statistics import fmean

import pandas as pd

from deadheat.planning.specs import Job, StatisticsSpec
from deadheat.results.evidence import gather
from deadheat.results.extremes import cost_extremes, save_extremes
from deadheat.results.importance import importance_tables
from deadheat.results.saved import save_comparison, save_evidence, save_studies
from deadheat.results.solutions import best_solutions
from deadheat.results.studies import study_tables
from deadheat.stats.analyse import analyse
from deadheat.store.tunings import read_choice


def run(job: Job, threads: int) -> list[Path]:
    spec = job.spec
    assert isinstance(spec, StatisticsSpec)
    experiment, folder = spec.experiment, spec.layout.analysis(spec.key)
    contests = [results.comparison for _, results in spec.tested]
    names = [algorithm.name for algorithm in experiment.algorithms]
    extremes = cost_extremes(spec)
    evidence = gather(experiment.tested_classes, contests, names, experiment.rules, extremes)
    evidence = replace(evidence, published=_published(spec), tuning_seconds=_tuning_seconds(spec))
    comparison = analyse(evidence, experiment.analysis, abs(experiment.seed), experiment.pilot)
    save_evidence(evidence, folder)
    save_comparison(comparison, folder)
    further = study_tables(spec, comparison, extremes) | importance_tables(
        spec, comparison, extremes
    )
    save_studies(further | {"solutions": best_solutions(spec)}, folder)
    save_extremes(extremes, folder)
    shards = [s for results in spec.results for each in results.contests for s in each.shards]
    tunings = [spec.layout.tuning(key) for results in spec.results for _, key in results.tunings]
    return [*shards, *tunings, *folder.rglob("[!.]*.*")]


def _tuning_seconds(spec: StatisticsSpec) -> dict[str, dict[str, float]]:
    return {
        each.name: {
            entrant.algorithm.name: fmean(read_choice(path).cpu_seconds for path in entrant.tunings)
            for entrant in results.comparison.entrants
            if entrant.tunings
        }
        for each, results in spec.tested
    }


def _published(spec: StatisticsSpec) -> pd.DataFrame:
    classes = spec.experiment.tested_classes
    rows = [(c.name, *row) for c in classes if c.published for row in c.published.results]
    return pd.DataFrame(rows, columns=["class", "instance", "method", "value"])
