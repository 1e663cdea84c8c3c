rule split:
    """Index the folds and draws of one data set."""
    input:
        data=lambda wildcards: ancient(plan.data(wildcards.dataset)),
    output:
        plan.path("cache/splits/{dataset}/{key}.npz"),
    log:
        plan.path("logs/splits/{dataset}/{key}.log"),
    priority: 4
    localrule: True
    conda:
        ENVIRONMENT
    params:
        start=invocation.command,
        task=tasks.split,
    shell:
        "{params.start} split {log:q} <<< {params.task:q}"


checkpoint list_batches:
    """Say which folds and sizes a data set has, where each makes a job of its own."""
    input:
        splits=ancient(rules.split.output[0]),
    output:
        plan.path("cache/splits/{dataset}/{key}.json"),
    log:
        plan.path("logs/splits/{dataset}/{key}.batches.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        start=invocation.command,
        task=tasks.list_batches,
    shell:
        "{params.start} list_batches {log:q} <<< {params.task:q}"
