"""What `model.evaluate` returns."""

from fewfit.api.shown import Shown
from fewfit.datasets.formats.detect import about
from fewfit.datasets.new_rows import NewRows
from fewfit.models.evaluation import RowsEvaluation
from fewfit.models.model import TrainedModel
from fewfit.notes import say
from fewfit.report.drawing import Chart
from fewfit.report.model.evaluation import calibration_chart, evaluation_parts
from fewfit.report.model.standing import standing_warnings
from fewfit.report.routes import check_sentences
from fewfit.report.text_table import Parts


class Evaluation(RowsEvaluation, Shown):
    """A model's `scores` on labelled rows, and whether it `is_worse` than in training."""

    title: str

    def parts(self) -> Parts:
        own = {"Is the promise kept?": check_sentences(self.promise)} if self.promise else {}
        first, *rest = evaluation_parts(self, self.title).items()
        return dict([first, *own.items(), *rest])

    def _chart(self) -> Chart:
        return calibration_chart(self)


def evaluated(
    model: TrainedModel, rows: NewRows, data_name: str, model_name: str, accuracy: float | None
) -> Evaluation:
    with about(data_name):
        found = Evaluation(model, rows, accuracy)
    found.title = f"{model_name} on {data_name}"
    say(*rows.notes, *standing_warnings(found.model))
    return found
