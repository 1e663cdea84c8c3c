"""The built-in algorithms, in a folder for each family.

A family may import `binning` and `shared`, and no other family. `classifiers/names.py` lists the
algorithms, and the parts of their models.

An algorithm's module defines:

- `Options`: a plain dataclass with a default for every field. Bounds are declared with
  `annotated_types`, as in `trees: Annotated[int, Ge(1)] = 10`, and checked before `fit` is called.
- `Model`: a named tuple of arrays, numbers and further such named tuples, so that it can be saved
  without pickling.
- `fit(x, y, schema, options, seed) -> Model`. `x` is a C-ordered float64 matrix in which a nominal
  value is its position in the schema and NaN is missing. `y` holds int64 positions in
  `schema.classes`; a class may be absent. It raises `Refusal` on a draw that it cannot learn from.
- `predict(model, x)`: float64 probabilities, one column for each class of the schema.
- `complexity(model)`: the number of parameters, nodes or columns used, and `COMPLEXITY_UNIT`,
  which says which of the three.
- `predict_changed(model, x, changes, lasting)`, if it has a short way to what `learner.py` says of
  that name.
- `TWO_CLASS = True`, if it cannot take more classes.

Neither function changes its arguments. Importing a module imports numpy and nothing heavier.
"""
