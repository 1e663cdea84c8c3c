rule embed:
    """Add a sentence model's vectors to a table. This stays on the login node, with the network."""
    input:
        table=lambda wildcards: ancient(plan.prepared(wildcards.dataset)),
    output:
        plan.path("cache/embedded/{dataset}/{key}.npz"),
    log:
        plan.path("logs/embedded/{dataset}/{key}.log"),
    priority: 3
    localrule: True
    conda:
        ENVIRONMENT
    threads: 8
    params:
        start=invocation.command,
        task=tasks.embed,
    shell:
        "{params.start} embed {log:q} <<< {params.task:q}"
