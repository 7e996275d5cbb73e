# A problem, a generator and two solvers, all your own. With a budget in work, it repeats exactly.
name: own-problem
seed: 1
problem: maxcut.py:problem
maximize: true

classes:
  sparse:
    generator: maxcut.py:generate
    settings:
      nodes: {range: [60, 90]}
      density: {range: [0.05, 0.2]}
    train: 10
    test: 10

budget: {work: 20000}
tuning: {runs: 60}
testing: {runs: 3}

algorithms:
  descent: {solver: solvers.py:descent}
  tabu:
    solver: solvers.py:tabu
    space:
      tenure: {range: [0.01, 0.9]}
