"""The Hoeffding tree of Domingos and Hulten (2000), "Mining high-speed data streams".

A leaf is split once its rows show, but for a chance of `delta`, which column is the best to test.
"""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

import numpy as np
from annotated_types import Ge, Gt, Lt

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.incremental.hoeffding_leaves import (
    AdaptiveLeaf,
    BayesLeaf,
    MajorityLeaf,
    ModelLeaf,
)
from fewfit.classifiers.incremental.hoeffding_splits import Candidate, sure_split
from fewfit.classifiers.incremental.shapes import plainly
from fewfit.classifiers.incremental.windowed import Example
from fewfit.classifiers.learner import Incremental, Prediction, Start
from fewfit.schema import Schema

COMPLEXITY_UNIT = "nodes"
_LEAVES = {"majority": MajorityLeaf, "bayes": BayesLeaf, "adaptive": AdaptiveLeaf}


@dataclass(frozen=True)
class Options:
    leaves: Literal["majority", "bayes", "adaptive"] = "adaptive"
    grace: Annotated[int, Ge(1)] = 200  # rows that a leaf learns between two tries at a split
    delta: Annotated[float, Gt(0), Lt(1)] = 1e-7
    tie: Annotated[float, Ge(0)] = 0.05  # gains that cannot differ by more are as good as equal
    max_leaves: Annotated[int, Ge(1)] = 1000


class Test(NamedTuple):
    column: int
    cut: float | None
    children: dict[int, int]  # the node of each side, or of each value that the leaf had seen
    commonest: int  # the branch that takes a gap, and any other value

    def branch(self, row: Floats) -> int:
        cell = row.item(self.column) if self.column < len(row) else math.nan
        if math.isnan(cell):
            return self.commonest
        branch = int(cell if self.cut is None else cell > self.cut)
        return branch if branch in self.children else self.commonest


class Model(Incremental):
    def __init__(
        self, schema: Schema, seed: int, options: Options, in_leaves: Start | None = None
    ) -> None:
        self._schema, self._seed, self._options, self._in_leaves = schema, seed, options, in_leaves
        # A list, since pickle cannot follow a deep chain of objects.
        self.nodes: list[Test | MajorityLeaf] = [self._new_leaf(np.zeros(schema.n_classes), [])]
        self._n_leaves = 1

    def learn(self, x: Floats, y: Ints) -> None:
        options = self._options
        for row, label in zip(x, y.tolist(), strict=True):
            place, leaf = self._leaf_of(row)
            leaf.learn(row, label)
            if leaf.since_tried >= options.grace and self._n_leaves < options.max_leaves:
                leaf.since_tried, room = 0, options.max_leaves - self._n_leaves + 1
                if found := sure_split(leaf.tally, options.delta, options.tie, room):
                    self.nodes[place] = self._split(leaf, found)

    def predict(self, x: Floats) -> Prediction:
        return plainly(np.array([self._leaf_of(row)[1].predict(row) for row in x]))

    def widen(self, schema: Schema) -> None:
        self._schema = schema  # a leaf catches up when a row next reaches it

    def complexity(self) -> float:
        return len(self.nodes)

    def _leaf_of(self, row: Floats) -> tuple[int, MajorityLeaf]:
        place = 0
        while isinstance(node := self.nodes[place], Test):
            place = node.children[node.branch(row)]
        if node.schema is not self._schema:
            node.widen(self._schema)
        return place, node

    def _split(self, leaf: MajorityLeaf, found: Candidate) -> Test:
        rows = found.branches.sum(axis=1)
        branches = np.flatnonzero(rows).tolist()
        children = {branch: len(self.nodes) + turn for turn, branch in enumerate(branches)}
        test = Test(found.column, found.cut, children, int(rows.argmax()))
        examples = defaultdict(list)
        for example in leaf.examples:
            examples[test.branch(example[0])].append(example)
        self.nodes += [self._new_leaf(found.branches[each], examples[each]) for each in branches]
        self._n_leaves += len(branches) - 1
        return test

    def _new_leaf(self, inherited: Floats, examples: list[Example]) -> MajorityLeaf:
        if self._in_leaves is None:
            return _LEAVES[self._options.leaves](self._schema, inherited)
        model = self._in_leaves(self._schema, self._seed)
        return ModelLeaf(self._schema, inherited, model, examples)
