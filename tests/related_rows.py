"""Simulated tables whose rows belong together, each with rows of other subjects to test on."""

import numpy as np
import pandas as pd
from scipy.special import expit

KINDS = ("named subjects", "numbered subjects", "near copies", "near texts", "signatures")
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def related(kind, seed, new_subjects=2000):
    """The table to learn from, new subjects' rows, and the subject of each row of the first."""
    random = np.random.default_rng([seed, KINDS.index(kind)])
    each = int(random.choice([2, 3, 5, 8, 15]))
    subjects = int(np.clip(random.choice([80, 150, 300, 600]) // each, 15, None))
    sizes = (
        np.full(subjects, each) if random.random() < 0.5 else 1 + random.poisson(each - 1, subjects)
    )
    who = np.concatenate(
        [np.repeat(np.arange(subjects), sizes), subjects + np.arange(new_subjects)]
    )
    make = _texts if kind in ("near texts", "signatures") else _measurements
    frame, signal = make(kind, who, random)
    # What the class owes to the features, to the subject itself, and to chance.
    own = random.choice([1, 2, 4, 50]) * random.normal(size=who.max() + 1)[who]
    weight = random.choice([0, 0.3, 0.8]) * np.sqrt(3 + own.var())
    chances = expit(weight * (signal - signal.mean()) / signal.std() + own)
    frame["y"] = np.where(random.random(len(who)) < chances, "yes", "no")
    known = random.permutation(np.flatnonzero(who < subjects))
    return frame.iloc[known].reset_index(drop=True), frame[who >= subjects], who[known]


def _measurements(kind, who, random):
    width = int(random.choice([3, 5, 10, 25]))
    spread = random.choice([0.01, 0.05, 0.2] if kind == "near copies" else [0.05, 0.3, 0.7, 1.5, 9])
    x = random.normal(size=(who.max() + 1, width))[who] + random.normal(
        0, spread, (len(who), width)
    )
    frame = pd.DataFrame((50 + 10 * x).round(2)).add_prefix("m")
    frame["ward"] = random.choice(["north", "south", "east"], who.max() + 1)[who]
    if kind == "named subjects":
        frame["who"] = np.array(words(who.max() + 1, random))[who]
    elif kind == "numbered subjects":
        numbers = np.arange(who.max() + 1) if random.random() < 0.6 else random.permutation(10**5)
        frame["who"] = 1000 + numbers[who]
    return frame, x[:, :3].sum(axis=1)


def _texts(kind, who, random):
    stock = np.array(words(int(random.choice([300, 3000])), random))
    usage = 1 / (10 + np.arange(len(stock)))
    worth = random.normal(size=len(stock)) * (np.arange(len(stock)) < 60)

    def some(least, most):
        return random.choice(len(stock), random.integers(least, most + 1), p=usage / usage.sum())

    if kind == "signatures":
        length = int(random.choice([6, 8, 15, 30]))
        blocks = [some(length, length) for _ in range(who.max() + 1)]
        texts = [np.concatenate([some(8, 30), blocks[subject]]) for subject in who]
    else:
        changed, originals = (
            random.choice([0.03, 0.1, 0.2]),
            [some(12, 40) for _ in range(who.max() + 1)],
        )
        texts = [originals[subject].copy() for subject in who]
        for text in texts:
            other = random.random(len(text)) < changed
            text[other] = some(len(text), len(text))[other]
    frame = pd.DataFrame({"text": [" ".join(stock[text]) for text in texts]})
    return frame, np.array([worth[text].sum() for text in texts])


def words(count, random):
    """Different made-up words."""
    numbers = random.choice(len(SYLLABLES) ** 3, count, replace=False)
    parts = np.unravel_index(numbers, [len(SYLLABLES)] * 3)
    return ["".join(SYLLABLES[part] for part in word) for word in zip(*parts, strict=True)]
