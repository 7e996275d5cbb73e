"""BBOB's functions. The cost is log10 of the distance to the optimal value, and at least -8."""

import math

import ioh


def cost_function(instance):
    function = ioh.get_problem(instance["function"], instance["number"], instance["dimension"])
    optimum = function.optimum.y
    return lambda x: math.log10(max(function(x) - optimum, 1e-8))


class Bbob:
    def read(self, listed):
        return listed

    def evaluate(self, instance, x):
        return cost_function(instance)(x)


problem = Bbob()
