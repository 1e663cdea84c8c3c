"""The built-in models that learn one row at a time. Each is an `Incremental` of learner.py.

A module that `classifiers/names.py` lists defines `Options` and `COMPLEXITY_UNIT` as an algorithm
does, and a class `Model`, which is started with `(schema, seed, options)`.

Users pickle these models. A class that moves, or an attribute that changes, needs a migration.
"""
