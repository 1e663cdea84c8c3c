"""What can be left to a model at a wanted accuracy, in sentences."""

from fewfit.datasets.sheets.quoting import counted
from fewfit.labelling.automating import SMALLEST_SHARE, Automation, Promise, Reliability, Span
from fewfit.models.routing import Check, Routing
from fewfit.report.blocks import Aside, Section
from fewfit.report.drawing import Chart, Line, percent_axis, score_axis
from fewfit.report.wording import scale_of

AUTOMATIC = "What it can automate"
USUAL = 0.95


def routing_sentences(routing: Routing | None) -> list[str]:
    if not routing:
        return []
    rows, taken, promise = (
        len(routing.is_automatic),
        int(routing.is_automatic.sum()),
        routing.promise,
    )
    said = routing_doubts(routing)
    if not promise.accuracy or not rows:
        return said
    low, high = routing.share.low, routing.share.high
    said.append(
        f"Automatic: {taken:,} of {counted(rows, 'row')}, or {routing.share.mean:.0%} (on more "
        f'rows like these, {low:.0%} to {high:.0%}). The column "route" marks them.'
    )
    if accuracy := routing.accuracy:
        said.append(
            f"They have a probability of {promise.cut:.4g} or more. Expect {_span(accuracy, 1)} of "
            "them to be right, if these rows are like the labelled ones."
        )
    if strange := int(routing.is_strange.sum()):
        said.append(f"Among those referred, {strange:,} are unlike any that were labelled.")
    return said


def routing_doubts(routing: Routing | None) -> list[str]:
    """Those that must reach even someone who asks for the routes alone."""
    if not routing:
        return []
    if not routing.usual.accuracy:
        why = _too_few(routing.usual, routing.labels, routing.labels_needed)
        return [f"Every row is referred. {why}"]
    if routing.promise == routing.usual:
        return []
    then = "fewer are automatic" if routing.promise.accuracy else "every row is referred"
    return [f"The model is less sure of these rows than of its own table's, so {then}."]


def check_sentences(check: Check) -> list[str]:
    wanted = as_given(check.routing.promise.wanted)
    if not check.accuracy:
        return [*routing_doubts(check.routing), "No new row is automatic, so none can be checked."]
    verdicts = {
        "kept": f"The promise of {wanted} is kept.",
        "broken": f"The promise of {wanted} is broken. Fit the model again, with these labels too.",
        "unclear": f"That is within luck of the promised {wanted}. More rows would tell.",
    }
    return [
        f"Of {counted(check.rows, 'new row')}, {check.automatic:,} are automatic, and "
        f"{check.right:,} of those are right: {_span(check.accuracy, 1)}.",
        verdicts[check.verdict],
    ]


def automation_sentences(found: Automation) -> list[str]:
    promise = found.promise
    if not promise.accuracy:
        return [_too_few(promise, found.labels, found.labels_needed)]
    return [
        f"At an accuracy of {as_given(promise.wanted)}, {_span(promise.share)} of the rows can be "
        "automatic. The export marks them."
    ]


def goal_sentence(found: Automation) -> str:
    goal = (
        f"automating {as_given(found.goal)} of the rows at {as_given(found.promise.wanted)} right"
    )
    if found.is_reached:
        return f"You can stop: your goal of {goal} is reached."
    if found.promise.share.mean >= found.goal:
        return f"Go on: your goal of {goal} looks reached, but more labels must confirm it."
    return f"Go on: your goal of {goal} is not reached yet."


def trade_section(reliability: Reliability | None) -> Section | None:
    """For a model's page."""
    if not reliability or (shown := reliability.usual.shares >= SMALLEST_SHARE / 2).sum() < 2:
        return None
    _, shares, mean, low, high, _ = (each[shown].tolist() for each in reliability.usual)
    promise, wanted = reliability.promise(USUAL), as_given(USUAL)
    heading, marks = f"It cannot promise an accuracy of {wanted} on a tenth of the rows", {}
    if promise.accuracy:
        heading = (
            f"At an accuracy of {wanted}, {promise.share.mean:.0%} of the rows can be automatic"
        )
        marks = {"promised": promise.share.mean}
    how = (
        "The surest rows come first, and those unlike any that were labelled never do. The band is "
        "the 95% interval. To route rows, use fewfit predict with --accuracy."
    )
    axes = (
        percent_axis("Rows that are automatic"),
        score_axis(scale_of("accuracy"), [*low, *high, USUAL]),
    )
    line = Line(shares, mean, list(zip(low, high, strict=True)))
    return Section(
        heading, [Aside(how), Chart(*axes, [line], {wanted: USUAL}, marks)], id="automatic"
    )


def _too_few(promise: Promise, labels: int, needed: int | None) -> str:
    said = f"{counted(labels, 'label')} cannot promise an accuracy of {as_given(promise.wanted)}"
    if needed is None:
        return (
            f"{said}: on them, even the surest answers were wrong too often. That may be bad luck. "
            "If not, it takes several times the labels, other columns, or a lower accuracy."
        )
    return f"{said}. That should take about {needed:,} more."


def _span(span: Span, digits: int = 0) -> str:
    mean, low, high = (f"{each:.{digits}%}" for each in span)
    return f"{mean} (95% interval: {low} to {high})"


def as_given(share: float) -> str:
    """As the user gave it."""
    return f"{100 * share:.4g}%"
