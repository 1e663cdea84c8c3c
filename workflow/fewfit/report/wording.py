"""How numbers, lists, metrics and classifiers are put into words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fewfit.datasets.sheets.quoting import counted, quoted
from fewfit.metrics.definitions import METRICS
from fewfit.specs import ClassifierSpec

NOT_SHARES = ("log_loss", "brier")

VOID = "Its score is not given, since the warning makes it meaningless."
# Each metric that can lead a study, for a reader who knows no machine learning.
MEANINGS = {
    "auc": "AUC is how often it picks out the right one of two rows with different labels.",
    "accuracy": "Accuracy is the share of rows that it gets right.",
    "error": "Error is the share of rows that it gets wrong, so lower is better.",
    "balanced_accuracy": "Balanced accuracy is the share of rows that it gets right, with each "
    "label counted equally, however rare.",
    "f1": "F1 is high only if it finds most of the rows looked for, and raises few false alarms.",
    "average_precision": "Average precision is the typical share of hits at the top of its list, "
    "when rows are sorted from the likeliest down.",
    "log_loss": "Log loss is a penalty for being sure and wrong, so lower is better.",
    "brier": "The Brier score is how far its probabilities are from the truth, so lower is better.",
}

_BAYES = "naive Bayes: it adds up the evidence of each column, as if the columns were unrelated"
_TREE = "a decision tree: it asks a series of questions about a row, like a flow chart"
# By algorithm or estimator, so that a user's variant of a built-in classifier is explained too.
METHODS = {
    "adtree": "an alternating decision tree: a few rules, each of which adds or takes away points",
    "bayes_net": "a Bayes network: it adds up the evidence of the columns, and can let one depend "
    "on another",
    "blend": "this tool's own method: it blends several simple ways to predict a row's label from "
    "its other columns",
    "c45": _TREE,
    "cart": _TREE,
    "discrete_bayes": _BAYES,
    "gaussian_bayes": _BAYES,
    "khiops_bayes": _BAYES,
    "forest": "a random forest: it averages many flow charts of questions about a row, each made "
    "from a different sample of the rows",
    "vfi": "a vote among the columns: each votes for the labels that it has seen near the row's "
    "value",
    "stream_blend": "this tool's own method for streams: it blends FewFit, refitted now and then, "
    "with quick learners that follow the latest rows",
    "hoeffding": "a Hoeffding tree: a flow chart that gains a question whenever enough rows have "
    "shown which one is best",
    "incremental_bayes": _BAYES,
    "last_label": "a guess that ignores the row, and repeats the latest label",
    "logistic": "logistic regression: it turns a weighted sum of the columns into a probability",
    "fewfit.classifiers.classic.Discriminant": "discriminant analysis: it sees the rows of each "
    "label as a cloud, and asks which cloud a new row fits best",
    "fewfit.classifiers.classic.Neighbours": "a search for neighbours: a row gets the label of "
    "the labelled rows that are most like it",
    "sklearn.svm.SVC": "a support vector machine: it draws a boundary between the labels, as far "
    "as it can from the rows on both sides",
    "sklearn.ensemble.ExtraTreesClassifier": "an average of many flow charts, whose questions "
    "about a row are partly random",
    "sklearn.ensemble.GradientBoostingClassifier": "gradient boosting: a series of small flow "
    "charts, each of which corrects those before it",
    "sklearn.neural_network.MLPClassifier": "a neural network: layers of weighted sums, tuned "
    "until they fit the labels",
    "sklearn.dummy.DummyClassifier": "a guess that ignores the row",
}
METHODS["sklearn.linear_model.LogisticRegression"] = METHODS["logistic"]
PLAIN_NAMES = {
    **dict.fromkeys(("c45", "cart"), "decision tree"),
    **dict.fromkeys((name for name, text in METHODS.items() if text == _BAYES), "naive Bayes"),
    **dict.fromkeys(("logistic", "sklearn.linear_model.LogisticRegression"), "logistic regression"),
    **dict.fromkeys(("blend", "stream_blend"), "this tool's blend"),
    "adtree": "scored rules",
    "bayes_net": "Bayes network",
    "forest": "random forest",
    "vfi": "vote of the columns",
    "hoeffding": "growing tree",
    "last_label": "repeats the last label",
    "fewfit.classifiers.classic.Discriminant": "discriminant analysis",
    "fewfit.classifiers.classic.Neighbours": "nearest neighbours",
    "sklearn.svm.SVC": "support vectors",
    "sklearn.ensemble.ExtraTreesClassifier": "random trees",
    "sklearn.ensemble.GradientBoostingClassifier": "boosted trees",
    "sklearn.neural_network.MLPClassifier": "neural network",
    "sklearn.dummy.DummyClassifier": "a blind guess",
}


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
    def perfect(self) -> str:
        return f"{self.factor if self.sign > 0 else 0}{self.unit}"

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
        """It never rounds a score up to a perfect one."""
        is_nearly = self.percent and 0.9995 <= value < 1 - 1e-9
        return ">99.9%" if is_nearly else self.number(value) + self.unit

    def between(self, low: float, high: float) -> str:
        return f"{self.number(low)} to {self.number(high)}{self.unit}" if low <= high else ""

    def is_nil(self, value: float) -> bool:
        """Whether it would be shown as zero."""
        return float(self.number(value)) == 0

    def gain(self, value: float, unit: str = "") -> str:
        """A change that is positive where it is for the better, in words that need no sign."""
        if self.is_nil(value):
            return "no change"
        return f"{self.number(abs(value))}{unit} {'better' if value > 0 else 'worse'}"


ALC = Scale("ALC")
ALC_64 = Scale("ALC_64")


def scale_of(metric: str) -> Scale:
    known = METRICS[metric]
    return Scale(known.label, known.sign, metric not in NOT_SHARES, metric == "log_loss")


def method_of(spec: ClassifierSpec) -> str:
    """What a classifier is, in one sentence."""
    if spec.early and spec.late:
        after = counted(spec.switch_after or 0, "row")
        return f"{spec.name} is {spec.early.name} up to {after}, and {spec.late.name} beyond."
    if known := METHODS.get(spec.algorithm or spec.estimator or ""):
        return f"{spec.name} is {known}."
    what = spec.description.rstrip(".") or Path(spec.estimator or spec.algorithm or "").name
    return f"{spec.name} is a classifier that was added to this study: {what}."


def plain_name(spec: ClassifierSpec) -> str:
    """Two or three words, to stand beside its code."""
    if spec.early and spec.late:
        return f"{spec.early.name}, then {spec.late.name}"
    if spec.query:
        return f"chooses its rows: {Path(spec.query).name}"
    kind = spec.algorithm or spec.estimator or ""
    if kind == "khiops_bayes" and spec.params.get("selective"):
        return "selective naive Bayes"
    return PLAIN_NAMES.get(kind) or Path(kind).name.rpartition(".")[2].rpartition(":")[2]


def fixed(value: float, digits: int = 2) -> str:
    return f"{value:z.{digits}f}"


def signed(value: float, digits: int = 2) -> str:
    return f"{value:+.{digits}f}" if round(value, digits) else fixed(value, digits)


def count(value: float) -> str:
    return f"{round(value):,}"


def some_of(some: int, total: int, thing: str) -> str:
    if total == 1:
        return f"the one {thing}" if some else f"no {thing}"
    things = counted(total, thing)
    return f"all {things}" if some == total else f"{some or 'none'} of the {things}"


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
    if 1e-12 < value < 0.01:
        return "<1%"
    return ">99%" if 0.99 < value < 1 - 1e-12 else f"{100 * value:z.0f}%"


def shares_between(low: float, high: float, form: str = "{}") -> str:
    """Nothing, where there is no interval."""
    return form.format(f"{share(low)[:-1]} to {share(high)}") if low <= high else ""


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def p_value(value: float) -> str:
    if math.isnan(value):
        return "undefined"
    return "p < 0.001" if value < 0.001 else f"p = {brief(value)}"


def new_and_known(columns: Sequence[str], words: Sequence[int]) -> tuple[str, str]:
    """The two cases of a guess that is in doubt. `words` is 0 where whole cells are shared."""
    names = " and ".join(map(quoted, dict.fromkeys(columns)))
    if all(words):
        return f"whose {names} shares no block with a training row", "that do share one"
    return f"whose {names} is new to it", f"whose {names} it has seen before"
