"""The kinds of solver. Each fits the `Solver` of `running/contract.py`."""
