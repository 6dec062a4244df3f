"""What to run: the collector and heap for each thing that one might want, as a command line."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from ..study.collectors import launcher_flags
from ..study.model import LAB_INPUT, heap_value, is_multiple
from ..units import size_flag, size_text, time_text
from .ranking import Standing, best_of_each, by_longest_stop, standings
from .results import Programs, Results
from .statistics import paired_ratio
from .wording import margin

LITTLE = 1.05  # A heap that is no more than this much slower than the best is large enough.


@dataclass(frozen=True)
class Recommendation:
    goal: str
    text: str
    command: str


def recommendations(results: Results, programs: Programs) -> list[Recommendation]:
    """For each VM that has a choice to make. With several programs, the command is that of the first."""
    found = []
    for vm in results.study.vms if programs else ():
        suffix = f" on {vm}" if vm != results.study.vms[0] else ""
        found += [Recommendation(goal + suffix, text + _caveat(results, programs, pick),
                                 _command(results, programs, pick))
                  for goal, pick, text in _Adviser(results, programs, vm).advice()]
    return found


class _Adviser:
    def __init__(self, results: Results, programs: Programs, vm: str):
        self.results, self.programs, self.vm = results, programs, vm
        self.cost_name = "" if results.study.cost_metric == "wall_ns" else " of CPU time"
        self.by_cost = self._order(results.study.cost_metric)

    def advice(self) -> Iterator[tuple[str, Standing, str]]:
        if len(self.by_cost) < 2:
            return
        fastest = self.by_cost[0]
        yield "For throughput", fastest, (f"{self._name(fastest)}, {time_text(fastest.estimate.mean)}{self.cost_name}."
                                          f"{self._runner_up(self.by_cost, 'takes')}{self._enough_memory(fastest)}")
        by_pause = by_longest_stop(self.results, self.programs, self.vm)
        if len(by_pause) > 1:
            yield "For short pauses", by_pause[0], (
                f"{self._name(by_pause[0])}, whose longest pause or stall is {time_text(by_pause[0].estimate.mean)}."
                f"{self._runner_up(by_pause, 'has')}{self._price(by_pause[0])}")
        if len(by_latency := self._order("latency_p99_ns")) > 1:
            yield "For request latency", by_latency[0], (
                f"{self._name(by_latency[0])}, {time_text(by_latency[0].estimate.mean)} at p99."
                f"{self._runner_up(by_latency, 'has')}{self._price(by_latency[0])}")
        if len(self.results.study.heaps) > 1:
            yield self._least_memory()

    def _least_memory(self) -> tuple[str, Standing, str]:
        heap = min((each.heap for each in self.by_cost), key=heap_value)
        there = [each for each in self.by_cost if each.heap == heap]
        pick = there[0]
        resident = self.results.across(self.programs, pick.collector, heap, "peak_resident_bytes").mean
        which = f"the fastest of the {len(there)} that complete" if len(there) > 1 else "the only one that completes"
        has_rivals = sum(collector.vm == self.vm for collector in self.results.study.collectors) > 1
        return "For the least memory", pick, (
            self._name(pick) + f", {which} in so small a heap" * has_rivals
            + (f"; the process peaks at {size_text(resident)}." if resident > 0 else ".")
            + f"{self._runner_up(there, 'takes')}{self._price(pick)}")

    def _order(self, metric: str) -> list[Standing]:
        return standings(self.results, self.programs, self.vm, metric, self.results.study.heaps)

    def _name(self, standing: Standing) -> str:
        return f"{standing.collector.label} at {self._heap(standing)}"

    def _heap(self, standing: Standing) -> str:
        if len(self.programs) == 1:
            return size_text(self.results.cells[self.programs[0], standing.collector, standing.heap].heap_bytes)
        return self.results.heap_text(standing.heap) + (" the minimum" if is_multiple(standing.heap) else "")

    def _runner_up(self, order: list[Standing], verb: str) -> str:
        best, *others = best_of_each(order)
        if not others:
            return ""
        ratio = paired_ratio(others[0].estimate, best.estimate)
        if ratio.value < 1 and not ratio.is_clear:  # Ratios over different rounds need not agree on an order.
            return f" The next collector, {self._name(others[0])}, is within the noise of it."
        return f" The next collector, {self._name(others[0])}, {verb} {margin(ratio)}."

    def _price(self, pick: Standing) -> str:
        own = next(each for each in self.by_cost if (each.collector, each.heap) == (pick.collector, pick.heap))
        if own is self.by_cost[0]:
            return ""
        ratio = paired_ratio(own.estimate, self.by_cost[0].estimate)
        if ratio.value < 1 and not ratio.is_clear:  # as in `_runner_up`
            return " A run's time is within the noise of the fastest's."
        return f" Against the fastest, a run takes {margin(ratio)}."

    def _enough_memory(self, fastest: Standing) -> str:
        sizes = sorted((each for each in self.by_cost if each.collector == fastest.collector),
                       key=lambda each: heap_value(each.heap))
        if len(sizes) < 2:
            return ""
        ratios = [paired_ratio(each.estimate, fastest.estimate) for each in sizes]
        knee = next(index for index, ratio in enumerate(ratios) if ratio.value <= LITTLE)
        if knee == len(sizes) - 1:
            return (f" More memory {'still helps' if ratios[-2].is_clear else 'may still help'}: at "
                    f"{self._heap(sizes[-2])} it takes {margin(ratios[-2])}.")
        gain = paired_ratio(sizes[-1].estimate, sizes[knee].estimate)
        return (f" Past {self._heap(sizes[knee])}, more memory buys little: at {self._heap(sizes[-1])} it takes "
                f"{margin(gain)}.")


def _caveat(results: Results, programs: Programs, pick: Standing) -> str:
    """What would go wrong if the program ran for longer than it did here."""
    traces = [results.cells[program, pick.collector, pick.heap].typical_run.trace for program in programs]
    if traces[0].run.get("flags", {}).get("CollectCycles") is False:
        return " It never frees cycles, so a longer run may fill the heap unless you add -XX:+CollectCycles."
    if not any(len(trace.pauses) for trace in traces):
        return " It made no collection here, so a longer run may rank otherwise."
    return ""


def _command(results: Results, programs: Programs, pick: Standing) -> str:
    program = programs[0]
    cell = results.cells[program, pick.collector, pick.heap]
    heap, outcome = size_flag(cell.heap_bytes), cell.typical_run.outcome
    sets_marks = outcome.windows and results.study.iterations == 1  # Then it needs the jar outside the lab too.
    jar = [word for word in outcome.command if word.startswith("-Xbootclasspath/a:") and word.endswith("/marks.jar")]
    words = ["midden" if pick.collector.is_midden else "java", *launcher_flags(pick.collector), f"-Xms{heap}",
             f"-Xmx{heap}", *(jar[:1] if sets_marks else ()), *program.arguments]
    redirection = f" < {shlex.quote(program.input)}" if program.input and program.input != LAB_INPUT else ""
    return shlex.join(words) + redirection
