rule race:
    """Tune one algorithm on one class's training instances."""
    input:
        needs_of("tune"),
    output:
        output_of("tune"),
    log:
        log_of("tune"),
    wildcard_constraints:
        **wiring.constraints,
    threads: threads_of("tune")
    resources:
        **resources_of("tune"),
    params:
        **job_of("tune"),
    shell:
        JOB


rule ablation_path:
    """Order the changes from an algorithm's start to its tuned values."""
    input:
        needs_of("ablation"),
    output:
        output_of("ablation"),
    log:
        log_of("ablation"),
    wildcard_constraints:
        **wiring.constraints,
    threads: threads_of("ablation")
    resources:
        **resources_of("ablation"),
    params:
        **job_of("ablation"),
    shell:
        JOB


rule first_runs:
    """Stop early if a user's solver fails in all its first test runs."""
    input:
        needs_of("first_runs"),
    output:
        output_of("first_runs"),
    log:
        log_of("first_runs"),
    wildcard_constraints:
        **wiring.constraints,
    threads: threads_of("first_runs")
    resources:
        **resources_of("first_runs"),
    params:
        **job_of("first_runs"),
    shell:
        JOB


rule test_runs:
    """Run every algorithm on a block of test instances."""
    input:
        needs_of("test"),
    output:
        output_of("test"),
    log:
        log_of("test"),
    wildcard_constraints:
        **wiring.constraints,
    threads: threads_of("test")
    resources:
        **resources_of("test"),
    params:
        **job_of("test"),
    shell:
        JOB
