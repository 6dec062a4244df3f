import math
import random

import numpy as np
import pytest

from midden_lab.analysis.statistics import (Estimate, differ, distilled_baseline, geometric_mean,
                                            minimum_mutator_utilisation, paired_ratio, percentile, union_length)
from midden_lab.figures.figure import extremes
from midden_lab.running.minimum_heap import candidate_sizes, smallest_that_fits


@pytest.mark.parametrize("degrees, tabulated", [(1, 12.706), (2, 4.303), (3, 3.182), (4, 2.776), (9, 2.262),
                                                (30, 2.042), (1000, 1.962)])
def test_critical_values_match_the_table(degrees, tabulated):
    estimate = Estimate(tuple(range(degrees + 1)))
    assert estimate.margin / np.std(estimate.samples, ddof=1) * math.sqrt(degrees + 1) == pytest.approx(
        tabulated, abs=5e-4)


def test_interval_of_a_worked_example():
    estimate = Estimate((10, 12, 11, 13, 9))
    assert (estimate.mean, estimate.margin) == pytest.approx((11, 2.776 * math.sqrt(2.5 / 5)), abs=1e-3)


def test_intervals_hold_the_true_mean_95_times_in_100():
    generator = random.Random(1)
    estimates = [Estimate(tuple(generator.gauss(50, 7) for _ in range(4))) for _ in range(4000)]
    assert sum(abs(each.mean - 50) <= each.margin for each in estimates) / 4000 == pytest.approx(0.95, abs=0.012)


def test_one_sample_has_no_interval_and_differs_from_nothing():
    assert math.isnan(Estimate((5,)).margin)
    assert not differ(Estimate((5,)), Estimate((500,)))


def test_pairs_cancel_the_mood_of_a_round():
    base, slower = Estimate((100, 180, 130, 90)), Estimate((105, 191, 135, 95))
    assert slower.mean - base.mean < base.margin / 5
    ratio = paired_ratio(slower, base)
    assert (ratio.value, ratio.low, ratio.high) == pytest.approx((1.0512, 1.0359, 1.0669), abs=2e-4)


def test_only_rounds_that_both_have_are_paired():
    ratio = paired_ratio(Estimate((20, 999, 60), (1, 2, 4)), Estimate((10, 1, 30), (1, 3, 4)))
    assert (ratio.low, ratio.high) == pytest.approx((2, 2))


def test_a_ratio_holds_the_true_one_95_times_in_100():
    generator = random.Random(2)
    held = 0
    for _ in range(2000):
        moods = [generator.uniform(1, 3) for _ in range(5)]
        ratio = paired_ratio(*(Estimate(tuple(cost * mood * generator.lognormvariate(0, 0.05) for mood in moods))
                               for cost in (1.2, 1)))
        held += ratio.low < 1.2 < ratio.high
    assert held / 2000 == pytest.approx(0.95, abs=0.015)


def test_a_collector_without_pauses_can_be_compared():
    none, some = Estimate((0, 0, 0)), Estimate((10, 11, 12))
    assert differ(none, some) and differ(some, none) and not differ(none, none)


def test_overlapping_stalls_count_once():
    assert union_length(np.array([10.0, 0, 2, 12]), np.array([5.0, 4, 1, 8])) == 14


def test_geometric_mean_is_blank_if_a_value_is():
    assert geometric_mean([2, 8, 4]) == pytest.approx(4)
    assert math.isnan(geometric_mean([2, math.nan]))


def test_percentiles_are_by_nearest_rank():
    assert [percentile(np.arange(1.0, 1001), at) for at in (0, 50, 90, 99.9, 100)] == [1, 500, 900, 999, 1000]
    assert [percentile(np.array([15.0, 20, 35, 40, 50]), at) for at in (5, 30, 40, 50)] == [15, 20, 20, 35]


def test_lower_bound_overhead_of_the_published_example():
    totals = [108.33, 108.12, 218.72]
    baseline = distilled_baseline(zip(totals, [4.46, 2.75, 0.03]))
    assert baseline == pytest.approx(103.87)
    assert [round(total / baseline, 3) for total in totals] == [1.043, 1.041, 2.106]


@pytest.mark.parametrize("seed", range(40))
def test_utilisation_matches_trying_every_window(seed):
    generator = random.Random(seed)
    length, density = generator.randint(5, 60), generator.random()
    paused = [generator.random() < density for _ in range(length)]
    starts = np.array([tick for tick in range(length) if paused[tick]], dtype=float)
    windows = range(1, length + 5)
    expected = [1 - max(sum(paused[left:left + width]) for left in range(length - width + 1)) / width
                for width in (min(window, length) for window in windows)]
    assert minimum_mutator_utilisation(starts, np.ones(len(starts)), length, windows) == pytest.approx(expected)


def test_thinning_keeps_the_longest_and_the_shortest():
    values = np.random.default_rng(1).random(50_000)
    kept = extremes(np.arange(50_000.0), values, 100)
    assert len(kept) <= 200 and values.argmax() in kept and values.argmin() in kept


def test_bisection_finds_every_threshold():
    sizes = candidate_sizes()[:200]
    assert [smallest_that_fits(sizes, lambda size: size >= least) for least in sizes] == sizes


def test_bisection_is_not_fooled_by_a_lucky_size():
    assert smallest_that_fits(range(100), lambda size: size == 49 or size >= 53) == 53
