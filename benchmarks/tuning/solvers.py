"""Real solvers on small generated instances, with counts of work that repeat exactly.

Each has a `space` and a `start`, its defaults. `cost` gives the best cost within a limit on work,
and `work` the work to solve, which is infinite beyond the limit. Instances are known by number.
Other people's solvers need `pip install python-sat highspy pyvrp`, and are imported on first use.
"""

import math
import tempfile
import warnings
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np

from deadheat.core.parameters import Choices, Parameter, Range
from deadheat.core.runs import Budget
from deadheat.core.space import Space
from deadheat.problems.catalog import PROBLEMS
from deadheat.solvers.catalog import built_in

SWITCH = Choices((0, 1))
warnings.filterwarnings("ignore", module="pyvrp")  # a poor max_penalty is a result, and no fault


def _space_and_start(**entries):
    parameters = tuple(Parameter(name, domain) for name, (domain, _) in entries.items())
    return Space(parameters), {name: default for name, (_, default) in entries.items()}


def _counts(low, high):
    return Range(low, high, integer=True, log=True)


class BuiltIn:
    """One of deadheat's own solvers. An instance is solved at a cost of 0."""

    def __init__(self, problem, solver, generator, **settings):
        self.problem, self.solver = problem, solver
        self.generator, self.settings = generator, settings
        entry = built_in(problem, solver)
        self.space, self.start = entry.space, entry.space.complete({}, entry.defaults)
        self.instance, self._search = cache(self._instance), cache(self._prepare)

    def cost(self, configuration, instance, seed, limit):
        return self._search(instance)(configuration, seed, Budget("work", limit)).trace.cost[-1]

    def work(self, configuration, instance, seed, limit):
        trace = self._search(instance)(configuration, seed, Budget("work", limit)).trace
        return trace.work[-1] if trace.cost and trace.cost[-1] == 0 else math.inf

    def random_cost(self, instance):
        return PROBLEMS[self.problem].random_cost(self.instance(instance))

    def _instance(self, number):
        problem = PROBLEMS[self.problem]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "instance")
            problem.generators[self.generator](path, np.random.default_rng(number), **self.settings)
            return problem.read(path)

    def _prepare(self, number):
        from deadheat.solvers.search import prepare  # numba would count in overhead.py's memory

        return prepare(self.problem, self.solver, self.instance(number))


class Cadical:
    """CaDiCaL 1.9.5. Work is conflicts, and a seed shuffles the clauses."""

    space, start = _space_and_start(
        bump=(SWITCH, 1),
        bumpreason=(SWITCH, 1),
        bumpreasondepth=(Range(1, 3, integer=True), 1),
        chrono=(Choices((0, 1, 2)), 1),
        eagersubsume=(SWITCH, 1),
        forcephase=(SWITCH, 0),
        minimize=(SWITCH, 1),
        phase=(SWITCH, 1),
        reduceint=(_counts(10, 1000), 300),
        reducetarget=(Range(10, 100, integer=True), 75),
        rephaseint=(_counts(10, 10_000), 1000),
        restart=(SWITCH, 1),
        restartint=(_counts(1, 200), 2),
        restartmargin=(Range(0, 100, integer=True), 10),
        reverse=(SWITCH, 0),
        score=(SWITCH, 1),
        scorefactor=(Range(500, 1000, integer=True), 950),
        shrink=(Choices((0, 1, 2, 3)), 3),
        stabilizeonly=(SWITCH, 0),
        target=(Choices((0, 1, 2)), 1),
    )

    def __init__(self, formula):
        self.formula = cache(lambda number: formula(np.random.default_rng(number)))

    def work(self, configuration, instance, seed, limit):
        from pysat.solvers import Cadical195

        clauses = self.formula(instance)
        with Cadical195() as solver:
            solver.configure(configuration)
            for place in np.random.default_rng(seed).permutation(len(clauses)).tolist():
                solver.add_clause(clauses[place])
            solver.conf_budget(math.ceil(limit))
            is_solved = solver.solve_limited() is not None
            return 1 + solver.accum_stats()["conflicts"] if is_solved else math.inf


