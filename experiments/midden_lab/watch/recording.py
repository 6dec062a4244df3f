"""What -XX:+GCWatch wrote: the `watch` records of an event file, which docs/events.md describes."""

import json
from bisect import bisect_right
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from typing import Any

Record = dict[str, Any]
VIEW_KINDS = ("start", "before", "after", "limit", "exit")
WATCHED, OTHER, FREE, RESERVE = range(4)  # What a view's run of memory holds.


@dataclass(frozen=True)
class Recording:
    records: list[Record]
    end: Record | None  # None if the VM was killed.

    @property
    def views(self) -> list[Record]:
        return [record for record in self.records if record["kind"] in VIEW_KINDS]


def read_recording(events: Path) -> Recording:
    """A VM that was killed leaves steps with no view after them to be drawn on. Those are dropped."""
    with events.open("rb") as lines:
        records = [json.loads(line) for line in lines if line.startswith(b'{"type":"watch"') and line.endswith(b"\n")]
    end = records.pop() if records and records[-1]["kind"] == "end" else None
    while records and records[-1]["kind"] not in ("after", "limit", "exit"):
        records.pop()
    recording = Recording(records, end)
    for view in recording.views:
        view["spaces"] += _unnamed_spaces(view)
    return recording


def _unnamed_spaces(view: Record) -> list[Record]:
    """What lies between the named ones, where that has a watched object. A collector that names none has one."""
    found, reached = [], view["runs"][0][0]
    named = sorted((space["start"], space["end"]) for space in view["spaces"])
    for start, end in [*named, (view["runs"][-1][1], 0)]:
        if not named or (reached < start and bytes_by_kind(view, reached, start)[WATCHED]):
            found.append({"name": "Heap", "start": reached, "end": start})
        reached = max(reached, end)
    return found


def spaces_of(view: Record) -> dict[int, Record]:
    """By their starts."""
    return {space["start"]: space for space in view["spaces"]}


def space_name(view: Record, address: int) -> str:
    return next((str(space["name"]) for space in spaces_of(view).values() if space["start"] <= address < space["end"]),
                "the heap")


def bytes_by_kind(view: Record, start: int, end: int) -> list[int]:
    """How much of a range is in each kind of run."""
    totals, runs = [0, 0, 0, 0], view["runs"]
    for index in range(bisect_right(runs, start, key=itemgetter(1)), len(runs)):
        run_start, run_end, kind = runs[index]
        if run_start >= end:
            break
        totals[kind] += min(run_end, end) - max(run_start, start)
    return totals
