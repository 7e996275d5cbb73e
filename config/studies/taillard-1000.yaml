# Taillard's figure again, with a hundred times the runs, and none of the same seeds.
name: taillard-1000
seed: 2
problem: qap

classes:
  bur26a:
    url: https://coral.ise.lehigh.edu/wp-content/uploads/2014/07/qapdata.tar.gz
    sha256: c6bf0e277156d097df21124f53ca5a5d0fa5344481ee401e13acb67694e190b3
    test: data/qaplib/bur26a.dat
    references: bur26a.csv

budget: {cpu_seconds: 0.02}
tuning: {tuner: none}
testing: {runs: 1000}

algorithms:
  FANT: {solver: fant, fixed: {local_search: first, scans: 2}}
  MMAS: {solver: mmas, fixed: {local_search: first, scans: 2}}
