# The metaheuristics and the instances of five-short.yaml, with thirty times the budget.
name: five-long
seed: 1
problem: qap

classes:
  uniform: {generator: uniform, settings: {size: {range: [40, 60]}}, train: 30, test: 30}
  structured: {generator: structured, settings: {size: {range: [40, 60]}}, train: 30, test: 30}

budget: {work: 9e6}
tuning: {runs: 200, repeats: 5}
testing: {runs: 1}

algorithms:
  annealing: {solver: annealing}
  tabu: {solver: tabu}
  ils: {solver: ils}
  ea: {solver: ea}
  mmas: {solver: mmas}
