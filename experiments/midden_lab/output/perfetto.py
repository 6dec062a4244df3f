"""One run as a trace in Chrome's JSON format, which ui.perfetto.dev opens."""

from collections.abc import Iterator
from pathlib import Path

import ujson

from ..events import BYTE_CLASSES, SAFEPOINT_PHASE, Record, measurements, read_records

PROCESS = 1
EVENTS, CENSUSES, PAUSES, FIRST_LANE = range(2, 6)  # Tracks are threads, shown in the order of their numbers.
TRACK_NAMES = {EVENTS: "Events", CENSUSES: "Censuses", PAUSES: "Pauses"}


def export_trace(events: Path, destination: Path) -> None:
    scratch = destination.with_name(destination.name + ".new")
    timeline = _Timeline()
    try:
        with open(scratch, "w", encoding="utf-8") as file:
            file.write('{"traceEvents":[\n')
            file.write(",\n".join(_json(_track_name(track, name)) for track, name in TRACK_NAMES.items()))
            read_records(events, lambda record: file.writelines(",\n" + _json(each) for each in timeline.add(record)))
            file.write("\n]}\n")
        scratch.replace(destination)
    finally:
        scratch.unlink(missing_ok=True)


class _Timeline:
    """Turns records into trace events, in the file's order."""

    def __init__(self) -> None:
        self.totals: dict[tuple[str, str], int] = {}
        self.lanes: list[tuple[str, int]] = []  # each further track's name, and the end of its last slice

    def add(self, record: Record) -> Iterator[Record]:
        kind = record["type"]
        if kind == "run":
            yield {"ph": "M", "name": "process_name", "args": {"name": record["collector"]}}
            yield _instant(0, record)  # Perfetto's clock starts at the first event, and so agrees with the log's.
        elif kind == "pause":
            yield from _pause(record)
            yield from self._changed_totals(record["start_ns"] + record["duration_ns"], record)
        elif kind == "concurrent":
            yield from self._in_lane("Concurrent work", f"Concurrent {record['name']}", record)
        elif kind == "stall" and "start_ns" in record:
            yield from self._in_lane("Stalls", f"Stall {record['name']}", record)
        elif kind == "census":
            yield _slice(CENSUSES, "Census", record["time_ns"], record["duration_ns"],
                         _fields(record, "id", "trigger", "dead_classes"))
            yield from _counters("census:", record["time_ns"],
                                 {f"{name}_bytes": record[f"{name}_bytes"] for name in (*BYTE_CLASSES, "largest_free")})
        elif kind == "end":
            yield _instant(record["time_ns"], record)
            yield from self._changed_totals(record["time_ns"], record)
        elif "time_ns" in record:
            yield _instant(record["time_ns"], record)
            yield from _counters(f"{kind}:", record["time_ns"], measurements(record))

    def _in_lane(self, track: str, name: str, record: Record) -> Iterator[Record]:
        """Slices on one track must nest, so those that overlap take a track each."""
        lanes, start_ns = self.lanes, record["start_ns"]
        lane = next((lane for lane, (title, end_ns) in enumerate(lanes) if title == track and end_ns <= start_ns),
                    len(lanes))
        if lane == len(lanes):
            lanes.append((track, 0))
            yield _track_name(FIRST_LANE + lane, track)
        lanes[lane] = (track, start_ns + record["duration_ns"])
        yield _slice(FIRST_LANE + lane, name, start_ns, record["duration_ns"],
                     _fields(record, "id", "cpu_ns", "thread"))

    def _changed_totals(self, time_ns: int, record: Record) -> Iterator[Record]:
        """A total that stays at zero gets no track."""
        for group in ("work", "counters"):
            changed = {name: total for name, total in record.get(group, {}).items()
                       if total != self.totals.get((group, name), 0)}
            self.totals.update(((group, name), total) for name, total in changed.items())
            yield from _counters(f"{group}:", time_ns, changed)


def _pause(record: Record) -> Iterator[Record]:
    start_ns = record["start_ns"]
    end_ns = start_ns + record["duration_ns"]
    yield _slice(PAUSES, f"Pause {record['name']}", start_ns, record["duration_ns"],
                 _fields(record, "id", "cause", "cpu_ns"))
    phase_start_ns = start_ns  # Phases carry only their lengths, so they are laid end to end.
    for phase in ({"name": SAFEPOINT_PHASE, "duration_ns": record["safepoint_ns"]}, *record["phases"]):
        if (length_ns := min(phase["duration_ns"], end_ns - phase_start_ns)) > 0:
            yield _slice(PAUSES, phase["name"], phase_start_ns, length_ns, {})
        phase_start_ns += phase["duration_ns"]
    # Perfetto holds a value until the next, so one series would show Eden as empty all the while that it fills.
    for name, time_ns, side, size in (("bytes before pause:", start_ns, "before", "used_bytes"),
                                      ("bytes after pause:", end_ns, "after", "used_bytes"),
                                      ("bytes committed:", end_ns, "after", "committed_bytes")):
        yield from _counters(name, time_ns, {space["name"]: space[size] for space in record[side]})


def _fields(record: Record, *names: str) -> Record:
    return {name: record[name] for name in names if name in record}


def _microseconds(time_ns: int) -> float:
    """The extra quarter brings back the exact nanosecond, whether the reader rounds or truncates."""
    return (time_ns + 0.25) / 1e3


def _track_name(track: int, name: str) -> Record:
    return {"ph": "M", "tid": track, "name": "thread_name", "args": {"name": name}}


def _slice(track: int, name: str, start_ns: int, duration_ns: int, details: Record) -> Record:
    return {"ph": "X", "tid": track, "name": name, "ts": _microseconds(start_ns), "dur": _microseconds(duration_ns),
            "args": details}


def _instant(time_ns: int, record: Record) -> Record:
    return {"ph": "i", "s": "t", "tid": EVENTS, "name": record["type"], "ts": _microseconds(time_ns), "args": record}


def _counters(group: str, time_ns: int, values: Record) -> Iterator[Record]:
    if values:
        yield {"ph": "C", "name": group, "ts": _microseconds(time_ns), "args": values}


def _json(event: Record) -> str:
    return ujson.dumps(event | {"pid": PROCESS})
