"""One module for each stage, whose `run(job, threads)` gives the files for its receipt."""
