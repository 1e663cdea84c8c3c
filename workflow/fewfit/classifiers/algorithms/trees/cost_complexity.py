"""Cost-complexity pruning (Breiman et al. 1984, chapter 3) of a two-way tree.

A leaf has a price, in errors a training row. A node's own price is the one from which it does as
well as a leaf as with the best pruning of its subtree. The nodes of a tree are those from its root
to the end of the array.
"""

import math

import numpy as np

from fewfit.arrays import Floats, Ints
from fewfit.classifiers.algorithms.trees.gini import UNLISTED_BRANCH
from fewfit.classifiers.algorithms.trees.growth import errors_as_leaf
from fewfit.classifiers.algorithms.trees.nodes import Records, Trees, branch_of
from fewfit.classifiers.algorithms.trees.tally import lowest_bit
from fewfit.jit.decorators import hot

# A node with the nodes below it that are pruned at the same price, as an entry of a skew heap.
LINK = np.dtype(
    [
        ("price", np.float64),
        ("saving", np.int64),  # of training errors
        ("n_tests", np.int64),
        ("left", np.int64),
        ("right", np.int64),
        ("level", np.int64),  # the first of the prices on trial at which the node is kept
        ("share", np.float64),  # of the held-out row that is on its way down
    ]
)
ROUNDING = 1e-10
_EMPTY = -1


@hot
def set_prices(links: Records, trees: Trees, root: int) -> int:
    """Find each node's own price, and return the heap of the tree's weakest links.

    From the leaves up, a node takes in the links below it that would outlast it. That gives the
    prices of pruning one weakest link after another, without a pass over the tree for each.
    """
    for at in range(len(trees.nodes) - 1, root - 1, -1):
        node, link = trees.nodes[at], links[at]
        link.price, link.left, link.right = 0.0, _EMPTY, _EMPTY
        if not node.n_children:
            continue
        link.saving, link.n_tests, heap = errors_as_leaf(trees.counts, at), 1, _EMPTY
        for child in range(node.first_child, node.first_child + 2):
            link.saving -= errors_as_leaf(trees.counts, child)
            heap = _merge(links, heap, child if trees.nodes[child].n_children else _EMPTY)
        while True:
            link.price = link.saving / link.n_tests / trees.nodes[root].weight
            if heap == _EMPTY or links[heap].price <= link.price:
                break
            link.saving += links[heap].saving
            link.n_tests += links[heap].n_tests
            heap = _merge(links, links[heap].left, links[heap].right)
        link.left = heap
    return root if trees.nodes[root].n_children else _EMPTY


@hot
def _merge(links: Records, first: int, second: int) -> int:
    """Join two heaps that have their highest price on top."""
    top = tail = _EMPTY
    while first != _EMPTY or second != _EMPTY:
        if first == _EMPTY or (second != _EMPTY and links[second].price > links[first].price):
            first, second = second, first
        if tail == _EMPTY:
            top = first
        else:
            links[tail].left = first
        if second == _EMPTY:
            break
        tail, first = first, links[first].right
        links[tail].right = links[tail].left
    return top


@hot
def list_prices(prices: Floats, links: Records, heap: int) -> int:
    """List a price for each pruning, from the bare root to the full tree, and return how many.

    Each is the geometric mean of the range over which that pruning is best.
    """
    count, upper = 0, 1.0
    while heap != _EMPTY and links[heap].price > ROUNDING:
        lower = links[heap].price
        if lower < upper - ROUNDING:
            prices[count] = math.sqrt(lower * upper)
            count, upper = count + 1, lower
        heap = _merge(links, links[heap].left, links[heap].right)
    prices[count] = ROUNDING
    return count + 1


@hot
def set_levels(links: Records, nodes: Records, root: int, prices: Floats) -> None:
    """A node that is kept at none of these falling prices gets their number as its level."""
    links[root].level = 0
    for at in range(root, len(nodes)):
        low, high = links[at].level, len(prices)
        while low < high:
            half = (low + high) >> 1
            if links[at].price > prices[half]:
                high = half
            else:
                low = half + 1
        links[at].level = low
        for child in range(nodes[at].first_child, nodes[at].first_child + nodes[at].n_children):
            links[child].level = low


@hot
def trace_row(
    changes: Floats,
    marks: Ints,
    links: Records,
    trees: Trees,
    root: int,
    row: Floats,
    waiting: Ints,
) -> None:
    """Add to `changes[level]` how the row's class probabilities change from the level before.

    `marks` has a bit for each level, which says that it has been added to.
    """
    n_levels, n_classes = len(changes), trees.counts.shape[1]
    links[root].share, waiting[0], waiting[1], n_waiting = 1.0, root, 0, 2
    while n_waiting:
        n_waiting -= 2
        at, reached = waiting[n_waiting], waiting[n_waiting + 1]
        node, link = trees.nodes[at], links[at]
        branch = -1
        if link.level < n_levels and row[node.column] == row[node.column]:
            branch = branch_of(node, trees.routes, row[node.column], UNLISTED_BRANCH)
        if link.level > reached or link.level == n_levels:  # it is a leaf at some levels
            for label in range(n_classes):
                part = link.share * (trees.counts[at, label] / node.weight)
                changes[reached, label] += part
                if link.level < n_levels:
                    changes[link.level, label] -= part
            marks[reached >> 6] |= 1 << (reached & 63)
        for side in range(2 if link.level < n_levels else 0):
            child = node.first_child + side
            if branch == side or branch < 0:
                part = trees.nodes[child].weight / node.weight if branch < 0 else 1.0
                links[child].share = link.share * part
                waiting[n_waiting], waiting[n_waiting + 1] = child, link.level
                n_waiting += 2


@hot
def count_mistakes(steps: Ints, changes: Floats, marks: Ints, label: int, mixture: Floats) -> None:
    """Step up at the levels where a traced row turns wrong, and down where it turns right."""
    n_classes = len(mixture)
    for other in range(n_classes):
        mixture[other] = 0.0
    was_wrong = 0
    word = 0
    while word < len(marks):
        if not marks[word]:
            word += 1
            continue
        level, likeliest = word << 6 | lowest_bit(marks[word]), 0
        marks[word] &= marks[word] - 1
        for other in range(n_classes):
            mixture[other] += changes[level, other]
            changes[level, other] = 0.0
            if mixture[other] > mixture[likeliest] + ROUNDING:
                likeliest = other
        wrong = int(likeliest != label)
        steps[level] += wrong - was_wrong
        was_wrong = wrong
