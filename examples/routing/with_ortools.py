"""OR-Tools' guided local search, from the savings heuristic."""

from cvrp import demands
from ortools.constraint_solver import pywrapcp, routing_enums_pb2


def solve(data, params, rng, run):
    demand, capacity = demands(data), data.vehicle_type(0).capacity[0]
    vehicles = 2 * sum(demand) // capacity + 1  # always enough
    nodes = pywrapcp.RoutingIndexManager(len(demand), vehicles, 0)
    model = pywrapcp.RoutingModel(nodes)
    distance = model.RegisterTransitMatrix(data.distance_matrix(0).tolist())
    model.SetArcCostEvaluatorOfAllVehicles(distance)
    model.AddDimension(model.RegisterUnaryTransitVector(demand), 0, capacity, True, "load")

    def route_from(index):
        while not model.IsEnd(index := model.NextVar(index).Value()):
            yield nodes.IndexToNode(index)

    def report():
        routes = [list(route_from(model.Start(vehicle))) for vehicle in range(vehicles)]
        run.report(model.CostVar().Value(), routes)
        if run.done:
            model.CancelSearch()

    model.AddAtSolutionCallback(report)
    search = pywrapcp.DefaultRoutingSearchParameters()
    search.first_solution_strategy = routing_enums_pb2.FirstSolutionStrategy.SAVINGS
    search.local_search_metaheuristic = (
        routing_enums_pb2.LocalSearchMetaheuristic.GUIDED_LOCAL_SEARCH
    )
    model.SolveWithParameters(search)
