"""The log, the event file, the census and heap dumps, as a user of `midden` sees them."""

import fcntl
import os
import re
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from programs import BUILD, COLLECTING, COLLECTORS, command, read, run

BYTE_CLASSES = ["live", "dead", "padding", "free", "reserve"]
VISUALVM = Path("/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar")


@pytest.mark.parametrize("collector", COLLECTING)
def test_log_events_and_census_agree(collector, events):
    flags = [f"-XX:GC={collector}", f"-XX:GCEvents={events}", "-XX:+GCCensus", "-Xlog:gc"]
    log = run("explicit 30000", *flags).stdout
    first, *_, last = read(events)
    pauses = read(events, "pause")
    assert (first["type"], first["format"], first["collector"], last["type"]) == ("run", 1, collector, "end")
    assert [pause["id"] for pause in pauses] == list(range(last["pauses"]))
    assert last["pause_ns"] == sum(pause["duration_ns"] for pause in pauses)
    assert 60000 * 1016 < last["work"]["allocated_bytes"] < 60000 * 1016 + (4 << 20)
    for pause, later in zip(pauses, pauses[1:]):
        assert pause["start_ns"] + pause["duration_ns"] <= later["start_ns"]
        assert pause["safepoint_ns"] + sum(phase["duration_ns"] for phase in pause["phases"]) <= pause["duration_ns"]
    assert [pause["cause"] for pause in pauses].count("System.gc()") == 1

    lines = re.findall(r"^\[\d+\.\d{3}s\]\[info\]\[gc\] GC\((\d+)\) Pause .* \d+M->\d+M\(\d+M\) ([\d.]+)ms$", log, re.M)
    assert lines == [(str(pause["id"]), f"{(pause['duration_ns'] + 500) // 1000 / 1000:.3f}") for pause in pauses]

    censuses = {census["id"]: census for census in read(events, "census")}
    for pause in pauses:
        census = censuses[pause["id"]]
        assert census["heap_bytes"] == sum(space["committed_bytes"] for space in pause["after"])
        assert census["heap_bytes"] == sum(census[f"{kind}_bytes"] for kind in BYTE_CLASSES)
        assert sum(census["holes"]) == census["free_bytes"] >= census["largest_free_bytes"]
        assert all(sum(census["map"][kind]) == census[f"{kind}_bytes"] for kind in BYTE_CLASSES)


def test_interval_census_falls_at_the_same_points_under_every_collector(events):
    def points(collector):
        run("churn 10000", f"-XX:GC={collector}", f"-XX:GCEvents={events}", "-XX:GCCensusInterval=2m")
        return [census["allocated_bytes"] for census in read(events, "census")]

    for collector in COLLECTORS:
        taken = points(collector)
        assert len(taken) >= 5
        assert all(0 < (number << 21) - at <= 1016 for number, at in enumerate(taken, 1)), collector


@pytest.mark.parametrize("collector", COLLECTING)
def test_instruments_allocate_nothing_on_the_java_heap(collector, events):
    for flags in [], [f"-XX:GCEvents={events}", "-XX:+GCCensus", "-XX:+VerifyGC"]:
        assert run("allocated 50000", f"-XX:GC={collector}", *flags).stdout == f"{50000 * 1016}\n"


def test_stress_counts_objects_whatever_the_threads(events):
    def collections(threads):
        run(f"threads {threads}", "-Xmx256m", "-Xms256m", "-XX:GCStress=1000", f"-XX:GCEvents={events}")
        return len(read(events, "pause"))

    assert 40 <= collections(1) <= collections(8) <= collections(1) + 1


def test_disabled_explicit_collection_does_not_happen(events):
    run("explicit 1", "-XX:+DisableExplicitGC", f"-XX:GCEvents={events}")
    assert read(events, "pause") == []


@pytest.mark.parametrize("arguments, code, errors", [("exit 20000", 3, 0), ("exhaust 1", 1, 1)])
def test_abrupt_ends_still_write_the_end_record(arguments, code, errors, events):
    run(arguments, f"-XX:GCEvents={events}", code=code)
    assert read(events)[-1]["out_of_memory_errors"] == errors


def test_killed_run_leaves_whole_records(events):
    with subprocess.Popen(command([f"-XX:GCEvents={events}"], f"churn {1 << 60}")) as process:
        while process.poll() is None and (not events.exists() or events.stat().st_size < 200_000):
            time.sleep(0.001)
        # A stopped process is not inside a write, which is the one moment that a kill could cut short.
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        process.kill()
    assert len(read(events, "pause")) > 50
    assert read(events, "end") == []


def test_full_disk_is_reported_and_leaves_whole_records(events):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    done = run("churn 200000", f"-XX:GCEvents={events}", preexec_fn=limit)
    assert done.stderr.count("cannot write events") == 1
    assert len(read(events, "pause")) > 3
    assert read(events, "end") == []


def test_any_argument_is_recorded_as_text(events):
    argument = '-Dodd="\\\n\t}é😀'
    run("churn 1", argument, f"-XX:GCEvents={events}")
    assert argument in read(events)[0]["arguments"]


@pytest.mark.parametrize("collector", COLLECTORS)
def test_tiny_heap_fails_cleanly(collector):
    done = run("exhaust 1", f"-XX:GC={collector}", "-Xmx1m", code=1)
    assert re.search("OutOfMemoryError|too small|at least", done.stdout + done.stderr)


