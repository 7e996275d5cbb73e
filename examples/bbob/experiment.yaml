# CMA-ES against differential evolution on BBOB, tuned alike. It needs deadheat's extra `examples`.
name: bbob
seed: 1
problem: bbob.py:problem

classes:
  unimodal:
    instances:  # all combinations, split at random
      function: [1, 2, 8, 10, 14]  # BBOB has 24
      number: [1, 2, 3]            # each shifts and rotates the function in its own way
      dimension: [3, 5]
    train: 14
    test: 16

budget: {work: "200 * dimension"}  # evaluations
tuning: {runs: 40}
testing: {runs: 2}
analysis: {error: absolute}  # the cost is a logarithm, so this is in orders of magnitude

algorithms:
  cma-es:
    solver: solvers.py:cma_es
    space:
      sigma: {range: [0.1, 5], log: true}
      population: {range: [4, 40], integer: true, log: true}
    start: [{sigma: 2, population: 8}]
  differential-evolution:
    solver: solvers.py:evolution
    space:
      strategy: {choices: [best1bin, rand1bin, currenttobest1bin]}
      popsize: {range: [2, 20], integer: true}  # for each dimension
      recombination: {range: [0.1, 1], step: 0.1}
    start: [{strategy: best1bin, popsize: 15, recombination: 0.7}]
