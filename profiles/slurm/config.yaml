# Copy this folder to add your cluster's account and partition, under default-resources:
#   default-resources: {slurm_account: my-project, slurm_partition: compute}
executor: slurm
jobs: 100
# For a job that ends without progress. One that has made runs goes on in any number of jobs.
retries: 3
# sacct hangs on clusters that keep no accounts.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 5
latency-wait: 60

# As in the default profile, which this one replaces.
scheduler: greedy
rerun-triggers: mtime
nolock: true
ignore-incomplete: true
quiet: [host, reason]
