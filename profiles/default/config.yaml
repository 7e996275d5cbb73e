cores: all
# The default scheduler takes three times as long over a thousand jobs.
scheduler: greedy
# Digests in paths say what is stale. Of Snakemake's own triggers, this one alone can be defused.
rerun-triggers: mtime
# deadheat takes its own lock, which a kill releases, and resumes from its journals.
nolock: true
rerun-incomplete: true
quiet: [rules, host, reason]
