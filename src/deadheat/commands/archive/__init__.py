"""One zip with an experiment or a comparison, which needs nothing of its author's machine."""
