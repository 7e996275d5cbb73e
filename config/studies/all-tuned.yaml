# The methods and the instances of one-tuned.yaml, now with the same tuning for all.
name: all-tuned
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
  pbil: {solver: pbil, fixed: {local_search: none}}
  umda: {solver: umda, fixed: {local_search: none}}
  cga: {solver: cga, fixed: {local_search: none}}
  gradient-ascent: {solver: gradient-ascent, fixed: {local_search: none}}
