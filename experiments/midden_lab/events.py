"""Reads event files (docs/events.md). A bad line is an error: skipping one could hide the longest pause.

A file with marks is read as its last window: times and totals count from that window's beginning.
"""

import gc
import math
import mmap
import os
import re
import signal
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import ujson

from .errors import LabError

FORMAT = 1
MARK = "mark"
MARK_LINE = re.compile(rb'\n(\{"type": ?"mark"[^\n]*)')
LEVELS = ("side_table_bytes", "peak_resident_bytes", "out_of_memory_errors", "counted_percent")  # not sums
CHUNK_BYTES = 16 << 20
BYTE_CLASSES = ("live", "dead", "padding", "free", "reserve")
PAUSE_COLUMNS = 6
START, DURATION, SAFEPOINT, USED_BEFORE, USED_AFTER, COMMITTED = range(PAUSE_COLUMNS)  # those of Trace.pauses
SAFEPOINT_PHASE = "Stop threads"  # the time to safepoint, where it is shown among a pause's phases

Array = npt.NDArray[np.float64]
Record = dict[str, Any]


@dataclass(frozen=True)
class Census:
    after_collection: bool
    allocated_bytes: int
    by_class: Array  # in the order of BYTE_CLASSES
    largest_free_bytes: int
    holes: Array
    dead_classes: list[tuple[str, int]]
    cell_bytes: int
    cells: Array  # a row for each class

    def fragmentation(self, size_bytes: int) -> float:
        """The share of the free bytes that lie in holes smaller than a power of two."""
        free_bytes = self.holes.sum()
        return float(self.holes[:size_bytes.bit_length() - 1].sum() / free_bytes) if free_bytes else math.nan


@dataclass(frozen=True)
class Window:
    begin: Record  # its marks; empty for the start of the run,
    end: Record  # and for its end

    @property
    def span_ns(self) -> tuple[float, float]:
        return self.begin.get("time_ns", 0), self.end.get("time_ns", math.inf)


@dataclass
class Trace:
    """What the lab keeps of one event file. All but the last four fields are of its window, if it has one."""

    run: Record = field(default_factory=dict)
    end: Record = field(default_factory=dict)  # empty if the run was killed
    last_pause: Record = field(default_factory=dict)
    pauses: Array = field(default_factory=lambda: np.empty((0, PAUSE_COLUMNS)))
    phase_ns: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    kinds: defaultdict[tuple[str, str], int] = field(default_factory=lambda: defaultdict(int))  # by name and cause
    bytes_by_age: defaultdict[int, float] = field(default_factory=lambda: defaultdict(float))
    concurrent: list[tuple[float, float]] = field(default_factory=list)  # start and duration
    stalls: list[tuple[float, float]] = field(default_factory=list)  # start and duration
    censuses: list[Census] = field(default_factory=list)
    own_events: list[Record] = field(default_factory=list)
    windows: list[Record] = field(default_factory=list)  # the totals of each window that ended
    exhausted: Record = field(default_factory=dict)  # the heap when it first ran out
    process_pauses: int = 0
    process_allocated_bytes: int = 0

    @property
    def stops(self) -> Array:
        """The start and duration of every pause and stall: the times when a mutator stood still."""
        return np.vstack([self.pauses[:, [START, DURATION]], np.array(self.stalls).reshape(-1, 2)])

    @property
    def work(self) -> dict[str, int]:
        return dict((self.end or self.last_pause).get("work", {}))

    @property
    def counters(self) -> dict[str, int]:
        return dict((self.end or self.last_pause).get("counters", {}))

    @property
    def length_ns(self) -> float:
        return float((self.pauses[:, START] + self.pauses[:, DURATION]).max(initial=self.end.get("time_ns", 0)))


