"""The four QAP solvers as the papers describe them: O(n) deltas, and no tricks.

They draw the same random numbers as the built-ins, so each must find the same improvements. The
tests run them as plain Python, as oracles, and qap_solvers.py compiles them, as its baseline.
Each returns the costs of its improvements.
"""

import numpy as np
from numba.extending import register_jitable

from deadheat.solvers.annealing import workspace

NONE, FIRST, BEST = 0, 1, 2


@register_jitable
def uniform(rng):
    """SplitMix64; `rng` is an array of one uint64."""
    rng[0] += np.uint64(0x9E3779B97F4A7C15)
    word = (rng[0] ^ (rng[0] >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return ((word ^ (word >> np.uint64(31))) >> np.uint64(32)) / 2.0**32


@register_jitable
def draw(rng, values, drawn):
    place = drawn + int(uniform(rng) * (len(values) - drawn))
    values[drawn], values[place] = values[place], values[drawn]
    return values[drawn]


@register_jitable
def cost_of(a, b, p):
    total = 0
    for i in range(len(p)):
        for j in range(len(p)):
            total += a[i, j] * b[p[i], p[j]]
    return total


@register_jitable
def delta(a, b, p, r, s):
    total = (a[r, r] - a[s, s]) * (b[p[s], p[s]] - b[p[r], p[r]])
    total += (a[r, s] - a[s, r]) * (b[p[s], p[r]] - b[p[r], p[s]])
    for k in range(len(p)):
        if k != r and k != s:
            total += (a[k, r] - a[k, s]) * (b[p[k], p[s]] - b[p[k], p[r]])
            total += (a[r, k] - a[s, k]) * (b[p[s], p[k]] - b[p[r], p[k]])
    return total


@register_jitable
def all_deltas(a, b, p):
    table = np.zeros(a.shape, np.int64)
    for i in range(len(p)):
        for j in range(i + 1, len(p)):
            table[i, j] = delta(a, b, p, i, j)
    return table


@register_jitable
def swap_and_update(a, b, p, table, r, s):
    """Taillard's update: O(1) for each swap that involves neither r nor s."""
    p[r], p[s] = p[s], p[r]
    for i in range(len(p)):
        for j in range(i + 1, len(p)):
            if i == r or i == s or j == r or j == s:  # noqa: SIM109
                table[i, j] = delta(a, b, p, i, j)
            else:
                table[i, j] += (a[r, i] - a[r, j] + a[s, j] - a[s, i]) * (
                    b[p[s], p[i]] - b[p[s], p[j]] + b[p[r], p[j]] - b[p[r], p[i]]
                ) + (a[i, r] - a[j, r] + a[j, s] - a[i, s]) * (
                    b[p[i], p[s]] - b[p[j], p[s]] + b[p[j], p[r]] - b[p[i], p[r]]
                )


@register_jitable
def start(a, b, rng):
    """A random solution, the list of improvements, and the list of swaps."""
    p = np.arange(len(a))
    for i in range(len(p)):
        draw(rng, p, i)
    return p, [cost_of(a, b, p)], [(i, j) for i in range(len(p)) for j in range(i)]


@register_jitable
def note(costs, cost):
    if cost < costs[-1]:
        costs.append(cost)


@register_jitable
def descend(a, b, rng, p, swaps, costs, local_search, scans):
    cost = cost_of(a, b, p)
    note(costs, cost)
    if local_search == FIRST:
        for _ in range(scans):
            before = cost
            for drawn in range(len(swaps)):
                r, s = draw(rng, swaps, drawn)
                change = delta(a, b, p, r, s)
                if change < 0:
                    p[r], p[s] = p[s], p[r]
                    cost += change
                    note(costs, cost)
            if cost == before:
                break
    elif local_search == BEST:
        table = all_deltas(a, b, p)
        while True:
            r, s = divmod(table.argmin(), len(p))
            if table[r, s] >= 0:
                break
            cost += table[r, s]
            swap_and_update(a, b, p, table, r, s)
            note(costs, cost)
    return cost


@register_jitable
def construct(rng, trails):
    n = len(trails)
    p, items, free = np.arange(n), np.arange(n), list(range(n))
    for placed in range(n):
        item = draw(rng, items, placed)
        total = 0.0
        for location in free:
            total += trails[item, location]
        chosen, left = 0, uniform(rng) * total - trails[item, free[0]]
        while left >= 0 and chosen < len(free) - 1:
            chosen += 1
            left -= trails[item, free[chosen]]
        p[item], free[chosen] = free[chosen], free[-1]
        free.pop()
    return p


def fant(a, b, rng, iterations, reinforcement, local_search, scans):
    best, costs, swaps = start(a, b, rng)
    r, trails = 1.0, np.ones(a.shape)
    for _ in range(iterations):
        best_cost, p = costs[-1], construct(rng, trails)
        if descend(a, b, rng, p, swaps, costs, local_search, scans) < best_cost:
            best, r = p, 1.0
            trails[:] = r
        elif np.array_equal(p, best):
            r += 1
            trails[:] = r
        else:
            for i in range(len(p)):
                trails[i, p[i]] += r
                trails[i, best[i]] += reinforcement
    return costs


def mmas(a, b, rng, iterations, ants, evaporation, floor, elitism, patience, local_search, scans):
    elite, costs, swaps = start(a, b, rng)
    elite_cost, stagnation, trails = np.inf, 0, np.ones(a.shape)
    for _ in range(iterations):
        leader, leader_cost = elite, np.inf
        for _ in range(ants):
            p = construct(rng, trails)
            cost = descend(a, b, rng, p, swaps, costs, local_search, scans)
            if cost < leader_cost:
                leader, leader_cost = p, cost
        stagnation += 1
        if leader_cost < elite_cost:
            elite, elite_cost, stagnation = leader, leader_cost, 0
        if uniform(rng) < elitism:
            leader = elite
        trails = np.maximum(trails * (1 - evaporation), min(floor / len(a), 1.0))
        for i in range(len(a)):
            trails[i, leader[i]] += evaporation
        if stagnation == patience:
            elite_cost, stagnation, trails = np.inf, 0, np.ones(a.shape)
    return costs


def tabu(a, b, rng, iterations, tenure, skewed, aspiration):
    p, costs, swaps = start(a, b, rng)
    n, cost, table = len(p), costs[0], all_deltas(a, b, p)
    until, neglect = -np.arange(n * n).reshape(n, n), int(aspiration * len(swaps))
    for now in range(1, iterations + 1):
        r, s, least, forced = -1, -1, 2**62, False
        for i in range(n):
            for j in range(i + 1, n):
                date = min(until[i, p[j]], until[j, p[i]])
                aspired = date < now - neglect or cost + table[i, j] < costs[-1]
                if (aspired and not forced) or (
                    aspired == forced and table[i, j] < least and (aspired or date < now)
                ):
                    r, s, least, forced = i, j, table[i, j], aspired
        if r >= 0:
            cost += least
            for item in (s, r):
                u = uniform(rng)
                factor = 4 * u * u * u if skewed else 0.9 + 0.2 * u
                until[item, p[item]] = now + int(tenure * n * factor)
            swap_and_update(a, b, p, table, r, s)
            note(costs, cost)
    return costs


def annealing(a, b, rng, iterations, temperature, cooling, sweeps, growth, noise):
    """`noise` is a table of draws from the exponential distribution."""
    p, costs, swaps = start(a, b, rng)
    total, count = 0.0, 0
    for drawn in range(len(swaps)):
        r, s = draw(rng, swaps, drawn)
        change = delta(a, b, p, r, s)
        total, count = total + abs(change), count + int(change != 0)
        if count == 500:
            break
    hottest = temperature * (total / count if count else 1.0)
    cost, length, sweep = costs[0], float(sweeps), 0
    for _ in range(iterations // len(swaps)):
        if sweep == int(length):
            length, sweep = length * growth, 0
        heat = hottest * cooling ** ((sweep + 0.5) / length)
        place = int(uniform(rng) * len(noise))
        for r, s in swaps:
            change = delta(a, b, p, r, s)
            if change <= heat * float(noise[place]):
                p[r], p[s] = p[s], p[r]
                cost += change
                note(costs, cost)
            place = place + 1 if place + 1 < len(noise) else 0
        sweep += 1
    return costs


SOLVERS = {solver.__name__: solver for solver in (fant, mmas, tabu, annealing)}


def arguments(name, instance, seed, iterations, configuration):
    """What to call a textbook solver with, to match a built-in's complete configuration."""
    values = dict(configuration)
    if name == "tabu":
        values["skewed"] = values.pop("spread") == "skewed"
    elif name == "annealing":
        values["noise"] = workspace(None)
    else:
        values["local_search"] = {"none": NONE, "first": FIRST, "best": BEST}[
            values["local_search"]
        ]
    rng = np.array([seed], np.uint64)
    return values | {
        "a": instance.flow,
        "b": instance.distance,
        "rng": rng,
        "iterations": iterations,
    }
