"""From a parsed file to an `Experiment`: the instances, solvers and spaces that it names."""
