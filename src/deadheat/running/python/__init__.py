"""Running a Python function or a built-in solver, in a process that its worker supervises."""