def random_3sat(rng, variables=75):
    chosen = rng.random((round(4.3 * variables), variables)).argsort()[:, :3] + 1
    return (chosen * rng.choice([-1, 1], chosen.shape)).tolist()


def colouring(rng, nodes=100, edges=230):
    """Whether a random graph has a colouring with three colours."""
    pairs = rng.permutation(list(combinations(range(nodes), 2)))[:edges].tolist()
    clauses = [[3 * node + colour for colour in (1, 2, 3)] for node in range(nodes)]
    return clauses + [[-3 * a - c, -3 * b - c] for a, b in pairs for c in (1, 2, 3)]


class Highs:
    """HiGHS's simplex on a badly scaled packing problem. Work is iterations."""

    ROWS, COLUMNS = 30, 60
    space, start = _space_and_start(
        simplex_strategy=(Choices((1, 4)), 1),
        simplex_scale_strategy=(Choices((0, 2, 3, 4)), 2),
        simplex_dual_edge_weight_strategy=(Choices((-1, 0, 1, 2)), -1),
        simplex_primal_edge_weight_strategy=(Choices((-1, 0, 1)), -1),
        simplex_update_limit=(_counts(10, 5000), 5000),
        dual_simplex_cost_perturbation_multiplier=(Range(0.01, 1000, log=True), 1.0),
        primal_simplex_bound_perturbation_multiplier=(Range(0.01, 1000, log=True), 1.0),
        factor_pivot_threshold=(Range(0.001, 0.5, log=True), 0.1),
        allowed_matrix_scale_factor=(Range(1, 30, integer=True), 20),
    )

    def __init__(self):
        self.model = cache(self._model)

    def work(self, configuration, instance, seed, limit):
        import highspy

        highs = highspy.Highs()
        fixed = {"output_flag": False, "presolve": "off", "threads": 1, "random_seed": seed}
        for option in (fixed | configuration | {"simplex_iteration_limit": int(limit)}).items():
            highs.setOptionValue(*option)
        highs.passModel(self.model(instance))
        highs.run()
        is_solved = highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
        return highs.getInfo().simplex_iteration_count if is_solved else math.inf

    def _model(self, number):
        import highspy

        rng, model = np.random.default_rng(number), highspy.HighsLp()
        rows = rng.random((self.COLUMNS, self.ROWS)).argsort()[:, :5]
        row_scales, scales = rng.lognormal(0, 2, self.ROWS), rng.lognormal(0, 2, self.COLUMNS)
        model.num_row_, model.num_col_ = self.ROWS, self.COLUMNS
        model.col_cost_ = -scales * rng.uniform(1, 2, self.COLUMNS)
        model.col_lower_, model.col_upper_ = np.zeros(self.COLUMNS), np.full(self.COLUMNS, np.inf)
        model.row_lower_, model.row_upper_ = np.full(self.ROWS, -np.inf), row_scales
        matrix = model.a_matrix_
        matrix.start_, matrix.index_ = np.arange(0, rows.size + 1, 5), rows.ravel()
        matrix.value_ = (rng.uniform(1, 2, rows.shape) * row_scales[rows] * scales[:, None]).ravel()
        return model


