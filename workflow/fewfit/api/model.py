"""A model in use: `fewfit.load`, and all that the commands on models do."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from fewfit.api.calls import FRAME, is_path, refuse_unknown
from fewfit.api.shown import Shown
from fewfit.datasets.encoded import Encoded
from fewfit.errors import in_keywords
from fewfit.files import atomic, sha256
from fewfit.models import archive
from fewfit.models.model import TrainedModel
from fewfit.models.outlook import RowsOutlook
from fewfit.models.request import Request
from fewfit.notes import say
from fewfit.ownership import claim_output, keep_earlier, mark_as_written, own_output
from fewfit.progress import progress_bar, working
from fewfit.report.model.outlook import doubts_on_decisions, outlook_sentences, outlook_warnings
from fewfit.report.routes import routing_doubts, routing_sentences
from fewfit.study.own_code import allow_imports_from

if TYPE_CHECKING:
    import pandas as pd

    from fewfit.api.evaluation import Evaluation
    from fewfit.report.text_table import Parts


class Outlook(RowsOutlook, Shown):
    """The predictions for some rows, with their `threshold`, `hits`, `cost` and `recall`."""

    def __init__(self, model: TrainedModel, rows: Encoded, request: Request, data: Any) -> None:
        super().__init__(model, rows, request)
        self._data = data

    @property
    def frame(self) -> "pd.DataFrame":
        from fewfit.api.frames import frame_of

        with in_keywords(), working("Predicting", unless=len(self.rows.x) == 1):
            return frame_of(self.predictions, self.model, self._data)

    @property
    def sentences(self) -> list[str]:
        return [*outlook_sentences(self), *routing_sentences(self.routing)]

    def parts(self) -> "Parts":
        counts = ", ".join(f'{rows:,} "{name}"' for name, rows in self.predictions.counts.items())
        return {"What to expect": [f"It predicts {counts}.", *self.sentences]}


@dataclass(frozen=True, repr=False, eq=False)
class Model(TrainedModel, Shown):
    """It never changes, so several threads may use it at once."""

    name: str = FRAME  # of its file or its table, for the heading of its page

    __eq__, __hash__ = object.__eq__, object.__hash__
    __repr__ = Shown.__repr__

    @classmethod
    def of(cls, model: TrainedModel, name: str) -> Self:
        return cls(
            name=name, **{each.name: getattr(model, each.name) for each in fields(TrainedModel)}
        )

    @property
    def classes(self) -> tuple[str, ...]:
        return self.schema.classes

    @in_keywords()
    def decide(self, data: Any, **options: Any) -> "pd.DataFrame":
        """The table that `fewfit predict` writes, with a keyword for each of its flags.

        `data` is a path, a DataFrame, a dictionary or a list of dictionaries. The keywords are
        `threshold`, `recall`, `costs`, `accuracy`, `top`, `positive`, `unlabelled`, `reasons`,
        `sheet` and `encoding`. `outlook` also gives the counts and costs to expect.
        """
        with working("Predicting", unless=isinstance(data, Mapping)):
            outlook = self.outlook(data, **options)
            frame = outlook.frame
        say(*outlook_warnings(outlook), *doubts_on_decisions(outlook))
        say(*routing_doubts(outlook.routing))
        return frame

    @in_keywords()
    def outlook(
        self, data: Any, *, sheet: str | None = None, encoding: str | None = None, **options: Any
    ) -> Outlook:
        """What `fewfit predict` prints, as data. It takes the arguments of `decide`."""
        refuse_unknown(options, (each.name for each in fields(Request)))
        request = Request(**options)
        request.check(self)
        with working("Predicting", unless=isinstance(data, Mapping)):
            rows, data = self._rows(data, sheet, encoding)
            outlook = Outlook(self, rows, request, data)
            outlook.threshold  # noqa: B018, so that one which cannot be found is refused here
        return outlook

    @in_keywords()
    @working("Evaluating")
    def evaluate(
        self,
        data: Any,
        *,
        accuracy: float | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
    ) -> "Evaluation":
        """Its scores on labelled rows, and what has changed since its training."""
        from fewfit.api.evaluation import evaluated

        Request(accuracy=accuracy).check(self)
        name = Path(data).name if is_path(data) else FRAME
        return evaluated(self, self._rows(data, sheet, encoding)[0], name, self.name, accuracy)

    @in_keywords()
    def explain(self, out: str | os.PathLike[str], *, force: bool = False) -> Path:
        """Write its page: how good it is, and what it leans on."""
        from fewfit.report.model.page import write_model_page

        with own_output("pages", path := Path(out).expanduser(), [], force):
            skipped = write_model_page(self, self.name, path)
        say(*skipped)
        return path

    @in_keywords()
    def save(self, out: str | os.PathLike[str], *, force: bool = False) -> Path:
        """Another model at that path is kept. Any other file is replaced only with `force`."""
        claim_output(path := Path(out).expanduser(), [], archive.is_model, force)
        with atomic(path) as temporary:
            archive.save(self, temporary)
            if not self.is_foreign:
                mark_as_written(archive.MARK, temporary)
            kept = (
                archive.is_model(path) and sha256(path) != sha256(temporary) and keep_earlier(path)
            )
        say(f"{path} held another model, which is kept as {kept}." * bool(kept))
        return path

    def parts(self) -> "Parts":
        from fewfit.report.model.page import model_parts

        return model_parts(self)

    def _rows(self, data: Any, sheet: str | None, encoding: str | None) -> tuple[Any, Any]:
        """The rows, and the frame or the one dictionary that they came from, if any."""
        if isinstance(data, Encoded):
            return data, None
        if is_path(data):
            with progress_bar(desc="Reading the table"):
                return self.read(Path(data).expanduser(), sheet=sheet, encoding=encoding), None
        from fewfit.api.frames import read_in_memory

        return read_in_memory(self, data)


@in_keywords()
@working("Opening the model")
def load(
    path: str | os.PathLike[str], trust: bool = False, text_model: str | Path | None = None
) -> Model:
    """Open a saved model. Without `trust`, no code from the file is run.

    `text_model` says where its sentence model is now.
    """
    model, try_out = load_untried(path, trust, text_model)
    try_out()
    return model


def load_untried(
    path: str | os.PathLike[str], trust: bool, text_model: str | Path | None
) -> tuple[Model, Callable[[], None]]:
    """The model, and the check that must pass before it is used."""
    if trust:
        allow_imports_from(Path.cwd())
    file = Path(path).expanduser()
    model, try_out = archive.load_untried(
        file, trust, None if text_model is None else str(text_model)
    )
    return Model.of(model, file.name), try_out
