rule train:
    """Score one classifier on one batch of splits."""
    input:
        data=lambda wildcards: ancient(plan.training_data(wildcards)),
        splits=lambda wildcards: ancient(plan.splits(wildcards.dataset)),
    output:
        plan.path("cache/scores/{dataset}/{classifier}/{key}/{batch}.npz"),
    log:
        plan.path("logs/scores/{dataset}/{classifier}/{key}/{batch}.log"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory_mb(times_input=12),
        runtime=training_minutes(plan),
    params:
        start=invocation.command,
        task=plan.train_task,
    shell:
        "{params.start} train {log:q} <<< {params.task:q}"
