"""Extending one learning curve past its largest measured size, as docs/method/forecast.md explains.

The model works on a score's *gap*: the root of its distance from perfect, scaled so that chance
is 1. Sampling noise is about even on that scale, and it serves every metric. The root of the gap
falls by a step with each doubling of the rows, and the steps shrink.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from fewfit.arrays import Floats, Ints

# Written by tests/benchmarks/forecast_prior.py.
PRIOR_FILE = Path(__file__).with_name("forecast_prior.json")

WINDOW = 3.25  # the doublings, back from the largest size, that show the slope
HALF_LIFE = 2.0  # doublings back at which a size counts half in it
HALF_TRUST = 40  # rows of the rarest class at which the slope is half believed
FADING = 0.85  # each doubling's step as a share of the one before
ODDS_OF_NOTHING = 0.1  # that a table has nothing to learn, before its curve is seen
NEAR_PERFECT = 0.02  # a gap added in quadrature, since the root is too steep at zero


class Prior(NamedTuple):
    """What the curves of one metric and kind of classifier are like on real data."""

    typical_gap: float
    gap_spread: float  # the standard deviation of the true gap between data sets
    slope_share: float  # the first step is this share of the believed slope
    base_step: float  # plus this share of the gap's root, whatever the curve shows
    slow_share: float  # the step's 5% quantile is this multiple of it, less a margin
    slow_margin: float
    fast_share: float  # and its 95% quantile is this multiple, plus a margin
    fast_margin: float
    noise_below: float  # the true gap's 5% and 95% quantiles, in standard errors from the estimate
    noise_above: float


class Evidence(NamedTuple):
    """What a measured curve shows. Arrays of one shape stand for many curves at once."""

    gap: Floats  # at the largest size
    noise: Floats  # its standard error
    noise_up: Floats  # the same towards worse scores, which is far more near the perfect score
    slope: Floats  # the fall of the gap's root for a doubling
    rarest: Floats  # the rows of the rarest class


class Range(NamedTuple):
    """An estimate with the two ends of its 90% interval."""

    expected: Floats
    hopeful: Floats
    cautious: Floats


def kind_of(spec: dict[str, Any]) -> str:
    """The curves of linear and of generative classifiers level off earlier than the others'."""
    return "rigid" if spec["linear"] or spec["family"] == "generative" else "flexible"


@cache
def prior_of(metric: str, kind: str) -> Prior:
    same_gaps = "accuracy" if metric == "error" else metric
    return Prior(**json.loads(PRIOR_FILE.read_bytes())[kind][same_gaps])


def recent_slope(sizes: Ints, gaps: Floats) -> float:
    axis = np.log2(sizes / sizes[-1])
    weights = np.where(axis >= min(-WINDOW, axis[-2:][0]), 2 ** (axis / HALF_LIFE), 0)
    centred = axis - np.average(axis, weights=weights)
    # The constant draws the slope to zero where the sizes are too close together to show one.
    slope = -(weights * centred) @ _root(gaps) / (weights @ centred**2 + 0.05)
    return float(max(slope, 0))


def learnable(seen: Evidence, prior: Prior) -> Floats:
    """The probability that the curve is not chance plus noise."""
    spread = np.hypot(seen.noise, prior.gap_spread)
    from_chance, from_typical = (seen.gap - 1) / seen.noise, (seen.gap - prior.typical_gap) / spread
    log_odds = (from_chance**2 - from_typical**2) / 2 + np.log(seen.noise / spread)
    return expit(log_odds - np.log(ODDS_OF_NOTHING))


def level(seen: Evidence, prior: Prior) -> Range:
    """The true gap at the largest size: the noisier the measured one, the nearer the typical."""
    pull = learnable(seen, prior) * seen.noise**2 / (seen.noise**2 + prior.gap_spread**2)
    # Far worse than chance is a classifier's fault and not bad luck, so that part is not pulled.
    gap = seen.gap + pull * (prior.typical_gap - np.minimum(seen.gap, 1))
    below, above = prior.noise_below * seen.noise, prior.noise_above * seen.noise_up
    return Range(gap, gap - below * np.sqrt(1 - pull), gap + above * np.sqrt(1 - pull))


def first_step(seen: Evidence, prior: Prior) -> Range:
    """The fall of the gap's root for the next doubling. A flat curve may well rise again."""
    root = _root(level(seen, prior).expected)
    # With few rows of a class, much of a slope is the draws' growing chance to hold that class.
    trust = seen.rarest / (seen.rarest + HALF_TRUST)
    # What is typical of other tables counts for less as this one grows. It is 1 at half trust.
    doubt = np.sqrt(2 * (1 - trust))
    step = trust * prior.slope_share * seen.slope + doubt * prior.base_step * root
    expected = step * learnable(seen, prior)
    return Range(
        expected,
        step + doubt * (step * (prior.fast_share - 1) + root * prior.fast_margin),
        expected * prior.slow_share - root * prior.slow_margin,
    )


def extend(seen: Evidence, doublings: Floats, prior: Prior) -> Range:
    """The gap after some doublings of the largest measured size."""
    start, steps = level(seen, prior), _steps(doublings)
    expected, fast, slow = (
        _after(start.expected, each * steps) for each in first_step(seen, prior)
    )
    # The errors of the level and of the step are taken as independent.
    hopeful = expected - np.hypot(start.expected - start.hopeful, expected - fast)
    cautious = expected + np.hypot(start.cautious - start.expected, slow - expected)
    return Range(expected, np.maximum(hopeful, 0), cautious)


def gain(seen: Evidence, before: Floats, after: Floats, prior: Prior) -> Range:
    """The fall of the squared gap between two numbers of doublings. Most level error cancels."""
    start, steps = extend(seen, before, prior).expected, _steps(after) - _steps(before)
    # A curve that looks perfect by luck still has something to gain, or to lose.
    unsure = np.hypot(start, seen.noise_up)
    high, low = (
        unsure**2 - _after(unsure, step * steps) ** 2 for step in first_step(seen, prior)[1:]
    )
    expected = start**2 - extend(seen, after, prior).expected ** 2
    return Range(expected, np.maximum(high, expected), np.minimum(low, expected))


def _steps(doublings: Floats) -> Floats:
    """How many first steps these doublings are worth."""
    return (1 - FADING**doublings) / (1 - FADING)


def _root(gaps: Floats) -> Floats:
    return np.sqrt(np.hypot(gaps, NEAR_PERFECT))


def _after(gaps: Floats, fall: Floats) -> Floats:
    return gaps * np.maximum(1 - fall / _root(gaps), 0) ** 2
