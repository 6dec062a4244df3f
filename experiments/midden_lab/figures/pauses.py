"""Figures of pauses and of request latency."""

from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from ..analysis.results import Cell, Run
from ..analysis.statistics import minimum_mutator_utilisation, percentile
from ..analysis.wording import count
from ..events import SAFEPOINT, SAFEPOINT_PHASE, Array, Trace
from ..units import MS, SECOND, number_text, time_text
from .figure import Bar, Block, Drawing, Figure, Style, bars, curves, extremes, line, multiples, table
from .palette import NEUTRAL, PART_COLOURS
from .view import View, bars_of

TIMELINE_BINS = 300
TIMELINE_RANGE = 200  # Pauses shorter than the longest by more than this are all drawn as stubs.


def figures(view: View) -> Iterator[Figure]:
    if any(len(cell.typical_run.trace.stops) for cell in view.cells):
        yield Figure("pause-timeline", "Pause timeline",
                     "Each stroke is a pause in the run of median length: lower and sparser is better. A cross is a "
                     "stall, in which one thread worked or waited for the collector while the others ran. The scale is "
                     "logarithmic, and grey bands are concurrent work.", _timeline(view),
                     {"NOTE": [_pauses_text(cell.typical_run.trace) for cell in view.cells], **view.clock})
    if any(cell.estimate("stopped_ns").mean > 0 for cell in view.cells):
        yield Figure("percentiles", "Pause percentiles",
                     "The length that this share of the pauses and stalls stays under, over all runs. A line ends at "
                     "the longest, and goes further right the more there were.",
                     _percentiles(view, lambda run: run.trace.stops[:, 1]), {"QUANTITY": "pause or stall"}, "pauses")
        yield Figure("utilisation", "Minimum mutator utilisation",
                     "The least share of any window that was free of pauses and stalls, in the run of median length. A "
                     "line leaves zero at the longest of them; higher and further left is better.", _utilisation(view))
    if any(cell.estimate("pauses").mean > 0 for cell in view.midden_cells):
        yield Figure("phases", "Time by phase",
                     "Where the time in pauses went, under the names that each collector gives its phases.",
                     _phases(view))
    if any(cell.ok and len(cell.typical_run.latencies) for cell in view.cells):
        yield Figure("percentiles", "Request latency",
                     "From when a request was due until it was served, over all runs. One pause delays every request "
                     "that queues behind it, so this tail is wider than that of the pauses.",
                     _percentiles(view, lambda run: run.latencies), {"QUANTITY": "request latency"}, "latency")


def _pauses_text(trace: Trace) -> str:
    if not len(trace.stops):
        return "no pauses"
    stalls = f", {count(len(trace.stalls), 'stall')}" if trace.stalls else ""
    return f"{count(len(trace.pauses), 'pause')}{stalls}, longest {time_text(trace.stops[:, 1].max())}"


def _timeline(view: View) -> Drawing:
    def longest(stops: Array) -> Array:
        starts, lengths = stops[np.argsort(stops[:, 0])].T
        return table(starts / SECOND, lengths / MS)[extremes(starts, lengths, TIMELINE_BINS, keep_lowest=False)]

    blocks = []
    for cell in view.cells:
        trace = cell.typical_run.trace
        pauses, stalls = np.split(trace.stops, [len(trace.pauses)])
        blocks += [Block(f"{cell.label}: pauses, the longest of any that would overlap", longest(pauses)),
                   Block(f"{cell.label}: stalls, likewise", longest(stalls)),
                   Block(f"{cell.label}: concurrent phases, from and to (s)",
                         _merged(trace.concurrent, trace.length_ns / TIMELINE_BINS) / SECOND)]
    shown_ms = np.concatenate([block.rows[:, 1] for block in blocks[::3] + blocks[1::3]]).clip(min=1e-3)
    return multiples(view.labelled(view.cells), blocks, ["time (s)", "pause (ms)"], TOP=shown_ms.max(),
                     LEAST_POSITIVE=max(shown_ms.min() * 0.7, shown_ms.max() / TIMELINE_RANGE),
                     RIGHT=max(cell.typical_run.trace.length_ns for cell in view.cells) / SECOND)


def _merged(phases: list[tuple[float, float]], least_gap_ns: float) -> Array:
    spans: list[list[float]] = []
    for start, duration in sorted(phases):
        if spans and start - spans[-1][1] < least_gap_ns:
            spans[-1][1] = max(spans[-1][1], start + duration)
        else:
            spans.append([start, start + duration])
    return np.array(spans).reshape(-1, 2)


def _percentiles(view: View, times_ns: Callable[[Run], Array]) -> Drawing:
    lines = []
    for cell in view.cells:
        ordered = np.sort(np.concatenate([times_ns(run) for run in cell.runs])) if cell.ok else np.empty(0)
        rarities = np.geomspace(1, len(ordered) * 1.001, 64) if len(ordered) else np.empty(0)
        lines.append(line(rarities, [percentile(ordered, 100 - 100 / rarity) / MS for rarity in rarities]))
    return curves({"": lines}, view.labelled(view.cells), "1 / (1 - percentile)", "time (ms)")


def _utilisation(view: View) -> Drawing:
    traces = {cell.collector: cell.typical_run.trace for cell in view.cells if cell.ok}
    longest_pauses = [trace.stops[:, 1].max() for trace in traces.values() if len(trace.stops)]
    windows = np.geomspace(max(min(longest_pauses, default=MS) / 2, 1e3),
                           max(MS, *(trace.length_ns for trace in traces.values())), 64)
    lines = [line(windows / MS, 100 * minimum_mutator_utilisation(
        trace.stops[:, 0], trace.stops[:, 1], trace.length_ns, windows))
        if (trace := traces.get(cell.collector)) else line([], []) for cell in view.cells]
    return curves({"": lines}, view.labelled(view.cells), "window (ms)", "utilisation (%)")


def _phase_ms(cell: Cell) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    for run in cell.runs:
        for name, time_ns in (*run.trace.phase_ns.items(), (SAFEPOINT_PHASE, run.trace.pauses[:, SAFEPOINT].sum())):
            totals[name] += time_ns / MS / len(cell.runs)
    return totals


def _phases(view: View) -> Drawing:
    cells = view.midden_cells
    phase_ms = {cell.collector: _phase_ms(cell) for cell in cells if cell.ok}
    weights: dict[str, float] = defaultdict(float)  # The phases that matter most to any one collector get the colours.
    for phases in phase_ms.values():
        for name, time_ms in phases.items():
            weights[name] += time_ms / (sum(phases.values()) or 1)
    names = sorted(weights, key=lambda name: -weights[name])[:len(PART_COLOURS)]

    def bar(cell: Cell, as_shares: bool) -> Bar:
        total_ms = cell.estimate("pause_ns").mean / MS
        parts = [phase_ms[cell.collector].get(name, 0.0) for name in names]
        parts.append(max(0.0, total_ms - sum(parts)))
        return Bar([100 * part / (total_ms or 1) for part in parts], "") if as_shares else Bar(
            parts, number_text(total_ms))

    return bars({"Time": bars_of(cells, lambda cell: bar(cell, False)),
                 "Shares": bars_of(cells, lambda cell: bar(cell, True))},
                view.plain(cells), [*map(Style, names, PART_COLOURS), Style("The rest", NEUTRAL)])