class Pyvrp:
    """PyVRP's iterated local search on capacitated routing. Work is moves evaluated.

    An instance is solved within 1% of what the defaults reach with 200,000 moves.
    """

    OPERATORS = "Relocate2", "Swap11", "Swap21", "Swap22", "SwapTails"
    space, start = _space_and_start(
        neighbours=(_counts(2, 50), 50),
        least_kicks=(_counts(1, 10), 1),
        more_kicks=(_counts(1, 30), 24),
        history=(_counts(1, 300), 300),
        exhaustive=(SWITCH, 1),
        max_penalty=(Range(10, 100_000, log=True), 100_000.0),
        **dict.fromkeys(OPERATORS, (SWITCH, 1)),
    )

    def __init__(self, clients, capacity):
        self.clients, self.capacity = clients, capacity
        self.data = cache(self._data)
        self.target = cache(lambda number: 1.01 * self.cost(self.start, number, 1, 200_000))

    def cost(self, configuration, instance, seed, limit):
        """With no feasible solution, a route of its own for each client."""
        fallback = 2 * self.data(instance).distance_matrix(0)[0].sum()
        return float(min(self._search(configuration, instance, seed, limit, 0)[0], fallback))

    def work(self, configuration, instance, seed, limit):
        cost, work = self._search(configuration, instance, seed, limit, self.target(instance))
        return work if cost <= self.target(instance) else math.inf

    def _search(self, values, instance, seed, limit, target):
        import pyvrp
        from pyvrp import search

        data, rng = self.data(instance), pyvrp.RandomNumberGenerator(seed=seed)
        near = search.NeighbourhoodParams(num_neighbours=values["neighbours"])
        least = values["least_kicks"]
        kicks = search.PerturbationParams(least, least + values["more_kicks"])
        local = search.LocalSearch(
            data, rng, search.compute_neighbours(data, near), search.PerturbationManager(kicks)
        )
        for name in ("Relocate1", *filter(values.get, self.OPERATORS)):
            local.add_operator(getattr(search, name)(data))
        work, best = 0, math.inf

        def improve(solution, evaluator, exhaustive):
            nonlocal work, best
            found = local(solution, evaluator, exhaustive)
            work += local.statistics.num_moves + 300  # a call costs about as much as 300 moves
            if work <= limit and best > target and found.is_feasible():
                best = min(best, found.distance())
            return found

        terms = pyvrp.PenaltyParams(max_penalty=values["max_penalty"])
        penalties = pyvrp.PenaltyManager(terms.midpoint_penalties(data), terms)
        first = improve(pyvrp.Solution.make_random(data, rng), penalties.max_cost_evaluator(), True)
        settings = pyvrp.IteratedLocalSearchParams(
            history_length=values["history"], exhaustive_on_best=bool(values["exhaustive"])
        )
        pyvrp.IteratedLocalSearch(data, penalties, improve, first, settings).run(
            lambda _: work >= limit or best <= target, collect_stats=False
        )
        return best, work

    def _data(self, number):
        import pyvrp

        rng = np.random.default_rng(number)
        places = rng.uniform(0, 1000, (self.clients + 1, 2))
        distances = np.linalg.norm(places[:, None] - places, axis=2).round().astype(int)
        demands = rng.integers(1, 20, self.clients).tolist()
        return pyvrp.ProblemData(
            [pyvrp.Location(x, y) for x, y in places],
            [pyvrp.Client(i + 1, delivery=[demand]) for i, demand in enumerate(demands)],
            [pyvrp.Depot(0)],
            [pyvrp.VehicleType(self.clients // 2, capacity=[self.capacity])],
            [distances],
            [np.zeros_like(distances)],
        )


class Evolution:
    """scipy's differential evolution on a shifted ellipsoid. Work is evaluations."""

    AXES = 4
    space, start = _space_and_start(
        strategy=(Choices(("best1bin", "best1exp", "rand1bin", "currenttobest1bin")), "best1bin"),
        popsize=(Range(4, 20, integer=True), 15),
        mutation=(Range(0.1, 1.2), 0.5),
        dither=(Range(0, 0.7), 0.5),
        recombination=(Range(0, 1), 0.7),
    )

    def cost(self, configuration, instance, seed, limit):
        from scipy.optimize import differential_evolution

        rng, values = np.random.default_rng(instance), dict(configuration)
        centre, scales = rng.uniform(-3, 3, (self.AXES, 1)), rng.lognormal(0, 1, self.AXES)
        values["mutation"] = values["mutation"], values["mutation"] + values.pop("dither")
        found = differential_evolution(
            lambda x: 1 + np.sqrt(scales @ (x - centre) ** 2),
            [(-5, 5)] * self.AXES,
            maxiter=int(limit // (values["popsize"] * self.AXES)) - 1,
            tol=0,
            polish=False,
            vectorized=True,
            updating="deferred",
            rng=seed,
            **values,
        )
        return float(found.fun)
