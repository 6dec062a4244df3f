import json

import numpy as np
import pytest
from stored import MIB, RUN, census, end, pause, write_events

from midden_lab import events
from midden_lab.errors import LabError
from midden_lab.figures.space import rebinned
from midden_lab.latency import read_latencies
from midden_lab.running import hotspot_log
from midden_lab.running.harness import Mark


def read(path):
    return events.read_traces([path])[0]


@pytest.mark.parametrize("chunk_bytes", [len(json.dumps(RUN)) + 1, 701, 5000])
def test_chunks_lose_and_repeat_no_line(tmp_path, monkeypatch, chunk_bytes):
    monkeypatch.setattr(events, "CHUNK_BYTES", chunk_bytes)
    pauses = [pause(1000 * n, 4 * n) for n in range(20)]
    trace = read(write_events(tmp_path / "e", [RUN, *pauses, end(pauses, 10 ** 6)]))
    assert trace.pauses[:, events.DURATION].tolist() == list(range(0, 80, 4))
    assert trace.phase_ns["copy"] == sum(range(20))


@pytest.mark.parametrize("line", ['{"type": "pause", "start_ns": 5', "", "[]", '{"type": "pause"}', "\0\0\0",
                                  json.dumps(pause(1, 8) | {"duration_ns": "8"}), json.dumps(pause(1, -8)),
                                  json.dumps(census(1, live_bytes=1))])
def test_a_bad_line_is_an_error_that_names_it(tmp_path, line):
    (tmp_path / "e").write_text(f"{json.dumps(RUN)}\n{json.dumps(pause(1, 1))}\n{line}\n{json.dumps(pause(9, 1))}\n")
    with pytest.raises(LabError, match="e:3: bad event"):
        read(tmp_path / "e")


def test_a_lost_pause_is_noticed(tmp_path):
    with pytest.raises(LabError, match="has 1 pauses, but its last record counts 2"):
        read(write_events(tmp_path / "e", [RUN, pause(1, 1), end([pause(1, 1)] * 2, 10)]))


def test_another_format_is_refused(tmp_path):
    with pytest.raises(LabError, match="e:1: .* format 1"):
        read(write_events(tmp_path / "e", [RUN | {"format": 2}]))


def test_a_killed_run_is_read_up_to_its_last_pause(tmp_path):
    trace = read(write_events(tmp_path / "e", [RUN, pause(100, 20)]))
    assert (trace.length_ns, trace.work["copied_bytes"]) == (120, 100 * MIB)


