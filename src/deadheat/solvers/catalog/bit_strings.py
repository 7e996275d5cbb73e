"""The solvers for bit strings alone."""

from deadheat.core.parameters import Range
from deadheat.solvers.catalog.entry import BIT_STRINGS, CatalogEntry, Option
from deadheat.solvers.catalog.general import counts, local_search

_WALKSAT = CatalogEntry(
    "walksat",
    "Flip a variable of a random false clause, a hard one if there is any: "
    "one that breaks no clause, or else one that breaks the least weight.",
    "Selman, Kautz and Cohen (1994), Noise strategies for improving local search",
    ("walksat", "walksat_look_ahead", "hints"),
    (
        Option(
            "noise",
            Range(0.001, 1, log=True),
            0.3,
            "The chance of taking any variable of the clause, when each would break another.",
        ),
    ),
    problems=("maxsat",),
)


def _model_based(name: str, summary: str, paper: str, *options: Option) -> CatalogEntry:
    shared = (
        Option(
            "margin",
            Range(0.01, 10, log=True),
            1.0,
            "The least probability of either value of a bit, times the size.",
        ),
        Option(
            "patience",
            counts(1, 10_000),
            10,
            "Samples without a better solution before the model is reset, over the size.",
        ),
        *local_search("none", "first", "best", "nearby"),
    )
    modules, rule = ("sampling", "descent", "trails"), name.replace("-", "_")
    return CatalogEntry(
        name, summary, paper, modules, options + shared, BIT_STRINGS, {"rule": rule}
    )


def _samples(default: int) -> Option:
    return Option("samples", counts(2, 1000), default, "Solutions drawn in each iteration.")


def _rate(default: float) -> Option:
    meaning = "The share of the way that the probabilities move in an iteration."
    return Option("rate", Range(0.001, 1, log=True), default, meaning)


def _elite(default: float) -> Option:
    meaning = "The share of the samples that the model learns from."
    return Option("elite", Range(0.01, 0.9, log=True), default, meaning)


_PBIL = _model_based(
    "pbil",
    "Population-based incremental learning: "
    "each bit's probability moves towards the best sample of the iteration.",
    "Baluja and Caruana (1995), Removing the genetics from the standard genetic algorithm",
    _samples(20),
    _rate(0.1),
)

_UMDA = _model_based(
    "umda",
    "The univariate marginal distribution algorithm: "
    "each bit's probability becomes its frequency in the best samples.",
    "Mühlenbein (1997), The equation for response to selection and its use for prediction",
    _samples(100),
    _elite(0.25),
)

_CGA = _model_based(
    "cga",
    "The compact genetic algorithm: "
    "where two samples differ, a bit's probability takes a step towards the better one.",
    "Harik, Lobo and Goldberg (1999), The compact genetic algorithm",
    Option(
        "rate",
        Range(0.0001, 0.5, log=True),
        0.03,
        "The step: one over the size of the population that the model stands for.",
    ),
)

_CROSS_ENTROPY = _model_based(
    "cross-entropy",
    "The cross-entropy method: each bit's probability moves towards its frequency "
    "in all samples that are as good as a quantile of the costs.",
    "Rubinstein (1999), The cross-entropy method for combinatorial and continuous optimization",
    _samples(60),
    _elite(0.2),
    _rate(0.7),
)

_GRADIENT_ASCENT = _model_based(
    "gradient-ascent",
    "Stochastic gradient ascent on each bit's log-odds. "
    "A sample's quality is its standard score in the iteration, whatever the scale of costs.",
    "Meuleau and Dorigo (2002), Ant colony optimization and stochastic gradient descent",
    _samples(20),
    Option("rate", Range(0.01, 30, log=True), 2.0, "The step, as a multiple of the gradient."),
)

ENTRIES = (_WALKSAT, _PBIL, _UMDA, _CGA, _CROSS_ENTROPY, _GRADIENT_ASCENT)
