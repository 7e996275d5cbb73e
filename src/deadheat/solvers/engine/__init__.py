"""What every built-in search runs on: compilation, the budget and random numbers."""