def read_traces(paths: Sequence[Path]) -> list[Trace]:
    """A file that is missing, as when the VM never started, reads as empty. Large inputs use every core."""
    sizes = [path.stat().st_size if path.exists() else 0 for path in paths]
    windows = {path: _windows(path) if size else [] for path, size in zip(paths, sizes)}
    chunks = [(path, start, windows[path][-1] if windows[path] else Window({}, {}))
              for path, size in zip(paths, sizes) for start in range(0, size, CHUNK_BYTES)]
    if sum(sizes) <= CHUNK_BYTES:
        parts = [_read_chunk(chunk) for chunk in chunks]
    else:
        with ProcessPoolExecutor(min(len(chunks), len(os.sched_getaffinity(0))), initializer=_start_worker) as pool:
            parts = list(pool.map(_read_chunk, chunks))
    by_path = defaultdict(list)
    for (path, _, _), part in zip(chunks, parts):
        by_path[path].append(part)
    return [_joined(path, by_path[path], windows[path]) for path in paths]


def read_records(path: Path, visit: Callable[[Record], object], start: int = 0, length: float = math.inf) -> None:
    """Visits the records whose lines begin in a range of bytes. What `visit` trips over is an error in that line."""
    with open(path, "rb") as file:
        if start:
            file.seek(start - 1)
            file.readline()
        offset, limit = file.tell(), start + length
        for line in file:
            if offset >= limit:
                break
            try:
                record = ujson.loads(line)
                if offset == 0 and (record["type"] != "run" or record["format"] != FORMAT):
                    raise ValueError(f"the first record must be a `run` of format {FORMAT}")
                visit(record)
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                file.seek(0)
                number = 1 + sum(file.read(min(CHUNK_BYTES, offset - done)).count(b"\n")
                                 for done in range(0, offset, CHUNK_BYTES))
                reason = f"it has no {error}" if isinstance(error, KeyError) else error
                raise LabError(f"{path}:{number}: bad event: {reason}") from None
            offset += len(line)


def measurements(record: Record) -> Record:
    """The numeric fields of a collector's own event, less those that the VM adds."""
    return {name: value for name, value in record.items()
            if name not in ("id", "time_ns") and isinstance(value, (int, float))}


def _windows(path: Path) -> list[Window]:
    """Found in a quick pass of its own, so that the rest can be summed as it is read. Only the last may lack an end."""
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        lines = MARK_LINE.findall(content)
    windows = []
    begin: Record = {}
    for line in lines:
        with suppress(ValueError, KeyError, TypeError):  # The full reading names the line.
            mark = _totals(ujson.loads(line))
            windows += [Window(begin, mark)] if begin and mark["name"] == "end" else []
            begin = mark if mark["name"] == "begin" else {}
    return windows + [Window(begin, {})] * bool(begin)


def _totals(record: Record) -> Record:
    return record | {"time_ns": float(record["time_ns"]), "pauses": int(record["pauses"])}


def _since(begin: Record, totals: Record) -> Record:
    """Running totals, less what they were at the mark `begin`."""
    def less(name: str, value: object) -> object:
        if isinstance(value, dict):
            return _since(begin.get(name, {}), value)
        return value - begin.get(name, 0) if isinstance(value, (int, float)) and name not in LEVELS else value

    return {name: less(name, value) for name, value in totals.items()}


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    gc.disable()


