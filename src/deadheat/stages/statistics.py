"""The stage that analyses the comparison, and then each study apart from it."""

from pathlib import Path

from deadheat.planning.specs import Job, StatisticsSpec
from deadheat.results.evidence import gather
from deadheat.results.extremes import cost_extremes, save_extremes
from deadheat.results.saved import save_comparison, save_evidence, save_studies
from deadheat.results.studies import study_tables
from deadheat.stats.analyse import analyse


def run(job: Job, threads: int) -> list[Path]:
    spec = job.spec
    assert isinstance(spec, StatisticsSpec)
    experiment, folder = spec.experiment, spec.layout.analysis(spec.key)
    contests = [results.comparison for _, results in spec.tested]
    names = [algorithm.name for algorithm in experiment.algorithms]
    extremes = cost_extremes(spec)
    evidence = gather(experiment.tested_classes, contests, names, experiment.rules, extremes)
    comparison = analyse(evidence, experiment.analysis, abs(experiment.seed))
    save_evidence(evidence, folder)
    save_comparison(comparison, folder)
    save_studies(study_tables(spec, comparison, extremes), folder)
    save_extremes(extremes, folder)
    shards = [s for results in spec.results for each in results.contests for s in each.shards]
    tunings = [spec.layout.tuning(key) for results in spec.results for _, key in results.tunings]
    return [*shards, *tunings, *folder.rglob("[!.]*.*")]
