# An algorithm that only remembers its training instance. Run the target `pilot`, and then all.
name: reductio
seed: 1
problem: qap

classes:
  tiny: {generator: planted, settings: {size: 6}, train: 1, test: 200}

budget: {work: 1000}
tuning: {runs: 7200, tuner: f-race}
testing: {runs: 10}

algorithms:
  indexed:
    solver: indexed.py:solve
    space: {index: {range: [0, 719], integer: true}}  # all 6! solutions
    restart: false
  local-search: {solver: local-search, tuner: none}
