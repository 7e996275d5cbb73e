"""The sentences on which of an algorithm's parameters matter."""

import math

import pandas as pd

from deadheat.report.record import Record
from deadheat.report.view import ClassView
from deadheat.report.wording import count, listed

METHOD = (
    "A parameter's importance is its share of the variance of the mean training error over all "
    "allowed configurations, with every parameter drawn evenly from its range. It was estimated "
    "from the tunings' own runs by a functional ANOVA of a Bayesian regression, with the joint "
    "effect of two parameters split evenly between them."
)
NOTABLE = 0.05
_MOST_NAMED = 3


def shares_of(view: ClassView, record: Record, algorithm: str) -> pd.DataFrame:
    """Its parameters from the most important down; none if its runs cannot tell."""
    rows = view.rows(record.importance, algorithm=algorithm)
    return rows if rows.empty else rows.dropna(subset="share")


def explained(view: ClassView, record: Record) -> list[str]:
    """The algorithms whose tunings on this class tell what matters."""
    return [name for name in view.algorithms if len(shares_of(view, record, name))]


def importance_sentences(view: ClassView, record: Record, algorithm: str) -> list[str]:
    """None for an algorithm that was not tuned on this class."""
    rows = view.rows(record.importance, algorithm=algorithm)
    if rows.empty:
        return []
    first, *rest = rows.itertuples()
    runs = count(first.runs, "tuning run")
    if shares_of(view, record, algorithm).empty:
        return [
            f"The {runs} of {algorithm} cannot tell what its parameters do: any effect is too "
            "small or too irregular for so few runs."
        ]
    if not rest:
        return [f"The {runs} of {algorithm} show that {first.parameter} changes its {first.scale}."]
    named = [first, *(row for row in rest if row.share >= NOTABLE)][:_MOST_NAMED]
    others = [f"{row.parameter} for {whole_percent(row.share)}" for row in named[1:]]
    lead = (
        f"{first.parameter} accounts for {whole_percent(first.share)} of the variance in "
        f"{first.scale} (90% interval {interval(first.low, first.high)})"
    )
    sentences = [f"Over the whole space of {algorithm}, {listed([lead, *others])}."]
    if pair := next((row for row in named if row.partner), None):
        sentences.append(f"What {pair.parameter} does depends on {pair.partner}.")
    return sentences


def whole_percent(share: float) -> str:
    """An estimate is never quite nothing, nor all."""
    return "<1%" if share < 0.005 else ">99%" if share >= 0.995 else f"{share:.0%}"


def interval(low: float, high: float) -> str:
    return f"{math.floor(100 * low)}% to {math.ceil(100 * high)}%"
