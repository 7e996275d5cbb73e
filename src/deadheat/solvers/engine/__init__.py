"""What every built-in search runs on: compilation, the budget, random numbers, vectors."""
