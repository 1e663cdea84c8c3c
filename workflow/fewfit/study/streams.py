"""What a prequential study cannot have, and what only it can."""

from dataclasses import replace

from fewfit.classifiers.names import STREAM_ALGORITHMS
from fewfit.errors import InputError
from fewfit.specs import Study

_NEEDS_IT = "Set protocol.resampling: prequential (--resampling prequential)."


def suited_to_its_protocol(study: Study) -> Study:
    if not study.protocol.is_prequential:
        _refuse_stream_settings(study)
        return study
    _refuse_draw_settings(study)
    # In the order of time a row that repeats is one that the model in service would meet too.
    datasets = [
        replace(spec, copies=spec.copies or "apart") if spec.time else spec
        for spec in study.datasets
    ]
    # One model goes through all the sizes, so a job is a fold at the least.
    return replace(
        study, datasets=datasets, batch="fold" if study.batch == "split" else study.batch
    )


def _refuse_stream_settings(study: Study) -> None:
    if study.protocol.delay:
        raise InputError(f"protocol.delay is for streams. {_NEEDS_IT}", key=("protocol", "delay"))
    for spec in study.classifiers:
        if spec.algorithm in STREAM_ALGORITHMS or spec.window:
            message = f'classifiers: "{spec.name}" learns from a stream. {_NEEDS_IT}'
            raise InputError(message, key=("classifiers",))


def _refuse_draw_settings(study: Study) -> None:
    protocol = study.protocol
    if protocol.max_test:
        message = "protocol.max_test: a prequential study tests every row. max_size shortens it."
        raise InputError(message, key=("protocol", "max_test"))
    if protocol.draws == "stratified":
        message = "protocol.draws: in a stratified order, one label would give the next away."
        raise InputError(message, key=("protocol", "draws"))
    for spec in study.classifiers:
        if spec.query:
            message = f'classifiers: "{spec.name}" chooses its rows, which a stream does not allow.'
            raise InputError(message, key=("classifiers",))
        if spec.unlabelled:
            message = f'classifiers: "{spec.name}" needs unlabelled rows, which a stream lacks.'
            raise InputError(message, key=("classifiers",))
    for dataset in study.datasets:
        if dataset.labels:
            message = f'datasets: the rows of "{dataset.name}" were chosen, and so are no stream.'
            raise InputError(message, key=("datasets",))