def test_fragmentation_counts_only_smaller_holes(tmp_path):
    taken, = read(write_events(tmp_path / "e", [RUN, census(1)])).censuses
    assert [taken.fragmentation(size) for size in (64, 128, MIB // 2, MIB)] == [0, 0.5, 0.5, 1]


def test_the_map_keeps_its_bytes_at_another_resolution(tmp_path):
    taken, = read(write_events(tmp_path / "e", [RUN, census(1)])).censuses
    cells = rebinned(taken, np.array([0, 1.5, 2.5, 8]) * MIB) / MIB
    assert cells.tolist() == [[1.5, 0.5, 0], [0, 0.5, 0.5], [0, 0, 0], [0, 0, 1], [0, 0, 0]]


def mark(name, time_ns, allocated_bytes):
    return end([], time_ns, type="mark", name=name, cpu_ns=2 * time_ns, work={"allocated_bytes": allocated_bytes})


@pytest.mark.parametrize("chunk_bytes", [701, 1 << 20])
def test_a_file_with_marks_is_read_as_its_last_window(tmp_path, monkeypatch, chunk_bytes):
    monkeypatch.setattr(events, "CHUNK_BYTES", chunk_bytes)
    records = [mark("begin", 100, 0), pause(110, 40), census(150), mark("end", 900, 700), pause(950, 12),
               mark("begin", 1000, 800), {"type": "concurrent", "start_ns": 990, "duration_ns": 30}, pause(1100, 8),
               census(1200), {"type": "stall", "start_ns": 1490, "duration_ns": 50}, mark("end", 1500, 1300),
               pause(1600, 16)]
    trace = read(write_events(tmp_path / "e", [RUN, *records, end(records, 2000)]))
    assert trace.stops.tolist() == [[100, 8], [490, 10]] and trace.concurrent == [(0, 20)]
    assert (trace.length_ns, trace.end["cpu_ns"], trace.work, trace.phase_ns["copy"]) == (
        500, 1000, {"allocated_bytes": 500}, 2)
    assert [each.allocated_bytes for each in trace.censuses] == [400]
    assert [window["time_ns"] for window in trace.windows] == [800, 500]


def test_dacapos_metered_latencies_of_the_last_iteration_are_read(tmp_path):
    for name, text in {"simple-10": "0, 1, 0", "metered-full-smoothing-9": "0, 2, 0", "metered-time-10": "100, 1.5",
                       "metered-full-smoothing-10": "5, 12, 0\n20, 23, 1\n"}.items():
        (tmp_path / f"dacapo-latency-usec-{name}.csv").write_text(text)
    assert read_latencies(tmp_path).tolist() == [7000, 3000]


def test_a_bad_latency_is_an_error_that_names_its_line(tmp_path):
    (tmp_path / "latency.txt").write_bytes(b"\xef\xbb\xbf10\r\n\r\n1.5 ms\r\n")
    with pytest.raises(LabError, match="latency.txt:3: "):
        read_latencies(tmp_path)


HOTSPOT_LOG = """\
[7000001000ns][1000ns][gc,init] Version: 17.0.9+9 (release)
[7009000000ns][9000000ns][gc     ] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 23M->3M(64M) 2.500ms
[7009001000ns][9001000ns][gc,cpu ] GC(0) User=0.01s Sys=0.02s Real=0.00s
[7012000000ns][12000000ns][gc     ] GC(1) Pause Full (System.gc()) 3M->1M(8M) 2,000ms
[7012002000ns][12002000ns][safepoint] Safepoint "G1CollectFull", Reaching safepoint: 700 ns, Total: 9 ns
[7013000000ns][13000000ns][safepoint] Safepoint "Cleanup", Reaching safepoint: 900 ns, Total: 9 ns
[7020000000ns][20000000ns][gc,marking] GC(2) Concurrent Mark 4.000ms
[7021000000ns][21000000ns][gc     ] GC(2) Concurrent Mark Cycle 6.000ms
"""


def test_hotspot_log_becomes_events():
    run, young, full, mark, last = hotspot_log.events(HOTSPOT_LOG.splitlines(), "g1", 30_000_000)
    assert run["jdk"] == "17.0.9+9 (release)"
    assert (young["cause"], young["start_ns"], young["duration_ns"]) == ("G1 Evacuation Pause", 6_499_300, 2_500_700)
    assert young["after"] == [{"name": "heap", "used_bytes": 3 * MIB, "committed_bytes": 64 * MIB}]
    assert (full["name"], full["cause"], full["duration_ns"]) == ("Full", "System.gc()", 2_000_000)
    assert (mark["name"], mark["start_ns"]) == ("Mark", 16_000_000)
    assert (last["pauses"], last["pause_cpu_ns"]) == (2, 30_000_000)


def test_marks_are_put_on_the_clock_of_hotspots_log(tmp_path):
    window = (Mark(7_009_500_000, 100, 0), Mark(7_015_000_000, 350, 0))
    trace = read(write_events(tmp_path / "e", hotspot_log.events(HOTSPOT_LOG.splitlines(), "g1", 10 ** 8, [window])))
    assert (trace.stops.tolist(), trace.length_ns) == ([[500_000, 2_000_000]], 5_500_000)
    assert (trace.end["cpu_ns"], trace.end["pause_cpu_ns"], trace.concurrent) == (250, 0, [])


def hotspot_records(collector, kind, *lines):
    log = [f"[{ms}000000ns][{ms}000000ns][{tags}] {message}" for ms, tags, message in lines]
    return [record for record in hotspot_log.events(log, collector, 10 ** 9) if record["type"] == kind]


def test_zgcs_stalls_and_generations_are_read():
    lines = [(10, "gc,phases", "GC(0) Y: Pause Mark Start (Major) 0.011ms"),
             (90, "gc", "Allocation Stall (pool (1)) 53.5ms"),
             (95, "gc", "GC(0) Major Collection (System.gc()) 6M(25%)->24M(100%) 0.113s")]
    stall, = hotspot_records("z", "stall", *lines)
    assert (stall["start_ns"], stall["duration_ns"]) == (36_500_000, 53_500_000)
    assert [(each["name"], each["cause"]) for each in hotspot_records("z", "pause", *lines)] == [
        ("Mark Start", "System.gc()")]


def test_shenandoahs_pacing_and_failed_allocations_are_stalls():
    stalls = hotspot_records(
        "shenandoah", "stall", (100, "gc", "Trigger: Learning 1 of 5."),
        (160, "gc,stats", "Allocation pacing accrued:"), (160, "gc,stats", "     30 of   326 ms (  9.2%): main"),
        (160, "gc,stats", "     11 of   326 ms (  3.4%): Other"),
        (160, "gc,stats", "     41 of   326 ms ( 12.6%): <total>"), (200, "gc", "Failed to allocate TLAB, 256K"),
        (201, "gc", "Trigger: Handle Allocation Failure"),
        (210, "gc", "GC(7) Pause Degenerated GC (Mark) 22M->10M(24M) 4.000ms"))
    assert [(each["start_ns"] // 10 ** 6, each["duration_ns"] // 10 ** 6) for each in stalls] == [
        (110, 10), (130, 10), (150, 10), (200, 6)]


def test_a_hotspot_pause_in_an_unknown_shape_is_not_skipped():
    with pytest.raises(LabError, match="line 1"):
        list(hotspot_log.events(["[1ns][1ns][gc] GC(0) Pause Young 1.5s"], "g1", 1))