@pytest.mark.skipif("refcount" not in COLLECTORS, reason="needs the counting collector")
def test_leaked_cycles_are_named_once():
    errors = run("cycles 0", "-XX:GC=refcount", code=1).stderr
    assert errors.count("unreachable cycles") == 1
    assert re.search(r"\d+ bytes in \d{5,} of Instrumented\$Node", errors)


def test_out_of_memory_with_much_free_names_the_largest_hole_once(events):
    done = run("holes 3", "-XX:GC=marksweep", f"-XX:GCEvents={events}")
    [said] = re.findall(r"no room for (\d+) bytes: (\d+) bytes .* are free, .* largest hole has (\d+)", done.stderr)
    [record] = read(events, "exhausted")
    assert tuple(map(int, said)) == (record["needed_bytes"], record["free_bytes"], record["largest_free_bytes"])
    assert record["largest_free_bytes"] < record["needed_bytes"] < record["free_bytes"]
    assert done.stdout == "failed 3 times\n"


def test_out_of_memory_in_a_full_heap_says_nothing_of_holes():
    assert "hole" not in run("exhaust 1", "-XX:GC=markcompact", code=1).stderr


def test_second_process_leaves_an_event_file_that_is_in_use(events):
    with events.open("w") as first:
        fcntl.flock(first, fcntl.LOCK_EX)
        print("{}", file=first, flush=True)
        done = run("churn 1", f"-XX:GCEvents={events}")
    [other] = events.parent.glob("events.jsonl.*")
    assert events.read_text() == "{}\n" and read(other)[-1]["type"] == "end" and str(other) in done.stderr


def test_histogram_counts_live_objects():
    histogram = run("explicit 1000", "-XX:+PrintClassHistogramAfterFullGC").stdout
    assert re.search(r"^ +\d+: +5000 +120000  Instrumented\$Node$", histogram, re.M)
    rows = [row.split() for row in histogram.splitlines()[2:]]
    assert rows[-1] == ["Total", *(str(sum(int(row[column]) for row in rows[:-1])) for column in (1, 2))]


def test_heap_dump_never_overwrites_or_stays_half_written(tmp_path):
    dump = tmp_path / "dump.hprof"
    flags = ["-XX:+HeapDumpOnOutOfMemoryError", f"-XX:HeapDumpPath={dump}"]
    done = run("exhaust 1", *flags, code=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9999, 9999)))
    assert "File too large" in done.stdout and not dump.exists()
    dump.write_text("precious")
    assert "File exists" in run("exhaust 1", *flags, code=1).stdout
    assert dump.read_text() == "precious"


@pytest.mark.skipif(not VISUALVM.exists(), reason="needs Debian's visualvm")
def test_visualvm_reads_the_heap_dump(tmp_path):
    done = run("exhaust 1234", "-XX:+HeapDumpOnOutOfMemoryError", f"-XX:HeapDumpPath={tmp_path}", code=1)
    assert "Heap dump file created" in done.stdout
    [dump] = tmp_path.glob("java_pid*.hprof")
    java = Path(os.environ["MIDDEN_JDK"]) / "bin/java"
    reader = [java, "-XX:TieredStopAtLevel=1", "-cp", VISUALVM, Path(__file__).with_name("DumpReader.java"), dump]
    assert subprocess.check_output(reader, text=True).splitlines() == [
        "nodes 1234",
        "first 1233 [0.5]",
        "java.vm.specification.version 17",
        "unrooted 0",
        "hoard in exhaust under main of Instrumented.java",
    ]


@pytest.mark.parametrize("program", ["OldToYoung", "NullStoresAndClones", "References", "GraphShadow"])
def test_every_reference_load_takes_the_read_barrier(program, events):
    flags = [f"-XX:GC={BUILD}/tests/modules/libread_barrier.so", "-XX:GCStress=4999", f"-XX:GCEvents={events}"]
    output = subprocess.check_output(
        [BUILD / "bin/midden", "-Xmx32m", *flags, "-cp", BUILD / "tests/java/gc", program], text=True, timeout=300
    )
    assert output + "exit 0\n" == (Path(__file__).parents[1] / f"java/gc/{program}.out").read_text()
    assert read(events)[-1]["counters"]["healed_slots"] > 1000


def test_verification_names_the_slot_of_a_missed_barrier(tmp_path):
    flags = [f"-XX:GC={BUILD}/tests/modules/libfaulty.so", "-XX:Fault=missed_barrier", "-XX:+VerifyGC", "-Xmx32m"]
    done = subprocess.run(
        [BUILD / "bin/midden", *flags, "-cp", BUILD / "tests/java/gc", "OldToYoung"],
        capture_output=True, text=True, cwd=tmp_path, timeout=120,
    )
    assert done.returncode != 0
    assert re.search(r"VerifyGC before GC\(\d+\): the slot at offset \d+ of the \S+ at 0x.*clean card", done.stderr)


def test_age_log_has_hotspots_lines():
    flags = ["-Xms16m", "-Xmn10m", "-XX:TargetSurvivorRatio=25", "-XX:Tenuring=fixed", "-XX:MaxTenuringThreshold=3"]
    lines = re.findall(r"\[gc,age\] GC\(\d+\) (.*)", run("explicit 30000", *flags, "-Xlog:gc+age").stdout)
    assert lines[:2] == ["Desired survivor size 262144 bytes, new threshold 3 (max threshold 3)",
                         "Age table with threshold 3 (max threshold 3)"]
    assert re.fullmatch(r"- age   1: +(\d+) bytes, +\1 total", lines[2])
