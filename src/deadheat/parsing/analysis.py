"""The settings of an analysis from their entry."""

from deadheat.core.errors import DeadheatError
from deadheat.core.measures import Analysis, Statistic
from deadheat.parsing.schema import AnalysisEntry


def build_analysis(entry: AnalysisEntry) -> Analysis:
    given = entry.statistic
    if isinstance(given, str):
        statistic = Statistic() if given == "mean" else Statistic("quantile", 0.5)
    elif given.quantile is not None and given.below is None:
        statistic = Statistic("quantile", given.quantile)
    elif given.below is not None and given.quantile is None:
        statistic = Statistic("below", given.below)
    else:
        raise DeadheatError("give it exactly one of quantile and below.")
    return Analysis(
        error=entry.error,
        statistic=statistic,
        alpha=entry.alpha,
        speed_factor=entry.speed_factor,
        margin=entry.margin,
        penalty=entry.penalty,
        target=entry.target,
        control=entry.control,
        targets=tuple(sorted(set(entry.targets), reverse=True)),
    )
