"""The parts that every built-in search uses: compilation, the budget and random numbers."""
