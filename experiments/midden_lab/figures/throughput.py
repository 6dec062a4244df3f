"""Figures of time, at one heap size and against heap size."""

import math
from collections.abc import Iterator, Mapping

from ..analysis.results import Cell, Results
from ..study.model import Program, heap_value
from ..units import MIB, SECOND, number_text
from .figure import Bar, Drawing, Figure, Style, Variables, bars, curves, line_with_intervals
from .palette import NEUTRAL, PART_COLOURS, collector_styles
from .view import View, bars_of

TIMES = {"Total": "wall_ns", "Mutator": "mutator_ns", "Collector": "collector_ns",
         "Total CPU": "program_cpu_ns", "Mutator CPU": "mutator_cpu_ns", "Collector CPU": "collector_cpu_ns"}
MARKS = ("Both scales are logarithmic. Whiskers are 95% confidence intervals, and end in an arrow where they run off "
         "the scale. A mark in the grey band is a size at which that collector failed.")
SPLIT = ("Shorter is better. Whiskers are 95% confidence intervals, and end in an arrow where they run off the scale. "
         "The collector's work on the mutators is their stalls, and their slow paths in allocation and barriers, lazy "
         "sweeping among them. The inline paths are part of the mutator's time")
SPLIT_STYLES = [Style("mutator", NEUTRAL), Style("pauses", PART_COLOURS[1]),
                Style("collector's work on the mutators", PART_COLOURS[3]), Style("concurrent work", PART_COLOURS[7]),
                Style("compiler", 0xE4F0F8)]
WALL_PARTS = ("wall_ns", "pause_ns", "mutator_gc_wall_ns")
CPU_PARTS = ("cpu_ns", "pause_cpu_ns", "mutator_gc_cpu_ns", "concurrent_cpu_ns", "compile_cpu_ns")


def against_heap_size(results: Results, programs: tuple[Program, ...]) -> Iterator[Figure]:
    """For one program, or in geometric mean over several."""
    study = results.study
    if len(study.heaps) < 2 or not any(cell.ok for cell in results.cells.values() if cell.program in programs):
        return
    axis = heap_variables(results)
    mean = " Each point is a geometric mean over the programs." if len(programs) > 1 else ""
    yield Figure("throughput", "Time against heap size",
                 "Lower is better. A concurrent or parallel collector hides work from the top row, which is wall time; "
                 f"the bottom row counts every thread but the compiler's.{mean} {MARKS}",
                 _curves(results, programs, TIMES, SECOND, "time (s)"), axis)
    yield Figure("overhead", "Lower-bound overhead",
                 "Total cost over the least cost outside pauses that any collector of the same VM reached: 1.2 means "
                 f"that collection costs at least 20%, barriers and locality included.{mean} {MARKS}",
                 _curves(results, programs, {"Wall time": "overhead_wall", "CPU time": "overhead_cpu"}, 1, "overhead"),
                 axis)


def figures(view: View) -> Iterator[Figure]:
    if any(cell.ok for cell in view.cells):
        yield Figure("time-split", "Mutator and collector time",
                     f"{SPLIT}, as are HotSpot's concurrent work and its compilers.",
                     bars({"Wall time": _split(view.cells, *WALL_PARTS), "CPU time": _split(view.cells, *CPU_PARTS)},
                          view.plain(view.cells), SPLIT_STYLES), {"SHARED": 1})


def by_program(results: Results) -> Iterator[Figure]:
    study = results.study
    if any(cell.ok for program in study.programs for cell in results.at_focus(program)):
        yield Figure("time-split", "Wall time by program", f"{SPLIT}. Each panel has its own scale.",
                     bars({program.name: _split(results.at_focus(program), *WALL_PARTS) for program in study.programs},
                          list(collector_styles(study.collectors).values()), SPLIT_STYLES[:3]), {"SHARED": 0})


def _split(cells: list[Cell], total_metric: str, *collector_metrics: str) -> list[Bar]:
    def bar(cell: Cell) -> Bar:
        total = cell.estimate(total_metric) / SECOND
        parts = [cell.estimate(metric).mean / SECOND for metric in collector_metrics]
        parts = [0.0 if math.isnan(part) else part for part in parts]
        return Bar([total.mean - sum(parts), *parts], number_text(total.mean),
                   (total.mean - total.margin, total.mean + total.margin))

    return bars_of(cells, bar)


def heap_variables(results: Results) -> Variables:
    return {"HEAP": heap_axis(results), "MULTIPLES": int(results.study.uses_multiples)}


def failure_marks(results: Results, programs: tuple[Program, ...]) -> list[tuple[int, float]]:
    study = results.study
    return [(index, x) for index, collector in enumerate(study.collectors)
            for heap, x in zip(study.heaps, heap_axis(results))
            if any(results.cells[program, collector, heap].has_failed for program in programs)]


def heap_axis(results: Results) -> list[float]:
    return [heap_value(heap) / (1 if results.study.uses_multiples else MIB) for heap in results.study.heaps]


def _curves(results: Results, programs: tuple[Program, ...], metrics: Mapping[str, str], unit: float,
            y_name: str) -> Drawing:
    study, axis, rounds = results.study, heap_axis(results), results.full_rounds()
    panels = {title: [line_with_intervals(axis, [results.across(programs, collector, heap, metric).within(rounds) / unit
                                                 for heap in study.heaps]) for collector in study.collectors]
              for title, metric in metrics.items()}
    return curves(panels, list(collector_styles(study.collectors).values()),
                  "heap (multiple)" if study.uses_multiples else "heap (MiB)", y_name, failure_marks(results, programs))
