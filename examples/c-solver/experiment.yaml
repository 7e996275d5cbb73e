# Build the solver first: cc -O2 -o anneal anneal.c -lm
name: c-solver
seed: 1
problem: qap

classes:
  structured:
    generator: structured
    settings: {size: {range: [20, 30]}}
    train: 10
    test: 10

budget: {cpu_seconds: 0.03}
tuning: {runs: 100}
testing: {runs: 3}

algorithms:
  anneal:
    command: [./anneal, "{instance}", "{seed}", "{cpu_seconds}", "{temperature}", "{cooling}"]
    space:
      temperature: {range: [0.001, 1], log: true}
      cooling: {range: [0.001, 0.5], log: true}
  tabu: {solver: tabu}
