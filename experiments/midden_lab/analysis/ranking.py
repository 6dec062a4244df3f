"""The order of the collectors, and how many rounds it takes to be sure of it."""

import itertools
import math
from dataclasses import dataclass
from functools import cmp_to_key

from ..running.store import Configuration
from ..study.model import RANKINGS, Collector
from .results import Programs, Results
from .statistics import Estimate, differ, paired_ratio
from .validity import sound_programs

FULL_ROUNDS = 3  # These have every heap size, and are run whatever the budget.
LEAST_ROUNDS_TO_SETTLE, MOST_ROUNDS = 5, 100
SETTLING_CONFIDENCE = 0.99  # Stricter than the report's, because looking after every round gives chance many tries.
NEGLIGIBLE = 1.02
CONTENDERS = 2  # the fastest configurations, which the recommendation is about


@dataclass(frozen=True)
class Standing:
    collector: Collector
    heap: str
    estimate: Estimate


@dataclass(frozen=True)
class Place:
    collector: Collector
    rank: int | None  # within its VM; shared by those that the noise cannot tell from the first of their group
    is_shared: bool


def standings(results: Results, programs: Programs, vm: str, metric: str,
              heaps: tuple[str, ...] | None = None) -> list[Standing]:
    """Those that completed, least first by their ratios within rounds. By default at the focus heap."""
    every = (Standing(collector, heap, results.across(programs, collector, heap, metric))
             for collector in results.study.collectors if collector.vm == vm for heap in heaps or (results.focus,))

    def compare(left: Standing, right: Standing) -> int:
        ratio = paired_ratio(left.estimate, right.estimate).value
        return (ratio > 1) - (ratio < 1)

    return sorted((each for each in every if not math.isnan(each.estimate.mean)), key=cmp_to_key(compare))


def by_longest_stop(results: Results, programs: Programs, vm: str) -> list[Standing]:
    """At every heap size. A heap that the run never filled has no pauses, but would have if the program went on."""
    every = standings(results, programs, vm, "stopped_max_ns", results.study.heaps)
    return [each for each in every if each.estimate.mean > 0]


def best_of_each(order: list[Standing]) -> list[Standing]:
    """Each collector once, at the heap size where it did best."""
    best = {each.collector: each for each in reversed(order)}
    return [each for each in order if best[each.collector] is each]


def ranking(results: Results, programs: Programs) -> list[Place]:
    """By the study's measure at the focus heap, in geometric mean over the programs; one VM after another."""
    places = []
    for vm in results.study.vms:
        order = standings(results, programs, vm, RANKINGS[results.study.rank_by])
        ranks: list[int] = []
        for position, standing in enumerate(order):
            is_tied = position > 0 and not differ(standing.estimate, order[ranks[-1] - 1].estimate)
            ranks.append(ranks[-1] if is_tied else position + 1)
        places += [Place(each.collector, rank, ranks.count(rank) > 1) for each, rank in zip(order, ranks)]
        places += [Place(collector, None, False) for collector in results.study.collectors
                   if collector.vm == vm and all(collector != each.collector for each in order)]
    return places


def open_pairs(results: Results, programs: Programs) -> list[tuple[Collector, Collector]]:
    """Neighbours in the ranking that are neither clearly apart nor clearly as good as equal."""
    pairs = []
    for vm in results.study.vms:
        for ahead, behind in itertools.pairwise(standings(results, programs, vm, RANKINGS[results.study.rank_by])):
            ratio = paired_ratio(behind.estimate, ahead.estimate, SETTLING_CONFIDENCE)
            if not (ratio.is_clear or (1 / NEGLIGIBLE < ratio.low and ratio.high < NEGLIGIBLE)):
                pairs.append((ahead.collector, behind.collector))
    return pairs


def next_round(results: Results) -> list[Configuration]:
    """Empty when there have been enough. It depends only on what is stored, so a study that resumes stops alike."""
    study, done, programs = results.study, len(results.store.rounds()), sound_programs(results)
    if study.runs or not programs or done >= MOST_ROUNDS:
        return []
    alive = {key: cell for key, cell in results.cells.items() if cell.ok and cell.program in programs}
    if done < FULL_ROUNDS:
        return list(alive)
    if done >= LEAST_ROUNDS_TO_SETTLE and not open_pairs(results, programs):
        return []
    fastest = best_of_each(standings(results, programs, study.vms[0], study.cost_metric, study.heaps))[:CONTENDERS]
    smoothest = by_longest_stop(results, programs, study.vms[0])[:1]
    advised = {(each.collector, each.heap) for each in (*fastest, *smoothest)}
    chosen = {key: cell for key, cell in alive.items() if cell.heap == results.focus or key[1:] in advised}
    spent_ns = sum(run.outcome.wall_ns for cell in results.cells.values() for run in cell.runs)
    round_ns = sum(cell.runs[-1].outcome.wall_ns for cell in chosen.values())
    return list(chosen) if spent_ns + round_ns <= study.budget * 1e9 else []
