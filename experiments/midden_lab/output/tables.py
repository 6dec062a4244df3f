"""The tables of a study, once, for both the terminal and the report."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..analysis.metrics import PERCENTILES, hardware_counts
from ..analysis.ranking import ranking
from ..analysis.results import NOT_RUN, Cell, Programs, Results
from ..analysis.statistics import Estimate, Ratio
from ..running.store import CENSUS, OK
from ..study.model import RANKINGS, Collector, Program
from ..units import MS, SECOND, list_text, number_text, size_text

Column = tuple[str, str, float, bool]  # heading, metric, unit, and whether the interval is shown
TIMINGS = [("Total (s)", "wall_ns", SECOND, True), ("Stopped (ms)", "stopped_ns", MS, True),
           ("Longest (ms)", "stopped_max_ns", MS, False), ("GC CPU (ms)", "collector_cpu_ns", MS, False),
           ("Overhead", "overhead_wall", 1, False), ("CPU overhead", "overhead_cpu", 1, False)]
OTHER_RANKINGS = [("CPU (s)", "program_cpu_ns", SECOND, True), ("p99 latency (ms)", "latency_p99_ns", MS, True)]
COSTS = [("In pauses (ms)", "pause_ns", MS, True), ("Longest pause (ms)", "pause_max_ns", MS, False),
         ("In stalls (ms)", "stall_ns", MS, False), ("Longest stall (ms)", "stall_max_ns", MS, False),
         ("On the mutators (ms)", "mutator_gc_ns", MS, False), ("Concurrent CPU (ms)", "concurrent_cpu_ns", MS, False),
         ("Compiler's CPU (ms), not counted", "compile_cpu_ns", MS, False)]
RANKED_BY = {"total": "total time", "cpu": "CPU time", "pauses": "time in pauses and stalls",
             "longest-pause": "longest pause or stall", "latency": "request latency"}


@dataclass(frozen=True)
class Row:
    collector: Collector
    cells: list[str]  # after the collector's name
    failure: str = ""  # fills the columns that `cells` leaves
    rank: str = ""


@dataclass(frozen=True)
class Table:
    title: str
    headings: list[str]
    rows: list[Row]
    text_columns: Sequence[int] = ()  # the others hold numbers

    def text(self) -> str:
        grid = [["Collector", *self.headings], *([row.collector.label, *row.cells] for row in self.rows)]
        widths = [max(len(cells[column]) for cells in grid if column < len(cells)) for column in range(len(grid[0]))]
        rank_width = max(len(row.rank) for row in self.rows)
        lines = [self.title]
        for cells, row in zip(grid, [None, *self.rows]):
            aligned = [cell.ljust(width) if column == 0 or column - 1 in self.text_columns else cell.rjust(width)
                       for column, (cell, width) in enumerate(zip(cells, widths))]
            rank = [(row.rank if row else "").ljust(rank_width)] if rank_width else []
            lines.append("  ".join(["", *rank, *aligned, row.failure if row else ""]).rstrip())
        return "\n".join(lines)


def estimate_text(estimate: Estimate, with_interval: bool) -> str:
    mean = number_text(estimate.mean)
    if not with_interval or math.isnan(estimate.margin) or not estimate.mean:
        return mean
    return f"{mean} ±{estimate.margin / estimate.mean:3.0%}"


def ratio_text(ratio: Ratio) -> str:
    if not math.isfinite(ratio.value):
        return ""
    interval = "" if math.isnan(ratio.low) or ratio.low == ratio.high else f" [{ratio.low:.2f}, {ratio.high:.2f}]"
    return f"{ratio.value:.2f}{interval}"


def ranking_table(results: Results, programs: Programs) -> Table:
    """Each row's ratio is to the study's baseline, or else to the first of its VM."""
    study, rows = results.study, []
    ranked_metric = RANKINGS[study.rank_by]
    columns = [*((*column[:3], True) for column in TIMINGS + OTHER_RANKINGS if column[1] == ranked_metric),
               *(column for column in TIMINGS if column[1] != ranked_metric)]
    places = ranking(results, programs)
    for place in places:
        cells = [results.cells[program, place.collector, results.focus] for program in programs]
        failures = defaultdict(list)
        for cell in (cell for cell in cells if not cell.ok):
            failures[cell.status].append(cell.program.name)
        failure = "; ".join(status + (f" on {list_text(names)}" if len(programs) > 1 else "")
                            for status, names in failures.items())
        base = study.baseline_collector or next(each.collector for each in places
                                                if each.collector.vm == place.collector.vm)
        ratio = results.ratio(programs, place.collector, base, results.focus, ranked_metric)
        first, *rest = _timings(lambda metric: results.across(programs, place.collector, results.focus, metric),
                                columns)
        rows.append(Row(place.collector, [] if failure else [first, ratio_text(ratio), *rest], failure,
                        f"{place.rank or '–'}{'=' if place.is_shared else ''}"))
    one = programs[0] if len(programs) == 1 else None
    headings = [heading for heading, *_ in columns]
    mean = "arithmetic" if results.is_ever_zero(ranked_metric) else "geometric"
    return Table(f"Ranking by {RANKED_BY[study.rank_by]} at a heap of {results.heap_text(results.focus, one)}"
                 + (f" ({mean} mean of {len(programs)} programs)" if not one
                    else f" ({one.name} only)" if len(study.programs) > 1 else ""),
                 [headings[0], f"Ratio to {study.baseline or 'the first'}", *headings[1:]], rows, [1])


def timing_table(results: Results, program: Program) -> Table:
    rows = []
    for collector in results.study.collectors:
        for cell in (results.cells[program, collector, heap] for heap in results.study.heaps):
            numbers = [f"{cell.estimate('pauses').mean:,.0f}", *_timings(lambda metric: results.estimate(cell, metric))]
            rows.append(Row(collector, [results.heap_text(cell.heap, program), *(numbers if cell.ok else [])],
                            "" if cell.ok else cell.status))
    title = program.name + (" at every heap size" if len(results.study.heaps) > 1 else ": timings")
    return Table(title, ["Heap", "Pauses", *(heading for heading, *_ in TIMINGS)], rows)


def minimum_heap_table(results: Results) -> Table:
    study = results.study

    def text(program: Program, collector: Collector) -> str:
        search = results.store.minimum_heap(program, collector)
        if search is None:
            return NOT_RUN
        return size_text(search["bytes"]) if search["bytes"] else str(search["reason"]).partition(" in a heap")[0]

    return Table("Minimum heap", [program.name for program in study.programs],
                 [Row(collector, [text(program, collector) for program in study.programs])
                  for collector in study.collectors])


def detail_tables(results: Results, program: Program) -> list[Table]:
    """At the focus heap size. A table with nothing to say is left out."""
    cells = results.at_focus(program)
    tables = [_cost_table(cells), _latency_table(cells), _hardware_table(cells), _census_table(cells),
              _pause_kind_table(cells), _counter_table(cells)]
    return [table for table in tables if table.rows]


def failure_table(results: Results) -> Table:
    groups = defaultdict(list)
    for cell, run in results.runs():
        if run.status != OK and (run.job.kind != CENSUS or run.status != cell.status):
            groups[(cell.program, cell.collector, cell.heap), run.job.kind, run.status].append(run)
    return Table("Failed runs", ["Program", "Heap", "Runs", "What happened", "Files of the first"], [
        Row(key[1], [key[0].name, results.heap_text(key[2], key[0]),
                     "census" if kind == CENSUS else f"{len(runs)} of {len(results.cells[key].runs)}",
                     f"{status}: {runs[0].detail}", str(runs[0].folder.relative_to(results.store.folder))])
        for (key, kind, status), runs in groups.items()], range(5))


def _timings(estimate_of: Callable[[str], Estimate], columns: Sequence[Column] = TIMINGS) -> list[str]:
    return [estimate_text(estimate_of(metric) / unit, with_interval) for _, metric, unit, with_interval in columns]


def _cost_table(cells: list[Cell]) -> Table:
    return Table("The whole cost of collection", [heading for heading, *_ in COSTS],
                 [Row(cell.collector, _timings(cell.estimate, COSTS)) for cell in cells if cell.ok])


def _hardware_table(cells: list[Cell]) -> Table:
    names = dict.fromkeys(name for cell in cells if cell.ok for name in hardware_counts(cell.runs[0].trace))
    columns = [(name.replace("_", " ").capitalize(), name, 1e6, True) for name in names]
    return Table("Hardware counters (millions)", [heading for heading, *_ in columns],
                 [Row(cell.collector, _timings(cell.estimate, columns)) for cell in cells
                  if any(cell.estimate(metric).mean > 0 for _, metric, _, _ in columns)])


def _latency_table(cells: list[Cell]) -> Table:
    return Table("Request latency (ms)", [f"p{at:g}" if at < 100 else "Maximum" for at in PERCENTILES.values()], [
        Row(cell.collector, [estimate_text(cell.estimate(f"latency_{name}_ns") / MS, True) for name in PERCENTILES])
        for cell in cells if cell.estimate("latency_max_ns").mean > 0])


def _census_table(cells: list[Cell]) -> Table:
    return Table("The heap just after a collection, in the mean",
                 ["Live", "Dead", "Padding", "Free", "Reserve", "Classes with most dead bytes"], [
                     Row(cell.collector, [*map(size_text, cell.mean_bytes(True)), ", ".join(
                         f"{name} ({size_text(size_bytes)})" for name, size_bytes in cell.dead_classes())])
                     for cell in cells if cell.censuses(after_collection=True)], [5])


def _pause_kind_table(cells: list[Cell]) -> Table:
    return Table("Pauses by kind and cause, in the run of median length", [""], [
        Row(cell.collector, [", ".join(f"{count:,} {name}" + (f" ({cause})" if cause else "") for (name, cause), count
                                       in Counter(cell.typical_run.trace.kinds).most_common())])
        for cell in cells if cell.runs and cell.typical_run.trace.kinds], [0])


def _counter_table(cells: list[Cell]) -> Table:
    rows = []
    for cell in (cell for cell in cells if cell.runs):
        trace = cell.typical_run.trace
        rows += [Row(cell.collector, [name, f"{value:,}", trace.run.get("counters", {}).get(name, "")])
                 for name, value in trace.counters.items()]
        rows += [Row(cell.collector, [kind, f"{count:,}", "events of this type"])
                 for kind, count in Counter(str(event["type"]) for event in trace.own_events).items()]
    return Table("The collectors' own counters, in the run of median length", ["Counter", "Total", "Meaning"], rows,
                 [0, 2])
