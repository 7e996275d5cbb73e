cores: all
# The default scheduler takes three times as long over a thousand jobs.
scheduler: greedy
# Digests in paths say what is stale. Of Snakemake's own triggers, this one alone can be defused.
rerun-triggers: mtime
# deadheat takes its own lock, which a kill releases.
nolock: true
# An output appears only once it is whole. Rerunning one would hide the jobs that follow it.
ignore-incomplete: true
quiet: [host, reason]
# Nothing reads it, and writing it imports pandas.
drop-metadata: true
