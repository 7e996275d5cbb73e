"""PyVRP's iterated local search."""

import pyvrp
from pyvrp.search import NeighbourhoodParams, PerturbationParams


def solve(data, params, rng, run):
    class Reporter(pyvrp.IteratedLocalSearchCallbacks):
        def on_start(self, search):
            self.on_best(search.initial_solution)

        def on_best(self, best):
            if best.is_feasible():
                routes = [[stop.idx + 1 for stop in r if stop.is_client()] for r in best.routes()]
                run.report(best.distance(), routes)

    settings = pyvrp.SolveParams(
        pyvrp.IteratedLocalSearchParams(history_length=params["history"], callbacks=Reporter()),
        neighbourhood=NeighbourhoodParams(num_neighbours=params["neighbours"]),
        perturbation=PerturbationParams(max_perturbations=params["perturbations"]),
    )
    seed = int(rng.integers(2**31))
    pyvrp.solve(data, lambda _: run.done, seed, collect_stats=False, params=settings)
