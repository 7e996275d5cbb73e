"""An experiment's jobs, the cache keys that name their outputs, and what they ask of a machine."""
