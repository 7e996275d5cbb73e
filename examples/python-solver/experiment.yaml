# Tunes descent.py and the built-in tabu search alike, then compares them on unseen instances.
name: python-solver
seed: 1
problem: qap

classes:
  uniform:
    generator: uniform
    settings: {size: {range: [20, 30]}}
    train: 10
    test: 10

budget: {cpu_seconds: 0.02} # for each run
tuning: {runs: 100} # for each algorithm and class
testing: {runs: 3} # on each test instance

algorithms:
  mine:
    solver: descent.py:solve
    space:
      slack: {range: [1e-5, 0.1], log: true}
      patience: {range: [10, 10000], integer: true, log: true}
  tabu: {solver: tabu}
