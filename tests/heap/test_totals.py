"""The running totals of the event file: marks, the collector's time on the mutators, and performance counters."""

import os
from pathlib import Path

import pytest
from programs import BUILD, COLLECTING, read, run


def measure(work, events, *flags):
    run(work, f"-XX:GCEvents={events}", *flags, program="midden.Window")
    begin, end = read(events, "mark")
    assert (begin["name"], end["name"]) == ("begin", "end")
    return begin, end


def between_marks(events, kind):
    records = read(events)
    first, last = (index for index, record in enumerate(records) if record["type"] == "mark")
    return [record for record in records[first:last] if record["type"] == kind]


def count(work, events, counters, *flags):
    marks = measure(work, events, f"-XX:GCEventCounters={counters}", *flags)
    if "hardware" not in marks[0]:
        pytest.skip(read(events)[0]["hardware_unavailable"])
    return marks


def stolen_ns():
    return int(Path("/proc/stat").read_text().split()[8]) * 10**9 // os.sysconf("SC_CLK_TCK")


def count_task_clock(events, *flags):
    """The last mark, and how much time a hypervisor took meanwhile: `task_clock` counts that, and CPU clocks do not."""
    before_ns = stolen_ns()
    _, end = count("replace", events, "task_clock", *flags)
    return end, stolen_ns() - before_ns


@pytest.mark.parametrize("collector", COLLECTING)
def test_marks_bound_the_window_and_carry_every_total(collector, events):
    begin, end = measure("churn", events, f"-XX:GC={collector}")
    pauses = between_marks(events, "pause")
    assert set(begin) == set(read(events)[-1]) | {"name"}
    assert end["work"]["allocated_bytes"] - begin["work"]["allocated_bytes"] == 50000 * 1016
    assert end["pauses"] - begin["pauses"] == len(pauses) > 0
    assert end["pause_ns"] - begin["pause_ns"] == sum(pause["duration_ns"] for pause in pauses)
    assert all(begin["time_ns"] < pause["start_ns"] <= end["time_ns"] - pause["duration_ns"] for pause in pauses)
    running = [record["mutator_gc_ns"] for record in (begin, *pauses, end)]
    assert running == sorted(running) and 0 < running[0] < running[-1]


def test_marks_do_nothing_without_an_event_file():
    assert run("nothing", program="midden.Window").stderr == ""


def test_waiting_in_the_collector_is_a_stall_that_outlives_its_thread(events):
    begin, end = measure("large", events, f"-XX:GC={BUILD}/tests/modules/libstalling.so", "-Xms128m", "-Xmx128m")
    stalls = between_marks(events, "stall")
    longest = max(stalls, key=lambda stall: stall["duration_ns"])
    assert longest["name"] == "Allocation" and longest["duration_ns"] >= 30_000_000
    assert begin["time_ns"] < longest["start_ns"] < end["time_ns"] - longest["duration_ns"]
    assert end["stall_ns"] - begin["stall_ns"] == sum(stall["duration_ns"] for stall in stalls)
    assert end["mutator_gc_ns"] - begin["mutator_gc_ns"] >= longest["duration_ns"]
    assert 25_000_000 < end["mutator_wait_ns"] - begin["mutator_wait_ns"] <= end["mutator_gc_ns"]
    assert end["pauses"] == 0


def test_interpreted_run_says_so_and_spends_nothing_on_compiling(events):
    _, end = measure("churn", events, "-Xint")
    assert (read(events)[0]["mode"], end["compile_cpu_ns"]) == ("interpreted", 0)


def test_default_counters_are_given_or_their_absence_is_explained(events):
    _, end = measure("nothing", events)
    if "hardware" in end:
        assert set(end["hardware"]["mutator"]) == {"cycles", "instructions", "cache_misses"}
    assert ("hardware" in end) != read(events)[0].get("hardware_unavailable", "").startswith("perf_event_open cannot")


def test_page_faults_go_to_whoever_touches_the_pages(events):
    """The mutator is first to touch one half of the heap, and the collector, copying 5 MB, the other."""
    flags = ["-Xms400m", "-Xmx400m", "-XX:-UseTransparentHugePages"]
    begin, end = count("replace", events, "page_faults", "-XX:GC=semispace", *flags)
    assert begin["hardware"]["collector"] == {"page_faults": 0} and begin["hardware"]["mutator"]["page_faults"] > 0
    assert end["pauses"] == 1 and end["hardware"]["counted_percent"] == 100
    assert 0 < end["hardware"]["collector"]["page_faults"] <= 2 * end["work"]["copied_bytes"] / 4096


@pytest.mark.parametrize("collector", ["parallel", "cms"])
def test_collector_is_charged_for_its_workers_and_its_concurrent_phases(collector, events):
    """Two clocks of the kernel's count the same CPU time, so they agree however busy the machine is."""
    end, stolen = count_task_clock(events, f"-XX:GC={collector}")
    counted = {share: end["hardware"][share]["task_clock"] for share in ("mutator", "collector")}
    for count_ns, cpu_ns in [(counted["collector"], end["pause_cpu_ns"] + end["concurrent_cpu_ns"]),
                             (sum(counted.values()), end["cpu_ns"] - end["compile_cpu_ns"])]:
        assert 0.7 * cpu_ns <= count_ns <= 1.3 * cpu_ns + stolen


def test_compiler_is_in_neither_share(events):
    end, stolen = count_task_clock(events, "-Xcomp")
    counted_ns = sum(end["hardware"][share]["task_clock"] for share in ("mutator", "collector"))
    assert counted_ns == pytest.approx(end["cpu_ns"] - end["compile_cpu_ns"], abs=end["compile_cpu_ns"] / 2 + stolen)


def test_unknown_counter_is_refused_with_the_choices(events):
    done = run("churn 1", f"-XX:GCEvents={events}", "-XX:GCEventCounters=cycles,misses", code=1)
    assert "no counter 'misses'" in done.stderr and "cache_misses" in done.stderr
