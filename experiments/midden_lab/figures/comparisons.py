"""Figures that a study asks for: against a baseline, along a swept flag, and over the iterations of a run."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..analysis.results import Programs, Results
from ..analysis.statistics import Estimate, Ratio
from ..events import Array
from ..study.model import Collector
from ..units import MS, SECOND, list_text
from .figure import Bar, Figure, Style, bars, curves, line_with_intervals, table
from .palette import NEUTRAL, collector_styles
from .throughput import failure_marks, heap_axis, heap_variables
from .view import View

RELATIVE = {"Total time": "wall_ns", "CPU time": "program_cpu_ns"}
BY_PROGRAM = {"Bytes allocated": "allocated_bytes", "Time stopped": "stopped_ns", "Total time": "wall_ns"}
MOST_COLLECTORS_BY_PROGRAM = 4
SWEPT = {"Total time": ("wall_ns", "s", SECOND), "CPU time": ("program_cpu_ns", "s", SECOND),
         "Time stopped": ("stopped_ns", "ms", MS), "Longest stop": ("stopped_max_ns", "ms", MS)}
PAIRED = "Each is the geometric mean of the ratios within rounds, and whiskers are 95% confidence intervals."


def figures(results: Results, programs: Programs) -> Iterator[Figure]:
    """For one program, or in geometric mean over several."""
    study = results.study
    if study.sweep and study.heaps:
        yield _sweep(results, programs)
    baseline = study.baseline_collector
    if baseline is None or not study.heaps:
        return
    styles = list(collector_styles(study.collectors).values())
    divided = {"BASELINE": baseline.label}

    if not math.isnan(relative(results, programs, baseline, results.focus, "wall_ns").value):
        yield Figure("relative", f"Time relative to {baseline.label}", f"Shorter is better. {PAIRED}",
                     bars({title: [_ratio_bar(results, programs, collector, metric) for collector in study.collectors]
                           for title, metric in RELATIVE.items()}, styles, [Style("ratio", NEUTRAL)]), divided)
        if len(programs) > 1 and 1 < len(study.collectors) <= MOST_COLLECTORS_BY_PROGRAM:
            yield _by_program(results, programs, baseline)
    if len(study.heaps) > 1:
        axis = heap_axis(results)
        panels = {title: [_ratio_line(axis, [relative(results, programs, collector, heap, metric)
                                             for heap in study.heaps]) for collector in study.collectors]
                  for title, metric in RELATIVE.items()}
        yield Figure("relative-by-heap", f"Time relative to {baseline.label}, against heap size",
                     f"Lower is better, and there is no ratio at a size where {baseline.label} failed. {PAIRED}",
                     curves(panels, styles, "heap", "ratio", failure_marks(results, programs)),
                     {**divided, **heap_variables(results)})


def relative(results: Results, programs: Programs, collector: Collector, heap: str, metric: str) -> Ratio:
    """To the study's baseline in the same heap."""
    baseline = results.study.baseline_collector
    assert baseline
    return results.ratio(programs, collector, baseline, heap, metric)


def _ratio_bar(results: Results, programs: Programs, collector: Collector, metric: str) -> Bar:
    ratio = relative(results, programs, collector, results.focus, metric)
    if not math.isfinite(ratio.value):
        has_failed = any(not results.cells[program, collector, results.focus].ok for program in programs)
        return Bar([], "failed" if has_failed else "no ratio")
    is_baseline = collector == results.study.baseline_collector
    return Bar([ratio.value], f"{ratio.value:.2f}", None if is_baseline else (ratio.low, ratio.high))


def _by_program(results: Results, programs: Programs, baseline: Collector) -> Figure:
    styles = collector_styles(results.study.collectors)
    others = [collector for collector in styles if collector != baseline]
    rows = [(program, collector) for program in programs for collector in others]
    labels = [replace(styles[collector], label=program.name + f": {collector.label}" * (len(others) > 1))
              for program, collector in rows]
    return Figure("relative", f"{list_text(each.label for each in others)} relative to {baseline.label}, by program",
                  f"Shorter is better, and a stop is a pause or a stall. {PAIRED}",
                  bars({title: [_ratio_bar(results, (program,), collector, metric) for program, collector in rows]
                        for title, metric in BY_PROGRAM.items()}, labels, [Style("ratio", NEUTRAL)]),
                  {"BASELINE": baseline.label}, "relative-by-program")


def warm_up(view: View) -> Iterator[Figure]:
    cells = [cell for cell in view.cells if cell.ok and all(len(run.trace.windows) > 1 for run in cell.runs)]
    lines = []
    for cell in cells:
        columns = list(zip(*([window["time_ns"] / SECOND for window in run.trace.windows] for run in cell.runs)))
        lines.append(line_with_intervals(range(1, len(columns) + 1), [Estimate(column) for column in columns]))
    if cells:
        yield Figure("warm-up", "Warm-up", "The time of each iteration. Only the last is measured elsewhere in this "
                     "report, so each line should be flat by then.",
                     curves({"": lines}, view.plain(cells), "iteration", "time (s)"))


def _sweep(results: Results, programs: Programs) -> Figure:
    study = results.study
    series: dict[str, list[Collector]] = {}
    for collector in (each for each in study.collectors if each.swept):
        series.setdefault(collector.swept[0], []).append(collector)
    values = [collector.swept[1] for collector in next(iter(series.values()))]
    axis = range(1, len(values) + 1)

    def line(rows: list[Collector], metric: str, unit: float) -> Array:
        if study.baseline:
            return _ratio_line(axis, [relative(results, programs, row, results.focus, metric) for row in rows])
        return line_with_intervals(axis, [results.across(programs, row, results.focus, metric) / unit for row in rows])

    styles = collector_styles([replace(rows[0], label=label) for label, rows in series.items()])
    failures = [(index, float(x)) for index, rows in enumerate(series.values()) for x, row in zip(axis, rows)
                if any(results.cells[program, row, results.focus].has_failed for program in programs)]
    marks = PAIRED if study.baseline else "Whiskers are 95% confidence intervals."
    return Figure("sweep", f"Time against {study.sweep}",
                  "Lower is better, and a stop is a pause or a stall. The values are evenly spaced, in the order "
                  f"given. {marks}",
                  curves({title: [line(rows, metric, unit) for rows in series.values()]
                          for title, (metric, _, unit) in SWEPT.items()}, list(styles.values()), "value", "time",
                         failures),
                  {"FLAG": study.sweep, "VALUE": values, "RELATIVE": int(bool(study.baseline)),
                   "UNIT": [f"÷ {study.baseline}" if study.baseline else f"time ({unit})"
                            for _, unit, _ in SWEPT.values()]})


def _ratio_line(x: Sequence[float], ratios: Sequence[Ratio]) -> Array:
    rows = np.array([(ratio.value, ratio.low, ratio.high) for ratio in ratios])
    return table(x, np.where(np.isfinite(rows), rows, math.nan))
