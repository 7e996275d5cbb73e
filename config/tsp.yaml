# A small experiment on the travelling salesman problem.
name: tsp
seed: 1
problem: tsp

classes:
  uniform: {generator: uniform, settings: {size: {range: [200, 400]}}, train: 10, test: 10}
  clustered: {generator: clustered, settings: {size: {range: [200, 400]}}, train: 10, test: 10}

budget: {cpu_seconds: 0.01}
tuning: {runs: 60}
testing: {runs: 3}

algorithms:
  ils: {solver: ils}
  mmas: {solver: mmas}
  local-search: {solver: local-search}
