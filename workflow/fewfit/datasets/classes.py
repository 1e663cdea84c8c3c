"""The classes of a target, and which of them is the positive one."""

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.errors import InputError, did_you_mean


def used_classes(
    codes: Ints, declared: tuple[str, ...], notes: list[str]
) -> tuple[Ints, tuple[str, ...]]:
    """Renumber the labels without the declared classes that have no row, and note those."""
    used = np.bincount(codes, minlength=len(declared)) > 0
    classes = tuple(name for name, has_rows in zip(declared, used, strict=True) if has_rows)
    if len(classes) < 2:
        found = f'every row has the class "{classes[0]}"' if classes else "no row has a label"
        raise InputError(f"two classes are needed, but {found}.")
    if not used.all():
        empty = ", ".join(f'"{declared[place]}"' for place in np.flatnonzero(~used))
        notes.append(f"Declared classes left out because they have no row: {empty}.")
    return (np.cumsum(used) - 1)[codes], classes


def positive_class(
    y: Ints, classes: tuple[str, ...], wanted: str | None, weights: Floats | None = None
) -> int:
    """The class asked for, or else the rarest (the last of equally rare ones)."""
    if wanted is None:
        return len(classes) - 1 - int(np.bincount(y, weights, len(classes))[::-1].argmin())
    if wanted not in classes:
        raise InputError(f'no class named "{wanted}".{did_you_mean(wanted, classes)}')
    return classes.index(wanted)
