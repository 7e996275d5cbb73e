"""The experiment as data: its classes, instances, algorithms and studies."""
