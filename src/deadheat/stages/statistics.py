"""Analyse the comparison, and then each study, whose runs have no part in the verdicts."""

from deadheat.planning.specs import StatisticsSpec
from deadheat.results.evidence import gather
from deadheat.results.extremes import cost_extremes
from deadheat.results.saved import save_comparison, save_evidence, save_studies
from deadheat.results.studies import study_tables
from deadheat.stats.analyse import analyse
from deadheat.store.layout import write_json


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
