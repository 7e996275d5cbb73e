"""A solver of your own: swap two facilities at random, and undo it if it costs too much."""


def cost_of(instance, solution):
    return (instance.flow * instance.distance[solution][:, solution]).sum()


def solve(instance, params, rng, run):
    size = len(instance.flow)
    solution = rng.permutation(size)
    cost = cost_of(instance, solution)
    run.report(cost, solution)
    failures = 0
    # Returning early is fine: deadheat starts the solver again with what is left of the budget.
    while not run.done and failures < params["patience"]:
        neighbour = solution.copy()
        one, other = rng.integers(size, size=2)
        neighbour[one], neighbour[other] = solution[other], solution[one]
        new_cost = cost_of(instance, neighbour)
        run.charge(size**2)
        failures = 0 if new_cost < cost else failures + 1
        if new_cost <= cost * (1 + params["slack"] * rng.random()):
            solution, cost = neighbour, new_cost
            run.report(cost, solution)
