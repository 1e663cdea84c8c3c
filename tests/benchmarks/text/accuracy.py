"""FewFit's AUC on tables with text, beside logistic regression on TF-IDF and on MiniLM.

Usage: python tests/benchmarks/text/accuracy.py --tables FOLDER --telco FILE [--further FOLDER]

Every classifier gets the same 100 splits of each size, and all the other columns.
"""

import argparse
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_union
from tables import MODEL, as_table, five_frames, further_frames, read
from threadpoolctl import threadpool_limits

from fewfit.classifiers.adapters.preprocessing import learn_preprocessing
from fewfit.classifiers.build import from_algorithm
from fewfit.classifiers.learner import Prediction
from fewfit.datasets.text_columns import without_texts
from fewfit.errors import Refusal
from fewfit.protocol.scoring import score_splits
from fewfit.protocol.splits import make_splits
from fewfit.specs import Protocol

PROTOCOL = Protocol(sizes=[8, 32, 128], max_test=500)
FEWFIT, WITH_MODEL, TF_IDF, MINILM = "FewFit", "FewFit + MiniLM", "TF-IDF", "MiniLM"
MOST_BEHIND, MOST_COST = 3, 1


@dataclass
class Peer:
    """Logistic regression with C = 10 on one text column, and on the others as scaled numbers."""

    table: object
    on_vectors: bool

    def fit(self, x, y, schema, seed):
        if len(set(y)) < 2:
            raise Refusal("one class")
        ((self.place, self.texts),) = schema.texts.items()
        self.others = learn_preprocessing(self._rest(x), without_texts(self.table).schema)
        if not self.on_vectors:
            runs = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True)
            self.tf_idf = make_union(TfidfVectorizer(sublinear_tf=True), runs)
            self.tf_idf.fit(self.texts.cells(x[:, self.place]))
        self.model = LogisticRegression(C=10, max_iter=1000).fit(self._features(x), y)
        return self

    def predict(self, x):
        probabilities = np.zeros((len(x), self.table.schema.n_classes))
        probabilities[:, self.model.classes_] = self.model.predict_proba(self._features(x))
        return Prediction(probabilities, probabilities)

    def complexity(self):
        return self.model.coef_.size

    def _rest(self, x):
        return np.ascontiguousarray(np.delete(x, self.place, axis=1))

    def _features(self, x):
        codes, others = x[:, self.place], self.others.apply(self._rest(x))
        if self.on_vectors:
            return np.hstack([self.texts.embedded.vectors[self.texts.places(codes)], others])
        return hstack([self.tf_idf.transform(self.texts.cells(codes)), csr_array(others)]).tocsr()


def auc_by_size(learner, table):
    splits = make_splits(table, PROTOCOL)
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        scores = pd.DataFrame(score_splits(learner, table, splits, splits, PROTOCOL))
    return 100 * scores.groupby("size")["auc"].mean()


def compare(entry):
    name, frame, text, target = entry
    with TemporaryDirectory() as scratch:
        table = as_table(frame, text, target, scratch, MODEL)
    plain = replace(table, schema=table.schema.with_texts(lambda own: replace(own, model=None)))
    fewfit = from_algorithm("blend", {})
    runs = {
        FEWFIT: (fewfit, plain),
        TF_IDF: (Peer(table, False), table),
        WITH_MODEL: (fewfit, table),
        MINILM: (Peer(table, True), table),
    }
    return name, pd.DataFrame({who: auc_by_size(*run) for who, run in runs.items()})


def cost_of_useless_text(telco, texts):
    """In AUC points at each size, with no sentence model and with one."""
    frame, fewfit = read(telco), from_algorithm("blend", {})
    noise = frame.assign(remark=np.random.default_rng(0).choice(texts, len(frame)))
    with TemporaryDirectory() as scratch:
        before = auc_by_size(fewfit, as_table(frame, None, "Churn", scratch))
        after = {
            who: auc_by_size(fewfit, as_table(noise, "remark", "Churn", scratch, model))
            for who, model in ((FEWFIT, None), (WITH_MODEL, MODEL))
        }
    return pd.DataFrame(after).rsub(before, axis=0)


def report(entries):
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        found = pd.concat(dict(pool.map(compare, entries)), names=["table"])
    mean = found.groupby("size").mean()
    print(pd.concat([found, pd.concat({"mean": mean})]).round(1).to_string(), end="\n\n")
    return found, mean


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tables", required=True, type=Path)
    parser.add_argument("--telco", required=True, type=Path)
    parser.add_argument("--further", type=Path, help="CSV files with `text` and `label`")
    options = parser.parse_args()
    found, mean = report(five_frames(options.tables))
    if options.further:
        report(further_frames(options.further))
    cost = cost_of_useless_text(options.telco, read(options.tables / "banking77.csv")["text"])
    print(f"What shuffled text costs on Telco:\n{cost.round(2)}\n")

    later = found.query("size > 8")
    margins = {
        "no model, over TF-IDF": (mean[FEWFIT] - mean[TF_IDF], 0),
        "MiniLM, over the better peer": (mean[WITH_MODEL] - mean[[TF_IDF, MINILM]].max(axis=1), 0),
        "no model, on the worst table": (later[FEWFIT] - later[TF_IDF], -MOST_BEHIND),
        "MiniLM, on the worst table": (
            later[WITH_MODEL] - later[[TF_IDF, MINILM]].max(axis=1),
            -MOST_BEHIND,
        ),
        "shuffled text": (-cost, -MOST_COST),
    }
    missed = False
    for name, (values, least) in margins.items():
        worst = values.to_numpy().min()
        missed |= worst < least
        print(f"{name}: at least {worst:+.2f}; target {least:+}", "MISSED" * bool(worst < least))
    sys.exit(int(missed))


if __name__ == "__main__":
    main()
