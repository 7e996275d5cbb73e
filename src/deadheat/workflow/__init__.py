"""The meeting point with Snakemake: what the Snakefile asks, and how it is started."""
