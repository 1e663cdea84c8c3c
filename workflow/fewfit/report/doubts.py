"""What is said of labels that seem wrong."""

from fewfit.labelling.doubts import Doubts
from fewfit.report.wording import count


def doubt_sentences(doubts: Doubts, labels: int) -> list[str]:
    if not doubts.wrong:
        return [f"None of the {count(labels)} labels can be told to be wrong."]
    return [f"About {count(doubts.wrong)} of the {count(labels)} labels seem wrong."]
