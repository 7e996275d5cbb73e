"""One module for each stage, whose `run(spec, threads)` is called in a job of its own."""
