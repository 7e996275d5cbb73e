"""The clock, the processes and the checking of solutions, for every kind of solver."""
