rule prepare:
    """Read one data set into a typed table."""
    input:
        lambda wildcards: [ancient(file) for file in plan.downloads(wildcards.dataset)],
    output:
        plan.path("cache/data/{dataset}/{key}.npz"),
    log:
        plan.path("logs/data/{dataset}/{key}.log"),
    priority: 3
    localrule: True
    conda:
        ENVIRONMENT
    params:
        start=invocation.command,
        task=tasks.prepare,
    shell:
        "{params.start} prepare {log:q} <<< {params.task:q}"
