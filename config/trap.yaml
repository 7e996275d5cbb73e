# A small experiment on deceptive traps, whose blocks are scattered over the string.
name: trap
seed: 1
problem: trap

classes:
  scattered: {generator: random, settings: {blocks: 30, k: 5}, train: 15, test: 15}

budget: {work: 2e6}
tuning: {runs: 100}
testing: {runs: 3}
analysis: {error: differential}

algorithms:
  ea: {solver: ea}
  ils: {solver: ils}
  umda: {solver: umda}
