"""The rows that FewFit keeps, put in an order that says nothing of the table's."""

from dataclasses import fields, is_dataclass, replace
from typing import Any

import numpy as np

BY_ANCHOR = ("anchors", "pulls", "y")  # the arrays that have an entry for each kept row


def with_sorted_anchors(fitted: Any) -> Any:
    """It predicts as before, whatever it is wrapped in."""
    if is_dataclass(fitted) and not isinstance(fitted, type):
        parts = {each.name: getattr(fitted, each.name) for each in fields(fitted) if each.init}
        return replace(fitted, **{name: with_sorted_anchors(part) for name, part in parts.items()})
    if not isinstance(fitted, tuple):
        return fitted
    if not hasattr(fitted, "anchors"):
        return getattr(fitted, "_make", tuple)(map(with_sorted_anchors, fitted))
    record: Any = fitted
    order = np.lexsort(record.anchors.T) if record.anchors.size else slice(None)
    own = [name for name in BY_ANCHOR if name in record._fields]
    return record._replace(**{name: getattr(record, name)[order] for name in own})
