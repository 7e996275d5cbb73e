# PyVRP, tuned on small instances, against its defaults and OR-Tools on small and larger ones.
# It needs deadheat's extra `examples`. Papers give a run 2.4 * size seconds.
name: routing
seed: 1
problem: cvrp.py:problem

classes:
  small:
    generator: cvrp.py:generate
    settings: {customers: {range: [40, 60]}}
    suffix: .vrp
    train: 10
    test: 8
  large:
    # For CVRPLIB, replace the next three lines with `files: X/*.vrp` and `references: best.csv`.
    generator: cvrp.py:generate
    settings: {customers: {range: [100, 150]}}
    suffix: .vrp
    test: 8
    tuned_on: small

budget: {cpu_seconds: "0.002 * size"}
tuning: {runs: 200}
testing: {runs: 2}
analysis: {targets: [0.1, 0.03, 0.01, 0]}

algorithms:
  pyvrp-tuned:
    solver: with_pyvrp.py:solve
    space:
      neighbours: {range: [5, 60], integer: true, step: 5}
      perturbations: {range: [2, 50], integer: true, log: true}
      history: {range: [1, 1000], integer: true, log: true}
    start: [&defaults {neighbours: 50, perturbations: 25, history: 300}]
    ablation: true
  pyvrp-default:
    solver: with_pyvrp.py:solve
    fixed: *defaults
  or-tools:
    solver: with_ortools.py:solve
