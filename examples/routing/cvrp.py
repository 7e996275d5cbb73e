"""Capacitated vehicle routing, in CVRPLIB's format. A solution is a list of routes.

A route lists its customers, counting from 1. The depot is 0.
"""

import pyvrp


class Cvrp:
    def read(self, path):
        return pyvrp.read(path, round_func="round")

    def size(self, data):
        return data.num_clients

    def evaluate(self, data, routes):
        demand, capacity = demands(data), data.vehicle_type(0).capacity[0]
        if sorted(each for route in routes for each in route) != list(range(1, len(demand))):
            raise ValueError("each customer must be visited once")
        if any(sum(demand[each] for each in route) > capacity for route in routes):
            raise ValueError("a vehicle is overloaded")
        distance = data.distance_matrix(0)
        return sum(distance[[0, *route], [*route, 0]].sum() for route in routes)


def demands(data):
    return [0, *(client.delivery[0] for client in data.clients())]


def generate(path, rng, customers):
    places = rng.integers(0, 1000, (customers + 1, 2))
    demand = [0, *rng.integers(1, 20, customers)]
    lines = ["TYPE: CVRP", f"DIMENSION: {customers + 1}", "EDGE_WEIGHT_TYPE: EUC_2D"]
    lines += ["CAPACITY: 100", "NODE_COORD_SECTION"]
    lines += [f"{node} {x} {y}" for node, (x, y) in enumerate(places, 1)]
    lines += ["DEMAND_SECTION", *(f"{node} {each}" for node, each in enumerate(demand, 1))]
    path.write_text("\n".join([*lines, "DEPOT_SECTION", "1", "-1", "EOF", ""]))


problem = Cvrp()
