"""`midden-lab export`. Traces are read as Perfetto reads them: it truncates microseconds to whole nanoseconds."""

import json
from collections import defaultdict

import pytest
from stored import MIB, MS, RUN, census, end, pause, write_events

from midden_lab.output.perfetto import export_trace


@pytest.fixture
def exported(tmp_path):
    def export(*records):
        export_trace(write_events(tmp_path / "e.jsonl", [RUN, *records]), tmp_path / "trace.json")
        return json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    return export


def slices(trace):
    return [(event["name"], int(event["ts"] * 1000), int(event["dur"] * 1000)) for event in trace if event["ph"] == "X"]


def counters(trace):
    series = defaultdict(list)
    for event in trace:
        if event["ph"] == "C":
            for name, value in event["args"].items():
                series[f"{event['name']} {name}"].append((int(event["ts"] * 1000), value))
    return series


def concurrent(name, start_ns, duration_ns):
    return {"type": "concurrent", "name": name, "start_ns": start_ns, "duration_ns": duration_ns}


def test_phases_follow_the_safepoint_and_stay_inside_their_pause(exported):
    trace = exported(pause(2 * MS, 4 * MS, safepoint_ns=MS + 7))
    assert slices(trace) == [("Pause Young", 2 * MS, 4 * MS), ("Stop threads", 2 * MS, MS + 7),
                             ("roots", 3 * MS + 7, MS), ("cards", 4 * MS + 7, MS), ("copy", 5 * MS + 7, MS - 7)]
    assert len({event["tid"] for event in trace if event["ph"] == "X"}) == 1


@pytest.mark.parametrize("first_ns", [0, 24 * 3600 * 1000 * MS])
def test_times_are_exact_to_the_nanosecond(exported, first_ns):
    times = [(first_ns + n * (MS + 1), 258_000 + n) for n in range(1000)]
    trace = exported(*(pause(*each, phases=[]) for each in times))
    assert slices(trace) == [("Pause Young", *each) for each in times]


def test_the_timeline_starts_with_the_vm(exported):
    first = min((event for event in exported(pause(2 * MS, MS)) if "ts" in event), key=lambda event: event["ts"])
    assert (int(first["ts"] * 1000), first["args"]) == (0, RUN)


def test_slices_that_overlap_are_on_different_named_tracks(exported):
    trace = exported(pause(2 * MS, 4 * MS), census(5 * MS), concurrent("A", MS, 4 * MS),
                     concurrent("B", 3 * MS, 4 * MS), concurrent("C", 5 * MS, 4 * MS))
    track = {event["name"]: event["tid"] for event in trace if event["ph"] == "X"}
    assert len({track[name] for name in ("Pause Young", "Census", "Concurrent A", "Concurrent B")}) == 4
    assert track["Concurrent C"] == track["Concurrent A"]
    assert set(track.values()) <= {event["tid"] for event in trace if event["name"] == "thread_name"}


def test_spaces_censuses_and_a_collectors_own_events_are_counters(exported):
    series = counters(exported(pause(2 * MS, 4 * MS), census(7 * MS),
                               {"type": "mine", "id": 0, "time_ns": 9 * MS, "lines": 3, "sizes": [1]}))
    assert series["bytes before pause: Eden Space"] == [(2 * MS, MIB)]
    assert series["bytes after pause: Eden Space"] == [(6 * MS, MIB // 4)]
    assert series["bytes committed: Eden Space"] == [(6 * MS, 2 * MIB)]
    assert series["census: dead_bytes"] == [(7 * MS, MIB)]
    assert {name: series[name] for name in series if name.startswith("mine")} == {"mine: lines": [(9 * MS, 3)]}


def test_totals_are_drawn_where_they_change_and_up_to_the_end(exported):
    pauses = [pause(n * MS, MS, counters={"cycles": cycles, "failures": 0}) for n, cycles in enumerate((0, 1, 1))]
    series = counters(exported(*pauses, end(pauses, 9 * MS, counters={"cycles": 2, "failures": 0})))
    assert series["counters: cycles"] == [(2 * MS, 1), (9 * MS, 2)]
    assert "counters: failures" not in series


def test_the_trace_goes_beside_the_events_or_to_a_file_that_can_be_written(tmp_path, lab):
    write_events(tmp_path / "events.jsonl", [RUN, pause(MS, MS, phases=[])])
    lab("export", ".")
    assert slices(json.loads((tmp_path / "events.trace.json").read_text())["traceEvents"]) == [("Pause Young", MS, MS)]
    (tmp_path / "folder").mkdir()
    for out in ("folder", "missing/trace.json"):
        assert f"cannot write {out}:" in lab("export", ".", "--out", out, code=1).stderr
