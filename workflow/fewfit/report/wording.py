"""How numbers and lists are put into words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from fewfit.metrics.definitions import METRICS

NOT_SHARES = ("log_loss", "brier")


@dataclass(frozen=True)
class Scale:
    """How a metric is shown: in percent, or as it is."""

    label: str
    sign: int = 1
    percent: bool = True
    # One overconfident classifier can score so badly that its curve would flatten all the others.
    unbounded: bool = False

    @property
    def factor(self) -> int:
        return 100 if self.percent else 1

    @property
    def digits(self) -> int:
        return 1 if self.percent else 3

    @property
    def unit(self) -> str:
        return "%" if self.percent else ""

    @property
    def points(self) -> str:
        return " points" if self.percent else ""

    @property
    def title(self) -> str:
        return capital(self.label)

    def axis(self, before: str = "", after: str = "") -> str:
        remarks = ["%"] * self.percent + ["lower is better"] * (self.sign < 0)
        return capital(f"{before} {self.label} {after}".strip()) + f" ({', '.join(remarks)})"

    def cell(self, value: float) -> str:
        """As the paper's tables have it, with one digit more than a sentence."""
        return fixed(value * self.factor, self.digits + 1)

    def number(self, value: float) -> str:
        return fixed(value * self.factor, self.digits)

    def score(self, value: float) -> str:
        return self.number(value) + self.unit

    def change(self, value: float) -> str:
        return signed(value * self.factor, self.digits)


ALC = Scale("ALC")
ALC_64 = Scale("ALC_64")


def scale_of(metric: str) -> Scale:
    known = METRICS[metric]
    return Scale(known.label, known.sign, metric not in NOT_SHARES, metric == "log_loss")


def fixed(value: float, digits: int = 2) -> str:
    return f"{value:z.{digits}f}"


def signed(value: float, digits: int = 2) -> str:
    return f"{value:+.{digits}f}" if round(value, digits) else fixed(value, digits)


def count(value: float) -> str:
    return f"{round(value):,}"


def counted(value: float, noun: str) -> str:
    return f"{count(value)} {noun}{'' if round(value) == 1 else 's'}"


def roughly(value: float) -> str:
    """A count that is only a forecast, to two significant digits."""
    return count(float(f"{value:.2g}"))


def brief(value: float) -> str:
    """A whole number from 10 up, and two significant digits below."""
    if value == 0 or abs(value) >= 10:
        return count(value)
    return fixed(value, 1 - math.floor(math.log10(abs(value))))


def share(value: float) -> str:
    """A percentage that never rounds some to none or to all."""
    if 0 < value < 0.01:
        return "<1%"
    return ">99%" if 0.99 < value < 1 else f"{100 * value:.0f}%"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def listed(names: Sequence[str], most: int | None = None) -> str:
    """ "A, B and C"; or, well past `most` names, "A, B and 7 others"."""
    if most is not None and len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def p_value(value: float) -> str:
    if math.isnan(value):
        return "undefined"
    return "p < 0.001" if value < 0.001 else f"p = {brief(value)}"
