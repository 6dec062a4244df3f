"""Confidence intervals, paired ratios, percentiles, minimum mutator utilisation and lower-bound overhead."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special  # type: ignore[import]

from ..events import Array

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Estimate:
    """A mean and the half-width of its confidence interval. Either is NaN where the samples cannot tell."""

    samples: tuple[float, ...]
    rounds: tuple[int, ...] = ()  # that the samples come from; by default 1, 2, 3 and so on

    @property
    def by_round(self) -> dict[int, float]:
        return dict(zip(self.rounds or range(1, len(self.samples) + 1), self.samples))

    @cached_property
    def mean(self) -> float:
        return math.fsum(self.samples) / len(self.samples) if self.samples else math.nan

    @property
    def margin(self) -> float:
        return self.margin_at(CONFIDENCE)

    def margin_at(self, confidence: float) -> float:
        """Student's. scipy.stats.t wraps the same function, and takes three times as long to import."""
        count = len(self.samples)
        if count < 2:
            return math.nan
        return float(special.stdtrit(count - 1, (1 + confidence) / 2) * np.std(self.samples, ddof=1) / count ** 0.5)

    def within(self, rounds: Collection[int]) -> "Estimate":
        kept = {number: sample for number, sample in self.by_round.items() if number in rounds}
        return Estimate(tuple(kept.values()), tuple(kept))

    def __truediv__(self, divisor: float) -> "Estimate":
        return Estimate(tuple(x / divisor for x in self.samples), self.rounds) if divisor else Estimate(())


@dataclass(frozen=True)
class Ratio:
    """With its confidence interval. NaN where the samples cannot tell."""

    value: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        return self.low > 1 or self.high < 1


def paired_ratio(top: Estimate, bottom: Estimate, confidence: float = CONFIDENCE) -> Ratio:
    """The geometric mean of the ratios within each round that has both.

    The runs of one round share the machine's mood, which a ratio cancels. Zero has no logarithm, so if a sample is
    zero, the differences within rounds stand in, over the mean of `bottom`.
    """
    tops, bottoms = top.within(bottom.by_round), bottom.within(top.by_round)
    pairs = list(zip(tops.samples, bottoms.samples))
    if pairs and all(x > 0 and y > 0 for x, y in pairs):
        logs = Estimate(tuple(math.log(x / y) for x, y in pairs))
        margin = logs.margin_at(confidence)
        return Ratio(math.exp(logs.mean), math.exp(logs.mean - margin), math.exp(logs.mean + margin))
    if bottoms.mean == 0:
        value = 1.0 if tops.mean == 0 else math.inf
        return Ratio(value, *((value, value) if len(pairs) > 1 else (math.nan, math.nan)))
    shares = Estimate(tuple(1 + (x - y) / bottoms.mean for x, y in pairs))
    margin = shares.margin_at(confidence)
    return Ratio(shares.mean, shares.mean - margin, shares.mean + margin)


def differ(left: Estimate, right: Estimate) -> bool:
    return paired_ratio(left, right).is_clear


def geometric_mean(values: Sequence[float]) -> float:
    """NaN if any value is."""
    return float(math.prod(value ** (1 / len(values)) for value in values))


def percentile(ordered: Array, percent: float) -> float:
    """By nearest rank, so that the answer is a value that occurred."""
    if len(ordered) == 0:
        return math.nan
    return float(ordered[max(0, math.ceil(round(len(ordered) * percent / 100, 6)) - 1)])


def _edges(starts: Array, durations: Array) -> Array:
    """The start and end of each interval, in order, with any part that an earlier one covers taken off."""
    order = np.argsort(starts, kind="stable")
    return np.maximum.accumulate(np.column_stack((starts[order], (starts + durations)[order])).ravel())


def union_length(starts: Array, durations: Array) -> float:
    edges = _edges(starts, durations)
    return float((edges[1::2] - edges[0::2]).sum())


def minimum_mutator_utilisation(starts: Array, durations: Array, length: float, windows: Iterable[float]) -> Array:
    """The least share of any window that lies outside pauses; for a window longer than the run, the run's share.

    Sliding a window right until it starts with a pause, or left while it starts inside one, never takes pause time out
    of it. So only the windows that start with a pause, or end with the run, need checking.
    """
    if len(starts) == 0:
        return np.array([1.0 for _ in windows])
    edges = _edges(starts, durations)
    paused_after = np.cumsum(edges[1::2] - edges[0::2])
    paused_at_edges = np.column_stack((np.append(0, paused_after[:-1]), paused_after)).ravel()
    shares = []
    for window in (min(window, length) for window in windows):
        lefts = np.minimum(edges[0::2], length - window)
        paused = np.interp(lefts + window, edges, paused_at_edges) - np.interp(lefts, edges, paused_at_edges)
        shares.append(max(0.0, 1 - paused.max() / window))
    return np.array(shares)


def distilled_baseline(totals_and_pauses: Iterable[tuple[float, float]]) -> float:
    """The least cost outside pauses. A total over this is a lower bound on overhead (Cai et al., arXiv 2112.07880)."""
    costs = [total - pauses for total, pauses in totals_and_pauses]
    return min((cost for cost in costs if not math.isnan(cost)), default=math.nan)
