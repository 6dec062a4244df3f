"""Sentences on what the data shows. Each compares something, and a difference within the noise is called that."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator

from ..events import BYTE_CLASSES
from ..study.model import RANKINGS, Collector, Program, heap_value
from ..units import list_text, size_text, time_text
from . import reasons
from .ranking import Standing, standings
from .results import FRAGMENT_BYTES, Cell, Programs, Results
from .statistics import differ, geometric_mean, paired_ratio
from .wording import Finding, margin, more

CONTESTS = {"wall_ns": "Total time", "stopped_ns": "Time in pauses and stalls",
            "stopped_max_ns": "Longest pause or stall", "collector_cpu_ns": "Collector's CPU time",
            "latency_p99_ns": "Request latency at p99"}
NOTABLE_SHARE = 0.02
LARGE_DIFFERENCE = 1.15


def findings(results: Results, programs: Programs) -> list[Finding]:
    """Over one program or several. Timings are those at the focus heap."""
    if not programs:
        return []
    found = list(_minimum_heaps(results, programs))
    if results.study.heaps:
        main_vm, *other_vms = results.study.vms
        timings = [Finding(topic, text) for metric, topic in CONTESTS.items()
                   if (text := _contest(standings(results, programs, main_vm, metric)))]
        if timings and any(len(cell.runs) == 1 and cell.ok for each in programs for cell in results.at_focus(each)):
            timings.append(Finding("Noise", "one run cannot tell any of these differences from noise."))
        found = [*timings, *found, *_heap_size(results, programs, main_vm), *_space(results, programs),
                 *_other_vms(results, programs, main_vm, other_vms)]
    return found


def explanations(results: Results, programs: Programs) -> list[Finding]:
    """A reason for each large difference in the ranking of `programs`, and for each failure of the study."""
    return [*(each for vm in results.study.vms if programs for each in _large_differences(results, programs, vm)),
            *_failures(results)]


def _contest(order: list[Standing]) -> str:
    if without := [each.collector.label for each in order if each.estimate.mean == 0]:
        rest = _contest(order[len(without):])
        return rest and f"none under {list_text(without)}. Of the others, {rest}"
    if len(order) < 2:
        return ""
    best, *others = order
    winner, least = best.collector.label, time_text(best.estimate.mean)
    loser, most = others[-1].collector.label, time_text(others[-1].estimate.mean)
    if len(best.estimate.samples) < 2:
        return f"from {least} under {winner} to {most} under {loser}."
    tied = [each.collector.label for each in others if not differ(each.estimate, best.estimate)]
    if len(tied) == len(others):
        low, *_, high = sorted(order, key=lambda each: each.estimate.mean)
        return (f"none is clearly ahead. The range from {time_text(low.estimate.mean)} under {low.collector.label} to "
                f"{time_text(high.estimate.mean)} under {high.collector.label} is within the noise.")
    text = f"{winner} has the least, {least}"
    if tied:
        text += f", though {list_text(tied)} {'is' if len(tied) == 1 else 'are'} within the noise of it"
    elif len(others) > 1:
        text += f"; next is {others[0].collector.label}, with {margin(paired_ratio(others[0].estimate, best.estimate))}"
    if loser in tied:
        return f"{text}."
    return f"{text}. {loser} has the most, {most}: {margin(paired_ratio(others[-1].estimate, best.estimate))}."


def _large_differences(results: Results, programs: Programs, vm: str) -> Iterator[Finding]:
    """Each is explained on the program where it is largest."""
    metric = "stopped_ns" if results.study.rank_by in ("pauses", "longest-pause", "latency") else "wall_ns"
    order = standings(results, programs, vm, RANKINGS[results.study.rank_by])
    for standing in order[1:]:
        overall = paired_ratio(standing.estimate, order[0].estimate)
        pairs = [(results.cells[program, standing.collector, results.focus],
                  results.cells[program, order[0].collector, results.focus]) for program in programs]
        slow, fast = max(pairs, key=lambda pair: pair[0].ratio(pair[1], metric).value)
        ratio = slow.ratio(fast, metric)
        if not (overall.is_clear and overall.value >= LARGE_DIFFERENCE and ratio.value > 1
                and slow.estimate(metric).mean > fast.estimate(metric).mean):
            continue
        where = f"on {slow.program.name} " if len(programs) > 1 else ""
        verb, explain = (("takes", reasons.why_it_is_slower) if metric == "wall_ns"
                         else ("stands still for", reasons.why_it_stops_for_longer))
        yield Finding(standing.collector.label, f"{where}it {verb} {time_text(slow.estimate(metric).mean)}, against "
                      f"{time_text(fast.estimate(metric).mean)} under {fast.collector.label}. {explain(slow, fast)}.")


def _failures(results: Results) -> Iterator[Finding]:
    """The reason is that of the largest heap that failed."""
    groups: dict[tuple[Collector, Program, str], list[Cell]] = defaultdict(list)
    for cell in results.cells.values():
        if cell.has_failed:
            groups[cell.collector, cell.program, cell.status].append(cell)
    for (collector, program, status), cells in groups.items():
        sizes = list_text(results.heap_text(cell.heap) for cell in cells)
        where = f" on {program.name}" if len(results.study.programs) > 1 else ""
        largest = max(cells, key=lambda cell: heap_value(cell.heap))
        yield Finding(collector.label, f"{status}{where} at {sizes}: {reasons.why_it_failed(largest)}.")


def _minimum_heaps(results: Results, programs: Programs) -> Iterator[Finding]:
    sizes = {collector.label: geometric_mean([results.minimum_heap_bytes(program, collector) for program in programs])
             for collector in results.study.collectors}
    found = sorted((size, label) for label, size in sizes.items() if not math.isnan(size))
    if len(found) > 1 and found[0][0] == found[-1][0]:
        yield Finding("Minimum heap", f"all need the same, {size_text(found[0][0])}.")
    elif len(found) > 1:
        (least, best), (most, worst) = found[0], found[-1]
        yield Finding("Minimum heap", f"{best} needs the least, {size_text(least)}. "
                                      f"{worst} needs the most, {size_text(most)}: {more(most / least)}.")


def _heap_size(results: Results, programs: Programs, vm: str) -> Iterator[Finding]:
    """For the collector whose time in pauses falls most as the heap grows."""
    changes = []
    for collector in (collector for collector in results.study.collectors if collector.vm == vm):
        points = [(heap, time) for heap in results.study.heaps
                  if (time := results.across(programs, collector, heap, "stopped_ns")).mean > 0]
        if len(points) > 1 and differ(points[0][1], points[-1][1]) and points[0][1].mean > points[-1][1].mean:
            changes.append((points[0][1].mean / points[-1][1].mean, collector.label, points[0], points[-1]))
    if len(changes) > 1:
        _, label, (small, slow), (large, fast) = max(changes, key=lambda change: change[0])
        yield Finding("Heap size", f"room helps {label} most: its pauses and stalls fall from "
                                   f"{time_text(slow.mean)} at {results.heap_text(small)} to "
                                   f"{time_text(fast.mean)} at {results.heap_text(large)}.")


def _space(results: Results, programs: Programs) -> Iterator[Finding]:
    cells = [cell for program in programs for cell in results.at_focus(program)]

    def share_of(byte_class: str) -> Callable[[Cell], float]:
        return lambda cell: float(cell.mean_bytes(True)[BYTE_CLASSES.index(byte_class)] / cell.mean_bytes(True).sum())

    measures: dict[str, tuple[Callable[[Cell], float], str]] = {
        "Dead bytes": (share_of("dead"), "{who} leaves the most: {share} of its heap after a collection{classes}."),
        "Copy reserve": (share_of("reserve"), "{who} holds back the most: {share} of its heap."),
        "Padding": (share_of("padding"), "{who} loses the most: {share} of its heap after a collection."),
        "Fragmentation": (Cell.mean_fragmentation, "{who} has the most: after a collection, {share} of its free bytes "
                                                   f"lie in holes under {FRAGMENT_BYTES >> 10} KiB.")}
    for topic, (measure, sentence) in measures.items():
        measured = {cell.collector for cell in cells if not math.isnan(measure(cell))}
        if len(measured) > 1 and (notable := [cell for cell in cells if measure(cell) >= NOTABLE_SHARE]):
            cell = max(notable, key=measure)
            share = f"{measure(cell):.0%}"
            equals = {each.collector.label: None for each in notable
                      if each.collector != cell.collector and f"{measure(each):.0%}" == share}
            who = cell.collector.label + (f" on {cell.program.name}" if len(programs) > 1 else "")
            classes = "".join(f", above all {name}" for name, _ in cell.dead_classes()[:1])
            yield Finding(topic, sentence.format(who=who, share=share, classes=classes)
                          + (f" It ties with {list_text(equals)}." if equals else ""))


def _other_vms(results: Results, programs: Programs, main_vm: str, vms: list[str]) -> Iterator[Finding]:
    def account(standing: Standing) -> str:
        stopped_ns = results.across(programs, standing.collector, results.focus, "stopped_ns").mean
        return (f"{standing.collector.label} takes {time_text(standing.estimate.mean)}, with {time_text(stopped_ns)} "
                "in pauses and stalls")

    ours = standings(results, programs, main_vm, "wall_ns")
    for vm in vms:
        if ours and (theirs := standings(results, programs, vm, "wall_ns")):
            is_tie = len(ours[0].estimate.samples) > 1 and not differ(theirs[0].estimate, ours[0].estimate)
            noise = " The totals are within the noise." if is_tie else ""
            yield Finding("Another VM", f"{account(theirs[0])}; {account(ours[0])}.{noise}")
