# A small experiment on weighted MAX-SAT, with too many clauses to satisfy.
name: maxsat
seed: 1
problem: maxsat

classes:
  weighted:
    generator: uniform
    settings: {variables: {range: [300, 500]}, ratio: 6, largest_weight: 100}
    train: 15
    test: 15

budget: {cpu_seconds: 0.01}
tuning: {runs: 100}
testing: {runs: 3}

algorithms:
  walksat: {solver: walksat}
  tabu: {solver: tabu}
  annealing: {solver: annealing}
