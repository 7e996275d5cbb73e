"""What the terminal says before, during and after an experiment."""
