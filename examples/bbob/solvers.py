"""pycma and scipy's differential evolution. Either is started again if it converges early."""

import cma
from bbob import cost_function
from scipy.optimize import differential_evolution


def counted(instance, run):
    cost_of = cost_function(instance)

    def evaluate(x):
        run.charge(1)
        run.report(cost := cost_of(x), x)
        return cost

    return evaluate


def cma_es(instance, params, rng, run):
    options = {"popsize": params["population"], "seed": rng.integers(1, 2**31), "verbose": -9}
    start, evaluate = rng.uniform(-4, 4, instance["dimension"]), counted(instance, run)
    search = cma.CMAEvolutionStrategy(start, params["sigma"], options)
    while not (run.done or search.stop()):
        points = search.ask()
        search.tell(points, [evaluate(x) for x in points])


def evolution(instance, params, rng, run):
    bounds = [(-5, 5)] * instance["dimension"]
    options = {"rng": rng, "callback": lambda *_: run.done, "tol": 0, "polish": False}
    differential_evolution(counted(instance, run), bounds, **options, **params)
