# The demo: four metaheuristics on two classes of the quadratic assignment problem.
name: demo
seed: 2027
problem: qap

classes:
  uniform:
    generator: uniform
    settings: {size: {range: [25, 40]}}
    train: 30
    test: 20
  structured:
    generator: structured
    settings: {size: {range: [40, 60]}}
    train: 30
    test: 20

budget: {cpu_seconds: 0.01}
tuning: {runs: 200, repeats: 5}
testing: {runs: 2}

algorithms:
  fant: {solver: fant}
  mmas: {solver: mmas}
  tabu: {solver: tabu}
  annealing: {solver: annealing}
