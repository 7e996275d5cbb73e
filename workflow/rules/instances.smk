rule generate_instances:
    """Draw a class's training or test instances."""
    input:
        needs_of("instances"),
    output:
        output_of("instances"),
    log:
        log_of("instances"),
    wildcard_constraints:
        **wiring.constraints,
    resources:
        **resources_of("instances"),
    params:
        **job_of("instances"),
    shell:
        JOB


rule check_split:
    """Make sure that no test instance is, or ever was, a training instance."""
    input:
        needs_of("split"),
    output:
        output_of("split"),
    log:
        log_of("split"),
    wildcard_constraints:
        **wiring.constraints,
    localrule: True
    params:
        **job_of("split"),
    shell:
        JOB
