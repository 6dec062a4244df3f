"""Reads event files (docs/events.md). A bad line is an error: skipping one could hide the longest pause."""

import gc
import math
import os
import signal
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import ujson

from .errors import LabError

FORMAT = 1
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


@dataclass
class Trace:
    """What the lab keeps of one event file."""

    run: Record = field(default_factory=dict)
    end: Record = field(default_factory=dict)  # empty if the run was killed
    last_pause: Record = field(default_factory=dict)
    pauses: Array = field(default_factory=lambda: np.empty((0, PAUSE_COLUMNS)))
    phase_ns: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    kinds: defaultdict[tuple[str, str], int] = field(default_factory=lambda: defaultdict(int))  # by name and cause
    bytes_by_age: defaultdict[int, float] = field(default_factory=lambda: defaultdict(float))
    concurrent: list[tuple[float, float]] = field(default_factory=list)  # start and duration
    censuses: list[Census] = field(default_factory=list)
    own_events: list[Record] = field(default_factory=list)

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
    chunks = [(path, start) for path, size in zip(paths, sizes) for start in range(0, size, CHUNK_BYTES)]
    if sum(sizes) <= CHUNK_BYTES:
        parts = [_read_chunk(chunk) for chunk in chunks]
    else:
        with ProcessPoolExecutor(min(len(chunks), len(os.sched_getaffinity(0))), initializer=_start_worker) as pool:
            parts = list(pool.map(_read_chunk, chunks))
    by_path = defaultdict(list)
    for (path, start), part in zip(chunks, parts):
        by_path[path].append(part)
    return [_joined(path, by_path[path]) for path in paths]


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


def read_latencies(path: Path) -> Array:
    """A program's own record of its requests: one latency a line, in nanoseconds."""
    lines = path.read_bytes().splitlines() if path.exists() else []
    for number, line in enumerate(lines, 1):
        if not line.strip().isdigit():
            raise LabError(f"{path}:{number}: a latency must be a whole number of nanoseconds")
    return np.array([int(line) for line in lines], dtype=float)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    gc.disable()


def _read_chunk(chunk: tuple[Path, int]) -> Trace:
    trace = Trace()
    columns: list[float] = []
    phase_ns, kinds = trace.phase_ns, trace.kinds

    def visit(record: Record) -> None:
        kind = record["type"]
        if kind == "pause":
            before = after = committed = 0.0
            for space in record["before"]:
                before += space["used_bytes"]
            for space in record["after"]:
                after += space["used_bytes"]
                committed += space["committed_bytes"]
            for phase in record["phases"]:
                phase_ns[phase["name"]] += phase["duration_ns"]
            start, duration, safepoint = record["start_ns"], record["duration_ns"], record["safepoint_ns"]
            if not (start >= 0 and duration >= 0 and safepoint >= 0):
                raise ValueError("a time is negative")
            columns.extend((start, duration, safepoint, before, after, committed))
            kinds[record["name"], record["cause"]] += 1
            trace.last_pause = record
        elif kind == "ages":
            for age, size_bytes in enumerate(record["bytes_by_age"], 1):
                trace.bytes_by_age[age] += size_bytes
        elif kind == "concurrent":
            trace.concurrent.append((float(record["start_ns"]), float(record["duration_ns"])))
        elif kind == "census":
            trace.censuses.append(_census(record))
        elif kind == "run":
            trace.run = record
        elif kind == "end":
            trace.end = record | {"time_ns": float(record["time_ns"]), "pauses": int(record["pauses"])}
        else:
            trace.own_events.append(record)

    read_records(chunk[0], visit, chunk[1], CHUNK_BYTES)
    trace.pauses = np.array(columns, dtype=float).reshape(-1, PAUSE_COLUMNS)
    return trace


def _census(record: Record) -> Census:
    by_class = np.array([record[f"{name}_bytes"] for name in BYTE_CLASSES], dtype=float)
    if by_class.sum() != record["heap_bytes"]:
        raise ValueError("the classes of the census do not add up to heap_bytes")
    return Census(record["trigger"] == "collection", int(record["allocated_bytes"]), by_class,
                  int(record["largest_free_bytes"]), np.array(record["holes"], dtype=float),
                  [(str(entry["name"]), int(entry["bytes"])) for entry in record["dead_classes"]],
                  int(record["map"]["cell_bytes"]),
                  np.array([record["map"][name] for name in BYTE_CLASSES], dtype=float))


def _joined(path: Path, parts: list[Trace]) -> Trace:
    whole = Trace()
    for part in parts:
        whole.run, whole.end = whole.run or part.run, part.end or whole.end
        whole.last_pause = part.last_pause or whole.last_pause
        for name in ("phase_ns", "kinds", "bytes_by_age"):
            for key, amount in getattr(part, name).items():
                getattr(whole, name)[key] += amount
        whole.concurrent += part.concurrent
        whole.censuses += part.censuses
        whole.own_events += part.own_events
    whole.pauses = np.concatenate([whole.pauses, *(part.pauses for part in parts)])
    if whole.end and whole.end["pauses"] != len(whole.pauses):
        raise LabError(f"{path} has {len(whole.pauses)} pauses, but its last record counts {whole.end['pauses']}")
    return whole
