# Taillard's figure: FANT against MMAS on one instance, 10 runs each, with the same local search.
name: taillard-10
seed: 1
problem: qap

classes:
  bur26a:
    url: https://coral.ise.lehigh.edu/wp-content/uploads/2014/07/qapdata.tar.gz
    sha256: c6bf0e277156d097df21124f53ca5a5d0fa5344481ee401e13acb67694e190b3
    test: data/qaplib/bur26a.dat
    references: bur26a.csv

budget: {cpu_seconds: 0.02}
tuning: {tuner: none}
testing: {runs: 10}

algorithms:
  FANT: {solver: fant, fixed: {local_search: first, scans: 2}}
  MMAS: {solver: mmas, fixed: {local_search: first, scans: 2}}
