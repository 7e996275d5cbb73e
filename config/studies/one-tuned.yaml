# Five model-based methods on MAX-SAT. One is tuned, and its rivals run on their defaults.
name: one-tuned
seed: 1
problem: maxsat

classes:
  planted:
    generator: planted
    settings: {variables: 200, ratio: 5, q: 0.6}
    train: 30
    test: 30

budget: {work: 5e6}
tuning: {runs: 300, repeats: 5}
testing: {runs: 2}
analysis: {margin: 0.008}  # one clause in the thousand

algorithms:
  cross-entropy: {solver: cross-entropy, fixed: {local_search: none}}
  pbil: {solver: pbil, fixed: {local_search: none}, tuner: none}
  umda: {solver: umda, fixed: {local_search: none}, tuner: none}
  cga: {solver: cga, fixed: {local_search: none}, tuner: none}
  gradient-ascent: {solver: gradient-ascent, fixed: {local_search: none}, tuner: none}
