"""Who gets which rows: each labeller their own, and a share of the rows goes to two."""

from collections.abc import Callable, Sequence

import numpy as np


def deal(
    choose: Callable[[int], list[int]],
    asked_of: dict[int, set[str]],
    labellers: Sequence[str],
    count: int,
    share: float,
    rng: np.random.Generator,
) -> dict[str, list[int]]:
    """Up to `count` rows for each. `choose` gives new ones, and `asked_of` has the earlier ones."""
    asked_of = {row: set(names) for row, names in asked_of.items()}
    slots, twice = count * len(labellers), sum(len(names) > 1 for names in asked_of.values())
    # The second opinions that bring the share about, once the other slots have new rows.
    wanted = round((share * (len(asked_of) + slots) - twice) / (1 + share))
    most = slots // 2 if labellers[1:] else len(_open_to(labellers[0], asked_of))
    new = choose(slots - min(max(wanted, 0), most, slots))
    hands: dict[str, list[int]] = {name: [] for name in labellers}
    for turn, row in enumerate(rng.permutation(new).tolist()):
        hands[name := labellers[turn % len(labellers)]].append(row)
        asked_of[row] = {name}
    owed = max(
        min(wanted, most) * (len(new) + wanted >= slots), round(share * len(asked_of)) - twice
    )
    # At random, but this round's rows first, so that the agreement is that of today.
    is_new = set(new).__contains__
    rows = sorted(rng.permutation([*asked_of]).tolist(), key=is_new)
    queues = {name: [row for row in rows if name not in asked_of[row]] for name in labellers}
    while owed > 0 and (free := [n for n in labellers if len(hands[n]) < count and queues[n]]):
        name = min(free, key=lambda name: len(hands[name]))
        if len(asked_of[row := queues[name].pop()]) == 1:
            hands[name].append(row)
            asked_of[row].add(name)
            owed -= 1
    return {name: rng.permutation(hand).tolist() for name, hand in hands.items() if hand}


def _open_to(labeller: str, asked_of: dict[int, set[str]]) -> list[int]:
    return [row for row, names in asked_of.items() if len(names) == 1 and labeller not in names]
