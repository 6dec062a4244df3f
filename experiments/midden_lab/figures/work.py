"""Figures of exact counts: the VM's, and whatever counters and events a module declares. None is named here."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ..analysis.metrics import WORK
from ..analysis.results import Cell
from ..events import Array, measurements
from ..units import MIB, MS, SECOND, number_text
from .figure import Bar, Drawing, Figure, Style, bars, curves, extremes, line
from .palette import NEUTRAL
from .view import View, bars_of

UNITS = {"_bytes": ("MiB", MIB), "_ns": ("ms", MS)}
COUNTS = (*WORK, "side_table_bytes", "peak_resident_bytes", "pauses")
AGREEMENT = 1.02  # the ratio within which counts agree
EVENT_BINS = 100


def figures(view: View) -> Iterator[Figure]:
    cells = view.midden_cells
    if not any(cell.ok for cell in cells):
        return
    drawing, units = _counts(view, cells, [metric for metric in COUNTS if _varies(cells, metric)] or COUNTS)
    yield Figure("counts", "Work and footprint",
                 "Counted, not timed, so these compare the algorithms whatever the machine or the mutator's speed. "
                 "Each panel has its own scale, and a count on which all agree is left out.",
                 drawing, {"UNIT": units}, "work")
    if fields := _own_fields(cells):
        owners = [cell for cell in cells if any(cell.label in series for series in fields.values())]
        panels = {name: [_thinned(series.get(cell.label, []), _unit(name)[1]) for cell in owners]
                  for name, series in fields.items()}
        yield Figure("own-events", "Events of the collectors' own",
                     "Each panel is a numeric field of an event that a module defines, in the run of median length.",
                     curves(panels, view.labelled(owners), "time (s)", "value"),
                     {"UNIT": [_unit(name)[0] or "value" for name in fields], **view.clock})


def _unit(name: str) -> tuple[str, float]:
    return next((unit for suffix, unit in UNITS.items() if name.endswith(suffix)), ("", 1))


def _varies(cells: list[Cell], metric: str) -> bool:
    means = [cell.estimate(metric).mean for cell in cells if cell.ok]
    return max(means) > AGREEMENT * min(means)


def _counts(view: View, cells: list[Cell], metrics: Sequence[str]) -> tuple[Drawing, list[str]]:
    panels, units = {}, []
    for metric in metrics:
        largest = max((cell.estimate(metric).mean for cell in cells if cell.estimate(metric).mean > 0), default=0)
        if not largest:
            continue
        unit, divisor = _unit(metric) if _unit(metric)[0] else (
            ("millions", 1e6) if largest >= 1e6 else ("thousands", 1e3) if largest >= 1e4 else ("count", 1))

        def bar(cell: Cell) -> Bar:
            count = cell.estimate(metric) / divisor
            if math.isnan(count.mean):
                return Bar([], "")
            return Bar([count.mean], f"{count.mean:.0f}" if count.mean % 1 == 0 else number_text(count.mean))

        panels[metric.removesuffix("_bytes").replace("_", " ").capitalize()] = [
            each if each.segments else Bar([], "failed") for each in bars_of(cells, bar)]
        units.append(unit)
    return bars(panels, view.plain(cells), [Style("mean", NEUTRAL)]), units


def _own_fields(cells: list[Cell]) -> dict[str, dict[str, list[tuple[float, float]]]]:
    """By "type: field" and then by collector, the times and values."""
    fields: dict[str, dict[str, list[tuple[float, float]]]] = defaultdict(lambda: defaultdict(list))
    for cell in cells:
        label = cell.label
        for event in cell.typical_run.trace.own_events:
            if "time_ns" in event:
                for name, value in measurements(event).items():
                    fields[f"{event['type']}: {name}"][label].append((event["time_ns"] / SECOND, value))
    return fields


def _thinned(points: list[tuple[float, float]], divisor: float) -> Array:
    times, values = np.array(sorted(points), dtype=float).reshape(-1, 2).T
    return line(times, values / divisor)[extremes(times, values, EVENT_BINS)]
