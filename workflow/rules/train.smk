rule train:
    """Score one classifier, or several that share the job, on one batch of splits."""
    input:
        data=lambda wildcards: ancient(needs.to_train(wildcards)),
        splits=lambda wildcards: ancient(plan.splits(wildcards.dataset)),
    output:
        plan.path("cache/scores/{dataset}/{classifier}/{key}/{batch}.npz"),
    log:
        plan.path("logs/scores/{dataset}/{classifier}/{key}/{batch}.log"),
    priority: 2
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory_mb(times_input=12),
        runtime=training_minutes(plan),
    params:
        start=invocation.command,
        task=tasks.train,
    shell:
        "{params.start} train {log:q} <<< {params.task:q}"
