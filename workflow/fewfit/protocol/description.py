"""What the analysis needs to know of a data set, beside its scores."""

import hashlib
from dataclasses import asdict
from typing import Any

import numpy as np

from fewfit.analysis.changes import changes_in
from fewfit.datasets.private import handed_on
from fewfit.datasets.table import Table
from fewfit.metrics.intervals import design_effect
from fewfit.protocol.orders import Orders
from fewfit.protocol.splits import Splits
from fewfit.specs import Protocol


def describe(table: Table, splits: Splits, protocol: Protocol | None = None) -> dict[str, Any]:
    table, classes = handed_on(table), table.schema.n_classes
    counts = np.bincount(table.y, minlength=classes)
    nominal = sum(column.values is not None for column in table.schema.columns)
    texts = list(table.schema.texts.values())
    orders = Orders(table, protocol) if protocol and protocol.is_prequential else None
    return {
        "rows": len(table.y),
        "all_rows": None if table.others is None else table.all_rows,  # if `next` chose the rows
        "numeric": len(table.schema.columns) - nominal - len(texts),
        "nominal": nominal,
        "text": len(texts),
        "text_model": asdict(texts[0].model) if texts and texts[0].model else None,
        "majority": float(counts.max() / counts.sum()),
        "target": table.target,
        "classes": list(table.schema.classes),
        "class_counts": counts.tolist(),
        "positive": table.positive,
        "notes": table.notes,
        "findings": table.findings,
        "readings": [
            {key: reading[key] for key in ("name", "kind", "detail")} for reading in table.readings
        ],
        "grouped": table.groups is not None,
        "groups": None if table.groups is None else len(np.unique(table.groups)),
        "doubts": table.doubts,
        "rows_per_case": design_effect(table.y, table.groups),
        "timed": table.times is not None,
        "sizes": splits.sizes,
        "train_counts": splits.train_counts.tolist(),
        "test_counts": [
            np.bincount(table.y[test], minlength=classes).tolist() for test in splits.tests
        ],
        "one_class": _one_class_shares(table, splits),
        "orders": orders and orders.describe() | _along_time(orders),
        # By these a baseline knows the very rows and draws that it was scored on.
        "table_digest": _digest(np.nan_to_num(table.x, nan=np.inf), table.y),
        "splits_digest": _digest(*splits.tests, splits.shuffles),
    }


def _along_time(orders: Orders) -> dict[str, Any]:
    """Where a stream changed, and the table's own time there and at the end of each period."""
    table = orders.table
    if table.times is None:
        return {}
    order = orders.order(0, 0)[: orders.windows[-1].stop]
    changes, times = changes_in(table, order), table.times[order]
    rows = sorted({*orders.periods[1:], *(each.row + 1 for each in changes or ())})
    shown, own = [], next((each for each in table.readings if each["kind"] == "time"), None)
    if own and "clock" in own:  # dates, as days since 1970
        moments = (times[np.array(rows) - 1] * 24 * 60).round().astype("datetime64[m]")
        unit: Any = "D" if np.ptp(times) > len(rows) else "m"
        shown = [text.replace("T", " ") for text in np.datetime_as_string(moments, unit)]
        shown = [text[-5:] for text in shown] if 0 <= times[0] <= times[-1] < 1 else shown
    elif own:
        step = 10 ** np.floor(np.log10(np.ptp(times) / 200 or 1))  # so no row's own stamp shows
        shown = [f"{round(times[row - 1] / step) * step:.15g}" for row in rows]
    return {
        "changes": None if changes is None else [each._asdict() for each in changes],
        "times": dict(zip(map(str, rows), shown, strict=False)),  # by row, from 1
        "in_dates": bool(own and "clock" in own),
    }


def _digest(*arrays: Any) -> str:
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(np.ascontiguousarray(array, "<f8").data)
    return digest.hexdigest()[:16]


def _one_class_shares(table: Table, splits: Splits) -> list[float]:
    """At each size, the share of the draws whose rows all have the same class."""
    runs = []  # of the first row's class, in each shuffle: a draw is the start of one
    for shuffles in splits.shuffles:
        labels = table.y[shuffles]
        runs += np.logical_and.accumulate(labels == labels[:, :1], axis=1).sum(axis=1).tolist()
    return [float(np.mean(np.array(runs) >= size)) for size in splits.sizes]
