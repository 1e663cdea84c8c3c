"""What each metric means. The Snakefile reads this, so it imports nothing heavy."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from fewfit.errors import InputError

Shares = Sequence[float]


@dataclass(frozen=True)
class Sampling:
    """How a score varies with the test rows, next to a proportion of the rows that it rests on."""

    rests_on: Literal["all rows", "each class", "positives", "negatives"]
    # The ratio of the two variances at the perfect score, and its rise from there to the worst.
    ratio: float = 1.0
    rise: float = 0.0
    # The folds are believed down to this share of that variance.
    least: float = 1.0


@dataclass(frozen=True)
class Metric:
    label: str
    higher_is_better: bool
    # The score without looking at the columns, from the classes' shares and the positive class.
    chance: Callable[[Shares, int], float]
    sampling: Sampling
    # Whether ALC counts a mean that is worse than chance as chance.
    clipped: bool = True
    # False where a constant answer wins the metric.
    can_lead: bool = True
    # The worst possible score, with two classes and with more.
    worst: tuple[float, float] = (0.0, 0.0)

    @property
    def perfect(self) -> float:
        return 1.0 if self.higher_is_better else 0.0

    @property
    def sign(self) -> int:
        """A score times this is higher where it is better."""
        return 1 if self.higher_is_better else -1

    def chance_for(self, class_counts: Sequence[float], positive: int) -> float:
        """The chance value on a data set. A class with no rows does not count."""
        total = sum(class_counts)
        shares = [count / total for count in class_counts if count]
        return self.chance(shares, sum(count > 0 for count in class_counts[:positive]))

    def worst_for(self, n_classes: int) -> float:
        return self.worst[n_classes > 2]


def _one_in_k(shares: Shares, positive: int) -> float:
    return 1 / len(shares)


def _prevalence(shares: Shares, positive: int) -> float:
    return shares[positive] if len(shares) == 2 else 1 / len(shares)


def _f1_of_guessing(shares: Shares, positive: int) -> float:
    """With two classes the best guess is always "positive"; with more, a guess by their shares."""
    return 2 * shares[positive] / (1 + shares[positive]) if len(shares) == 2 else 1 / len(shares)


def _entropy(shares: Shares, positive: int) -> float:
    return -sum(share * math.log(share) for share in shares)


def _brier_of_shares(shares: Shares, positive: int) -> float:
    return (1 - sum(share**2 for share in shares)) / (2 if len(shares) == 2 else 1)


_WORST_LOG_LOSS = 52 * math.log(2)  # compute.py floors a probability at 2^-52

_ALL_ROWS, _POSITIVES = Sampling("all rows"), Sampling("positives")
# Close to Hanley and McNeil (1982), and at chance the variance of the Mann-Whitney statistic.
_AUC = Sampling("each class", rise=2 / 3, least=0.4)
# A row's loss has a variance near L(1 + 3L): a high mean L comes from a few confident errors.
_LOG_LOSS = Sampling("all rows", ratio=1 / _WORST_LOG_LOSS, rise=3, least=0.3)

METRICS: dict[str, Metric] = {
    "auc": Metric("AUC", True, lambda shares, _: 0.5, _AUC, clipped=False),
    "accuracy": Metric("accuracy", True, lambda shares, _: max(shares), _ALL_ROWS),
    "error": Metric("error", False, lambda shares, _: 1 - max(shares), _ALL_ROWS, worst=(1, 1)),
    "balanced_accuracy": Metric("balanced accuracy", True, _one_in_k, Sampling("each class")),
    "recall": Metric("recall", True, _one_in_k, _POSITIVES, can_lead=False),
    "specificity": Metric(
        "specificity",
        True,
        lambda shares, _: 1 - 1 / len(shares),
        Sampling("negatives"),
        can_lead=False,
    ),
    "precision": Metric("precision", True, _prevalence, _POSITIVES, can_lead=False),
    "f1": Metric("F1", True, _f1_of_guessing, Sampling("positives", least=0.5)),
    "average_precision": Metric(
        "average precision", True, _prevalence, Sampling("positives", least=0.5)
    ),
    "log_loss": Metric(
        "log loss", False, _entropy, _LOG_LOSS, worst=(_WORST_LOG_LOSS, _WORST_LOG_LOSS)
    ),
    "brier": Metric(
        "Brier score", False, _brier_of_shares, Sampling("all rows", least=0.4), worst=(1, 2)
    ),
}


def check_target(score: float | None, metric: str, place: str) -> None:
    if score is not None and (score < 0 or (score > 1 and metric != "log_loss")):
        raise InputError(f"{place}: should be a fraction such as 0.9, not {score:g}.")
