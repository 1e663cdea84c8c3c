"""A table less a column, or less some rows."""

from dataclasses import replace

import numpy as np

from fewfit.arrays import Bools
from fewfit.datasets.classes import positive_class, used_classes
from fewfit.datasets.table import BY_ROW, Table


def without_column(table: Table, name: str, kind: str, detail: str) -> Table:
    """Its reading gets that kind and detail, and keeps nothing of its cells."""
    kept = [at for at, column in enumerate(table.schema.columns) if column.name != name]
    reading = {"name": name, "kind": kind, "detail": detail}
    return replace(
        table,
        x=np.ascontiguousarray(table.x[:, kept]),
        others=None if table.others is None else np.ascontiguousarray(table.others[:, kept]),
        unlabelled=None if table.unlabelled is None else table.unlabelled.take(kept, axis=1),
        schema=replace(table.schema, columns=tuple(table.schema.columns[at] for at in kept)),
        readings=[reading if each["name"] == name else each for each in table.readings],
    )


def of_rows(table: Table, kept: Bools, positive: str | None) -> Table:
    """`positive` is the class that the user named, if any."""
    y, classes = used_classes(table.y[kept], table.schema.classes, [])
    parts = {key: getattr(table, key) for key in (*BY_ROW, "row_numbers")}
    return replace(
        table,
        x=table.x[kept],
        y=y,
        schema=replace(table.schema, classes=classes),
        positive=positive_class(y, classes, positive),
        **{key: part[kept] for key, part in parts.items() if part is not None},
    )