def _read_chunk(chunk: tuple[Path, int, Window]) -> Trace:
    path, first_byte, window = chunk
    from_ns, to_ns = window.span_ns
    trace = Trace()
    columns: list[float] = []
    phase_ns, kinds = trace.phase_ns, trace.kinds

    def visit(record: Record) -> None:
        kind = record["type"]
        if kind == "pause":
            start, duration, safepoint = record["start_ns"], record["duration_ns"], record["safepoint_ns"]
            if not (start >= 0 and duration >= 0 and safepoint >= 0):
                raise ValueError("a time is negative")
            trace.process_pauses += 1
            if not from_ns <= start < to_ns:
                return
            before = after = committed = 0.0
            for space in record["before"]:
                before += space["used_bytes"]
            for space in record["after"]:
                after += space["used_bytes"]
                committed += space["committed_bytes"]
            for phase in record["phases"]:
                phase_ns[phase["name"]] += phase["duration_ns"]
            columns.extend((start - from_ns, duration, safepoint, before, after, committed))
            kinds[record["name"], record["cause"]] += 1
            trace.last_pause = record
        elif kind in ("concurrent", "stall") and "start_ns" in record:
            start, end = max(record["start_ns"], from_ns), min(record["start_ns"] + record["duration_ns"], to_ns)
            if start <= end:
                (trace.stalls if kind == "stall" else trace.concurrent).append((start - from_ns, end - start))
        elif kind == "run":
            trace.run = record
        elif kind == "end":
            trace.end = _totals(record)
        elif kind == "exhausted" and "needed_bytes" in record:
            trace.exhausted = record
        elif kind == MARK and "pauses" in record:  # Before there were marks, a module could use the name.
            _totals(record)
        elif from_ns <= record.get("time_ns", from_ns) < to_ns:
            _add_instant(trace, record, window)

    read_records(path, visit, first_byte, CHUNK_BYTES)
    trace.pauses = np.array(columns, dtype=float).reshape(-1, PAUSE_COLUMNS)
    return trace


def _add_instant(trace: Trace, record: Record, window: Window) -> None:
    if record["type"] == "ages":
        for age, size_bytes in enumerate(record["bytes_by_age"], 1):
            trace.bytes_by_age[age] += size_bytes
    elif record["type"] == "census":
        allocated_bytes = record["allocated_bytes"] - window.begin.get("work", {}).get("allocated_bytes", 0)
        trace.censuses.append(_census(record | {"allocated_bytes": max(0, allocated_bytes)}))
    else:
        trace.own_events.append(_since({"time_ns": window.span_ns[0]}, record) if window.begin else record)


def _census(record: Record) -> Census:
    by_class = np.array([record[f"{name}_bytes"] for name in BYTE_CLASSES], dtype=float)
    if by_class.sum() != record["heap_bytes"]:
        raise ValueError("the classes of the census do not add up to heap_bytes")
    return Census(record["trigger"] == "collection", int(record["allocated_bytes"]), by_class,
                  int(record["largest_free_bytes"]), np.array(record["holes"], dtype=float),
                  [(str(entry["name"]), int(entry["bytes"])) for entry in record["dead_classes"]],
                  int(record["map"]["cell_bytes"]),
                  np.array([record["map"][name] for name in BYTE_CLASSES], dtype=float))


def _joined(path: Path, parts: list[Trace], windows: list[Window]) -> Trace:
    whole = Trace()
    for part in parts:
        whole.run, whole.end = whole.run or part.run, part.end or whole.end
        whole.exhausted = whole.exhausted or part.exhausted
        whole.last_pause = part.last_pause or whole.last_pause
        for name in ("phase_ns", "kinds", "bytes_by_age"):
            for key, amount in getattr(part, name).items():
                getattr(whole, name)[key] += amount
        whole.concurrent += part.concurrent
        whole.stalls += part.stalls
        whole.process_pauses += part.process_pauses
        whole.censuses += part.censuses
        whole.own_events += part.own_events
    whole.pauses = np.concatenate([whole.pauses, *(part.pauses for part in parts)])
    if whole.end and whole.end["pauses"] != whole.process_pauses:
        raise LabError(f"{path} has {whole.process_pauses} pauses, but its last record counts {whole.end['pauses']}")
    whole.process_allocated_bytes = whole.work.get("allocated_bytes", 0)
    if windows:
        begin, end = windows[-1].begin, windows[-1].end or whole.end
        whole.windows = [_since(window.begin, window.end) for window in windows if window.end]
        whole.last_pause = _since(begin, whole.last_pause)
        whole.end = whole.end and _since(begin, end) | {name: whole.end[name] for name in LEVELS if name in whole.end}
    return whole
