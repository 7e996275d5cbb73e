"""Each parameter's importance and effect, estimated from the runs of finished tunings."""
