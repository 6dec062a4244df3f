"""Figures of space: occupancy, the census, minimum heaps and ages."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ..analysis.results import FRAGMENT_BYTES, Cell, Results
from ..events import BYTE_CLASSES, COMMITTED, DURATION, START, USED_AFTER, USED_BEFORE, Array, Census
from ..running.store import OK
from ..study.model import Collector, Program
from ..units import KIB, MIB, SECOND, number_text
from .figure import Bar, Block, Drawing, Figure, Style, bars, curves, extremes, line, multiples, table
from .palette import BYTE_STYLES, NEUTRAL, collector_styles
from .view import View

OCCUPANCY_BINS, CENSUS_BINS = 250, 100
MAP_COLUMNS, MAP_ROWS = 100, 128
HOLE_SIZES = [1 << power for power in range(4, 21)]


def figures(view: View) -> Iterator[Figure]:
    if sized := [cell for cell in view.cells if cell.typical_run.trace.pauses[:, COMMITTED].any()]:
        yield Figure("occupancy", "Occupancy over time",
                     "The heap in use climbs with allocation and drops at each collection; a rising floor is growing "
                     "live data, or a leak. The dashed line is the committed heap. Sizes are read at pauses, so a "
                     "collector that makes none, or logs no sizes with them, has no panel.",
                     _occupancy(sized, view.labelled(sized)), view.clock)
    cells = [cell for cell in view.midden_cells if cell.censuses()]
    if not cells:
        return
    styles = [replace(style, label=f"{style.label}: {cell.census_run.status}")
              if cell.census_run and cell.census_run.status != OK else style
              for cell, style in zip(cells, view.plain(cells))]
    yield Figure("heap-map", "Heap map",
                 "Each column is the whole heap at one point of the program, lowest address at the bottom. A blend is "
                 "a mix of classes: pale blue is live objects with holes between them, and compaction packs it into a "
                 "dark band.", _heap_map(cells, styles))
    yield Figure("bytes", "Where each byte went",
                 "The mean over the censuses. Dead bytes are unreachable but not yet free: just after a collection, "
                 "they are what it missed or left for later. Reserve is held back for copying.", _bytes(cells, styles))
    yield Figure("bytes-over-time", "The heap after each collection",
                 "The same classes, stacked, as the program goes on. Dead bytes that only grow are a leak; in an old "
                 "generation they grow until it is collected.", _bytes_over_time(cells, styles))
    yield Figure("fragmentation", "Fragmentation over time",
                 f"The share of the free bytes that lie in holes under {FRAGMENT_BYTES // KIB} KiB, after each "
                 "collection. Lower is better, and a collector that compacts stays at zero.",
                 _over_time(cells, styles, "share (%)", lambda census: 100 * census.fragmentation(FRAGMENT_BYTES)),
                 {"HOLE_KIB": FRAGMENT_BYTES // KIB})
    yield Figure("largest-free", "Largest free block",
                 "The longest run of free bytes after each collection, on a logarithmic scale. No larger object fits "
                 "until something moves or dies, however much is free in all.",
                 _over_time(cells, styles, "largest free block (MiB)", lambda census: census.largest_free_bytes / MIB))
    if any(cell.mean_fragmentation(HOLE_SIZES[-1]) > 0.02 for cell in cells):
        lines = [line(HOLE_SIZES, [100 * cell.mean_fragmentation(size) for size in HOLE_SIZES]) for cell in cells]
        yield Figure("holes", "Fragmentation by object size",
                     "The share of the free bytes that an object of each size cannot use, in the mean after a "
                     "collection. The later a line rises, the better.",
                     curves({"": lines}, styles, "object size (bytes)", "free bytes in smaller holes (%)"))


def minimum_heaps(results: Results) -> Iterator[Figure]:
    def bar(program: Program, collector: Collector) -> Bar:
        size_mib = results.minimum_heap_bytes(program, collector) / MIB
        return Bar([], "failed") if math.isnan(size_mib) else Bar([size_mib], number_text(size_mib))

    study = results.study
    if study.minimum_heaps:
        yield Figure("minimum-heap", "Minimum heap",
                     "The smallest fixed heap in which the program completes, to within 3% or 64 KiB. It includes any "
                     "copy reserve, but not side tables.",
                     bars({program.name: [bar(program, collector) for collector in study.collectors]
                           for program in study.programs},
                          list(collector_styles(study.collectors).values()), [Style("minimum heap (MiB)", NEUTRAL)]))


def ages(results: Results) -> Iterator[Figure]:
    def survival(cell: Cell) -> Array:
        trace = cell.typical_run.trace if cell.ok else None
        if not trace or not trace.bytes_by_age or not trace.last_pause["work"]["allocated_bytes"]:
            return line([], [])
        reached = sorted(age for age, size_bytes in trace.bytes_by_age.items() if size_bytes)
        work = trace.last_pause["work"]
        sizes_bytes = [work["allocated_bytes"], *(trace.bytes_by_age[age] for age in reached), math.nan,
                       work["promoted_bytes"]]  # The gap keeps the last point off the line.
        return line([0, *reached, old, old], 100 * np.array(sizes_bytes) / work["allocated_bytes"])

    study = results.study
    cells = [cell for program in study.programs for cell in results.at_focus(program)]
    oldest = max((age for cell in cells if cell.ok
                  for age, size_bytes in cell.typical_run.trace.bytes_by_age.items() if size_bytes), default=1)
    old = oldest + 1 + oldest // 5  # where the promoted bytes stand on the axis
    lines = {(cell.program, cell.collector): survival(cell) for cell in cells}
    styles = {collector: style for collector, style in collector_styles(study.collectors).items()
              if any(len(rows) for (_, owner), rows in lines.items() if owner == collector)}
    if styles:
        yield Figure("ages", "Survivors by age",
                     "The share of all allocated bytes that a young collection kept at each age, on a logarithmic "
                     "scale. A steep first step means that most objects die young, and a flat line that the rest live "
                     "on. Bytes also leave the line by promotion, at the threshold or by overflow: those are “old”.",
                     curves({program.name: [lines[program, collector] for collector in styles]
                             for program in study.programs}, list(styles.values()), "age", "share of allocation (%)"),
                     {"OLDEST": oldest, "OLD": old})


def _occupancy(cells: list[Cell], styles: list[Style]) -> Drawing:
    blocks = []
    for cell in cells:
        pauses = cell.typical_run.trace.pauses
        pauses = pauses[pauses[:, COMMITTED] > 0]  # Some of HotSpot's pauses are logged without sizes.
        times = table(pauses[:, START], pauses[:, START] + pauses[:, DURATION]).ravel() / SECOND
        used = pauses[:, [USED_BEFORE, USED_AFTER]].ravel() / MIB
        rows = table(times, used, pauses[:, COMMITTED].repeat(2) / MIB)
        at_start = rows[:0 if cell.typical_run.trace.windows else 1] * [0, 0, 1]  # A window starts with live objects.
        blocks.append(Block(cell.label, np.vstack([at_start, rows[extremes(times, used, OCCUPANCY_BINS)]])))
    return multiples(styles, blocks, ["time (s)", "used (MiB)", "committed (MiB)"],
                     RIGHT=max(cell.typical_run.trace.length_ns for cell in cells) / SECOND)


def _settled(cell: Cell) -> list[Census]:
    """Evenly thinned censuses after collections or, where there are none, at intervals."""
    censuses = cell.censuses(after_collection=True) or cell.censuses()
    return [censuses[index] for index in np.unique(np.linspace(0, len(censuses) - 1, CENSUS_BINS).round().astype(int))]


def _allocated_mib(cells: list[Cell]) -> float:
    return max(max(cell.censuses()[-1].allocated_bytes, 1) for cell in cells) / MIB


def _bytes(cells: list[Cell], styles: list[Style]) -> Drawing:
    def bar(by_class: Array) -> Bar:
        return Bar([], "no census") if np.isnan(by_class).any() else Bar((by_class / MIB).tolist(), "")

    return bars({"At the same points of the program": [bar(cell.mean_bytes(False)) for cell in cells],
                 "Just after a collection": [bar(cell.mean_bytes(True)) for cell in cells]}, styles, BYTE_STYLES)


def _bytes_over_time(cells: list[Cell], styles: list[Style]) -> Drawing:
    blocks = [Block(style.label, np.array([[census.allocated_bytes, *census.by_class] for census in _settled(cell)])
                    / MIB) for cell, style in zip(cells, styles)]
    return multiples(styles, blocks, [f"{name} (MiB)" for name in ("allocated", *BYTE_CLASSES)], BYTE_STYLES,
                     TOP=max(block.rows[:, 1:].sum(axis=1).max() for block in blocks), RIGHT=_allocated_mib(cells))


def _over_time(cells: list[Cell], styles: list[Style], name: str, measure: Callable[[Census], float]) -> Drawing:
    blocks = [Block(style.label, np.array([[census.allocated_bytes / MIB, measure(census)]
                                           for census in _settled(cell)])) for cell, style in zip(cells, styles)]
    return multiples(styles, blocks, ["allocated (MiB)", name], RIGHT=_allocated_mib(cells))


def rebinned(census: Census, edges_bytes: Array) -> Array:
    """Each class's bytes between other edges, taking them as spread evenly within a cell of the census's map."""
    own_edges = np.arange(census.cells.shape[1] + 1) * census.cell_bytes
    return np.array([np.diff(np.interp(edges_bytes, own_edges, np.append(0, np.cumsum(row)))) for row in census.cells])


def _heap_map(cells: list[Cell], styles: list[Style]) -> Drawing:
    right_mib = _allocated_mib(cells)
    # Large objects may lie at addresses past the heap's size.
    top_bytes = max(max([cell.heap_bytes, *(census.cells.shape[1] * census.cell_bytes for census in cell.censuses())])
                    for cell in cells)
    edges = np.linspace(0, top_bytes, MAP_ROWS + 1)
    points_mib = (np.arange(MAP_COLUMNS) + 0.5) * right_mib / MAP_COLUMNS
    blocks = []
    for cell, style in zip(cells, styles):
        censuses = cell.censuses()
        taken_mib = np.array([census.allocated_bytes for census in censuses]) / MIB
        percents = np.zeros((MAP_ROWS, MAP_COLUMNS, len(BYTE_CLASSES)))
        for column, point in enumerate(points_mib[points_mib <= taken_mib.max() + right_mib / MAP_COLUMNS]):
            nearest = censuses[np.abs(taken_mib - point).argmin()]
            percents[:, column] = (100 * rebinned(nearest, edges) / edges[1]).T.round()
        blocks.append(Block(style.label, table(np.tile(points_mib, MAP_ROWS),
                                               ((edges[1:] - edges[1] / 2) / MIB).repeat(MAP_COLUMNS),
                                               percents.reshape(-1, len(BYTE_CLASSES)))))
    return multiples(styles, blocks, ["allocated (MiB)", "address (MiB)", *(f"{name} (%)" for name in BYTE_CLASSES)],
                     BYTE_STYLES, TOP=top_bytes / MIB, RIGHT=right_mib)
