"""From the experiment file to a checked `Experiment`."""
