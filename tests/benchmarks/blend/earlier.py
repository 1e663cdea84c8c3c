"""The FewFit of another release, which fits in a process of its own. This file runs there too."""

import os
import pickle
import subprocess
import sys
import time


class Earlier:
    def __init__(self, python):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        self.process = subprocess.Popen([python, "-I", __file__], env=one_thread, **pipes)

    def __call__(self, table, draw, test, seed):
        """The probabilities of the test rows, and the CPU seconds."""
        columns = [(column.name, column.values) for column in table.schema.columns]
        task = table.x[draw], table.y[draw], columns, table.schema.classes, table.x[test], seed
        pickle.dump(task, self.process.stdin)
        self.process.stdin.flush()
        return pickle.load(self.process.stdout)


def serve():
    import fewfit
    from fewfit.datasets.table import Column, Schema

    learner = fewfit.classifier("FewFit").learner()
    while sys.stdin.buffer.peek():
        x, y, columns, classes, rows, seed = pickle.load(sys.stdin.buffer)
        schema = Schema(tuple(Column(*column) for column in columns), classes)
        start = time.process_time()
        probabilities = learner.fit(x, y, schema, seed).predict(rows).probabilities
        pickle.dump((probabilities, time.process_time() - start), sys.stdout.buffer)
        sys.stdout.flush()


if __name__ == "__main__":
    serve()
