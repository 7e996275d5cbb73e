"""One function per stage, each called as `run(spec, threads)` in a job of its own."""
