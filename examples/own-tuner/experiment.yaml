# Two tuners on one metaheuristic: the default, and differential evolution from tuner.py.
name: own-tuner
seed: 1
problem: qap

classes:
  structured:
    generator: structured
    settings: {size: {range: [25, 35]}}
    train: 10
    test: 10

budget: {work: 1e5}
tuning: {runs: 100, repeats: 5}
testing: {runs: 2}

algorithms:
  raced: {solver: annealing}
  evolved: {solver: annealing, tuner: "tuner.py:DifferentialEvolution"}
