# A small experiment on NK landscapes. With adjacent neighbours the optimum is known.
name: nk
seed: 1
problem: nk

classes:
  adjacent: {generator: adjacent, settings: {size: 200, k: 4}, train: 15, test: 15}

budget: {work: 2e6}
tuning: {runs: 100}
testing: {runs: 3}

algorithms:
  ea:
    solver: ea
    sweep: {parameter: population, values: [4, 16, 64]}
  ils:
    solver: ils
    robustness: {configurations: 12}
  random: {solver: random}
