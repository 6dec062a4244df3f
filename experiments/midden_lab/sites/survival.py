"""Survival curves from the VM's samples. Times and ages are in bytes of allocation.

Nobody sees an object die. The VM only checks, at random times, which of the sampled objects are still reachable. So
the share that survives to an age is estimated from the objects that had that age at some check, and the curve is then
made to fall by isotonic regression. Statisticians know this as the estimator for current-status data.
"""

from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from ..events import Array

Integers = npt.NDArray[np.int64]

YOUNGEST_BYTES = 64  # The first range of ages runs from 0 to this.
RANGES_PER_DOUBLING = 4


class Samples(NamedTuple):
    """One element for each sampled object. The last two are indices of checks."""
    site: Integers
    birth: Integers
    weight: Integers  # the bytes that it stands for
    first_check: Integers  # the first after its birth
    dead_check: Integers  # the first that found it dead, or the number of checks


def age_edges(total_bytes: int) -> Array:
    """The bounds of the ranges of age, from 0 to past the length of the run."""
    doublings = np.log2(max(total_bytes, YOUNGEST_BYTES) / YOUNGEST_BYTES)
    steps = np.arange(np.floor(doublings * RANGES_PER_DOUBLING) + 2)
    return np.append(0.0, YOUNGEST_BYTES * 2 ** (steps / RANGES_PER_DOUBLING))


def middles(edges: Array) -> Array:
    """The age that stands for each range."""
    return np.array([edges[1] / 2, *np.sqrt(edges[1:-1] * edges[2:])])


def survival(samples: Samples, checks: Integers, edges: Array, site_count: int) -> Array:
    """For each site and range of ages, the share of its bytes that is reachable. NaN for a site that no check saw."""
    order = np.argsort(samples.birth)  # Searching is several times faster in order.
    order = order[samples.first_check[order] < len(checks)]
    checked = Samples(*(column[order] for column in samples))
    return np.clip(_estimate(checked, checks, edges, site_count), *_bounds(checked, checks, edges, site_count))


def _bounds(samples: Samples, checks: Integers, edges: Array, site_count: int) -> tuple[Array, Array]:
    """What is certain: an object lived until the last check that saw it alive, and not until the next. This matters
    for a site with a few objects, where each range of ages may have been seen in a different one."""
    site, birth, weight, first, dead = samples
    times = np.append(checks, np.inf)
    shortest = np.where(dead == len(checks), np.inf, np.where(dead > first, times[dead - 1] - birth, 0))
    ages = middles(edges)

    def share_that_reaches(lifetimes: Array) -> Array:
        table = np.zeros((site_count, len(ages) + 1))
        np.add.at(table, (site, np.searchsorted(ages, lifetimes, side="right")), weight)
        at_least = np.cumsum(table[:, ::-1], axis=1)[:, ::-1]
        return np.asarray(at_least[:, 1:] / np.maximum(at_least[:, :1], 1))

    return share_that_reaches(shortest), share_that_reaches((times[dead] - birth).astype(float))


def _estimate(samples: Samples, checks: Integers, edges: Array, site_count: int) -> Array:
    site, birth, weight, first, dead = samples
    gaps = np.append(np.diff(checks, prepend=0), 0)  # before each check
    shares, evidence = np.zeros((2, site_count, len(edges) - 1))
    high = first
    for index, (youngest, oldest) in enumerate(zip(edges, edges[1:])):
        # The checks from `low` up to `high` saw the object at an age in this range. One that is too young for any has
        # `low` past the last, and keeps the state that it had there.
        low, high = high, np.maximum(np.searchsorted(checks, birth + int(np.ceil(oldest))), first)
        seen = np.flatnonzero((low < high) | (low == len(checks)))
        start, count = low[seen], high[seen] - low[seen]
        alive = np.where(count > 0, np.clip(dead[seen] - start, 0, count) / np.maximum(count, 1), dead[seen] == start)
        # A narrow range seldom holds a check, so an object that was seen in it stands for those that were not.
        stands_for = weight[seen] * np.maximum(1, gaps[start] / (oldest - youngest))
        total, living, squares = (np.bincount(site[seen], values, site_count)
                                  for values in (stands_for, stands_for * alive, stands_for ** 2))
        np.divide(living, total, out=shares[:, index], where=total > 0)
        np.divide(total ** 2, squares, out=evidence[:, index], where=total > 0)  # Kish's effective sample size
    return np.array([falling(*each) for each in zip(shares, evidence)]).reshape(shares.shape)


def falling(values: Array, weights: Array) -> Array:
    """The nearest sequence that never rises, by pooling adjacent violators. Where the weight is 0 nothing was seen,
    and the value before holds (1 at the start), so a lifetime that is in doubt comes out at its longest."""
    known = np.flatnonzero(weights)
    if not len(known):
        return np.full(len(values), np.nan)
    pools: list[tuple[float, float, int]] = []  # mean, weight, first index
    for mean, weight, start in zip(values[known].tolist(), weights[known].tolist(), known.tolist()):
        while pools and pools[-1][0] <= mean:
            earlier_mean, earlier_weight, start = pools.pop()
            mean += (earlier_mean - mean) * earlier_weight / (earlier_weight + weight)
            weight += earlier_weight
        pools.append((mean, weight, start))
    means, _, starts = zip(*pools)
    return np.repeat([1.0, *means], np.diff([0, *starts, len(values)]))


def lifetime(curve: Array, edges: Array, dead_share: float) -> float:
    """The age by which that share of the bytes is dead; infinite if more than the rest lives to the end."""
    if np.isnan(curve[0]):
        return np.nan
    passed, ages = np.flatnonzero(curve <= 1 - dead_share), middles(edges)
    if not len(passed):
        return np.inf
    around = [passed[0], max(passed[0] - 1, 0)]
    return float(np.interp(1 - dead_share, curve[around], ages[around]))


def live_bytes(samples: Samples, checks: Integers, site_count: int) -> tuple[Array, Array]:
    """Each site's reachable bytes on average over the run, and at the last check."""
    site, _, weight, first, dead = samples
    time_before = np.append(0, checks)  # Each check stands for the time since the one before.
    share_of_run = (time_before[dead] - time_before[first]) / checks[-1]
    is_left = (dead == len(checks)) & (first < len(checks))
    mean, last = (np.bincount(site, weight * share, site_count).astype(float) for share in (share_of_run, is_left))
    return mean, last
