"""What is asked of a model beyond a prediction for each row."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from fewfit.datasets.sheets.quoting import listed, quoted
from fewfit.errors import InputError
from fewfit.models.model import TrainedModel
from fewfit.remedies import option

MOST_REASONS = 100
CUTS = ("threshold", "recall", "costs")  # each decides the threshold


@dataclass(frozen=True)
class Request:
    """A field for each flag of `fewfit predict` that changes what it writes."""

    threshold: float | None = None
    recall: float | None = None
    costs: tuple[float, float] | None = None  # of a false alarm, and of a miss
    top: int | None = None
    positive: Any = None  # the class that `top` ranks by
    unlabelled: bool = False
    reasons: int | None = None
    accuracy: float | None = None  # of the rows that are routed as automatic

    def __post_init__(self) -> None:
        for key in "threshold", "recall":
            self._require(key, "between 0 and 1, such as 0.9", _is_within(vars(self)[key], 0, 1))
        is_share = _is_within(self.accuracy, 1e-9, 1 - 1e-9)
        self._require("accuracy", "between 0 and 1, such as 0.95", is_share)
        for key, most in ("top", 10**9), ("reasons", MOST_REASONS):
            is_whole = _is_within(vars(self)[key], 1, most, Integral)
            self._require(key, f"a whole number from 1 to {most:,}", is_whole)
        costs = self.costs if isinstance(self.costs, tuple | list) else ()
        are_costs = len(costs) == 2 and all(_is_within(each, 1e-300, 1e100) for each in costs)
        self._require("costs", "those of a false alarm and a miss, such as (1, 5)", are_costs)
        if len(given := [*self.cuts, *["accuracy"] * bool(self.accuracy)]) > 1:
            raise InputError(f"Give only one of {' and '.join(map(option, given))}")

    @property
    def cuts(self) -> list[str]:
        return [key for key in CUTS if vars(self)[key] is not None]

    def check(self, model: TrainedModel) -> None:
        """Refuse what this model cannot give."""
        if self.cuts and model.schema.n_classes != 2:
            raise InputError(
                f"{option(self.cuts[0])} is for two classes, and this model has "
                f"{model.schema.n_classes}. Leave it out to get the model's own choice."
            )
        if self.cuts and self.threshold is None and (warnings := model.summary.warnings):
            raise InputError(
                f"{option(self.cuts[0])} rests on this model's score, which a warning voids. "
                f"{warnings[0]} Fit it again so, or give {option('threshold')}."
            )
        if self.accuracy and not model.reliability:
            why = "an earlier release did not keep in full. Fit it again"
            if warnings := model.summary.warnings:
                why = f"a warning voids. {warnings[0]} Fit it again so"
            raise InputError(f"{option('accuracy')} rests on this model's score, which {why}.")
        self.sought_class(model)

    def sought_class(self, model: TrainedModel) -> int:
        """The class that `top` ranks by."""
        classes, top, positive = model.schema.classes, option("top"), option("positive")
        if self.positive is None:
            if self.top and len(classes) > 2:
                raise InputError(f"{top} needs {positive}, to rank by one of {listed(classes)}.")
            return model.positive
        if not self.top:
            raise InputError(
                f"{positive} goes with {top}. A model's positive class is set by `fit`."
            )
        from fewfit.datasets.columns.roles import class_named  # with pandas
        from fewfit.datasets.formats.frame import as_text

        if (name := class_named(as_text(self.positive), classes)) not in classes:
            raise InputError(
                f"{positive}: no class is named {quoted(name)}. They are {listed(classes)}."
            )
        return classes.index(name)

    def _require(self, key: str, kind: str, is_right: bool) -> None:
        if vars(self)[key] is not None and not is_right:
            raise InputError(f"{key}: should be {kind}, not {vars(self)[key]!r}.")


def _is_within(value: Any, least: float, most: float, kind: Any = Real) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool) and least <= value <= most
