"""The figure of each algorithm's error on each instance."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from deadheat.report.escaping import labels
from deadheat.report.figures.canvas import COLUMN, Legend, label_below, panel
from deadheat.report.figures.lettering import text_width, wrapped
from deadheat.report.figures.scales import value_scale
from deadheat.report.view import ClassView

MOST_NAMED = 40


def errors_per_instance(view: ClassView) -> Figure:
    """Instances are in the order of the first-placed algorithm's error, then of the next one's."""
    rows = view.rows(view.comparison.by_instance)
    values = rows.pivot(index="instance", columns="algorithm", values="value")
    values = values.sort_values(list(view.standings))
    named = len(values) <= MOST_NAMED
    names = [wrapped(each, size=6) for each in labels(values.index).values()] if named else []
    lines = 1 + max((each.count("\n") for each in names), default=0)
    algorithms = [name for name in view.algorithms if name in view.standings]
    legend = Legend.of([view.appearances[name] for name in algorithms], linestyle="")
    height = max(0.11 * lines * len(values), 0.25 * min(len(values), 8)) if named else 2.6
    figure = Figure((COLUMN, 0.4 + height + legend.height))
    axes = panel(figure, text_width(names, 6) + (0.1 if named else 0.27), 0.38, height, right=0.22)
    scale = value_scale(view, values.to_numpy())
    for order, name in enumerate(algorithms):
        appearance = view.appearances[name]
        # Equal errors are common, so each algorithm has a lane of its own in an instance's row.
        lanes = np.arange(len(values)) + 0.6 * ((order + 0.5) / len(algorithms) - 0.5)
        places = scale.bound(values[name])
        axes.plot(
            places, lanes, color=appearance.colour, marker=appearance.marker, **_dots(len(values))
        )
    scale.apply(axes, axes.xaxis)
    if np.isinf(values.to_numpy()).any():
        axes.text(1, 1.01, "∞", ha="center", transform=axes.transAxes)
        axes.spines["right"].set_visible(True)
    label_below(figure, view.measure.name)
    axes.set_yticks(range(len(names)), names, size=6)
    axes.set_ylim(len(values) - 0.5 + 0.01 * len(values), -0.5 - 0.01 * len(values))
    if named:
        axes.yaxis.grid(True)
    else:
        axes.set_ylabel(f"{len(values):,} instances", labelpad=3)
    legend.draw(figure)
    return figure


def _dots(instances: int) -> dict[str, Any]:
    crowded = instances > 1000
    size = 1.0 if crowded else 1.8 if instances > MOST_NAMED else 3.2
    return {"markersize": size, "linestyle": "", "clip_on": False, "rasterized": crowded}
