"""Any learner as one that takes text columns. Without one, none of that work is imported."""

from dataclasses import dataclass

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.learner import Fitted, Learner
from fewfit.schema import Schema


@dataclass(frozen=True)
class ReadingText:
    learner: Learner
    weighs: bool = False  # FewFit weighs each text against the other columns

    def fit(self, x: Floats, y: Ints, schema: Schema, seed: int) -> Fitted:
        if not schema.texts:
            return self.learner.fit(x, y, schema, seed)
        if self.weighs:
            from fewfit.classifiers.text.guided import fit_guided

            return fit_guided(self.learner, x, y, schema, seed)
        from fewfit.classifiers.text.summarised import fit_summarised

        return fit_summarised(self.learner, x, y, schema, seed)
