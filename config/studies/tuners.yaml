# One metaheuristic under five tuners, with the same allowance, ten times over.
name: tuners
seed: 1
problem: qap

classes:
  structured: {generator: structured, settings: {size: {range: [40, 60]}}, train: 50, test: 40}

budget: {work: 2e6}
tuning: {runs: 400, repeats: 10}
testing: {runs: 1, draw: 2}

algorithms:
  defaults: {solver: mmas, tuner: none}
  brute-force: {solver: mmas, tuner: brute-force}
  f-race: {solver: mmas, tuner: f-race}
  hoeffding-race: {solver: mmas, tuner: hoeffding-race}
  iterated-race: {solver: mmas, tuner: iterated-race}
  model-race: {solver: mmas, tuner: model-race}
