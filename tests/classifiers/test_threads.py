"""A built-in classifier fits on one thread in a user's program, and leaves its settings alone."""

import numpy as np
import pytest
from threadpoolctl import ThreadpoolController

import fewfit
from fewfit.classifiers.algorithms.ensemble import blend


def as_estimator():
    fewfit.classifier("FewFit").fit(np.arange(8.0)[:, None], np.arange(8) % 2)


def as_stream():
    model = fewfit.stream()
    for number in range(8):
        model.learn_one({"dose": number}, number % 2)


@pytest.mark.parametrize("use", [as_estimator, as_stream])
def test_a_fit_has_one_thread_and_the_program_keeps_its_own(use, monkeypatch):
    pools, fit, during = ThreadpoolController().select(user_api="blas"), blend.fit, set()
    if not pools.lib_controllers:
        pytest.skip("this BLAS has no threads that can be set")

    def counts():
        return {pool.num_threads for pool in pools.lib_controllers}

    def watched(*arguments):
        during.update(counts())
        return fit(*arguments)

    monkeypatch.setattr(blend, "fit", watched)
    with pools.limit(limits=2):
        use()
        assert during == {1} and counts() == {2}
