"""Analyse the comparison, and then each study, whose runs have no part in the verdicts."""

from deadheat.experiment.extremes import cost_extremes
from deadheat.experiment.gathering import gather
from deadheat.experiment.layout import write_json
from deadheat.experiment.specs import StatisticsSpec
from deadheat.experiment.storage import save_comparison, save_evidence, save_studies
from deadheat.experiment.study_tables import study_tables
from deadheat.stats.analyse import analyse


def run(spec: StatisticsSpec, threads: int) -> None:
    experiment, folder = spec.experiment, spec.output.with_suffix("")
    contests = [results.comparison for results in spec.results]
    names = [algorithm.name for algorithm in experiment.algorithms]
    extremes = cost_extremes(spec)
    evidence = gather(experiment.classes, contests, names, experiment.rules, extremes)
    comparison = analyse(evidence, experiment.analysis, abs(experiment.seed))
    save_evidence(evidence, folder)
    save_comparison(comparison, folder)
    save_studies(study_tables(spec, comparison, extremes), folder)
    write_json(spec.output, extremes)
