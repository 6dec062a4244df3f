"""Events and output folders with known contents, for testing what reads them."""

import csv
import json
import time
from dataclasses import asdict

from midden_lab.running.store import CENSUS, OK, TIMED, Job, Outcome, Store, write_json
from midden_lab.study.model import MIDDEN, Collector, Program, Study

MS, MIB = 1_000_000, 1 << 20
RUN = {"type": "run", "format": 1, "collector": "any", "version": "0", "commit": "abc123", "jdk": "17"}


def pause(start_ns, duration_ns, **fields):
    def spaces(used_bytes):
        return [{"name": name, "used_bytes": used_bytes, "committed_bytes": 2 * MIB}
                for name in ("Eden Space", "Survivor Space", "Old Gen")]

    work = dict.fromkeys(("allocated_bytes", "marked_bytes", "copied_bytes", "promoted_bytes", "swept_bytes",
                          "barrier_slow_paths"), 100 * MIB)
    return {"type": "pause", "id": 0, "name": "Young", "cause": "Allocation Failure", "start_ns": start_ns,
            "duration_ns": duration_ns, "safepoint_ns": 0, "cpu_ns": duration_ns,
            "phases": [{"name": name, "duration_ns": duration_ns // 4} for name in ("roots", "cards", "copy")],
            "before": spaces(MIB), "after": spaces(MIB // 4), "work": work, "counters": {}, "side_table_bytes": 4096,
            **fields}


def census(allocated_bytes, trigger="collection", **fields):
    """Of 4 MiB: half is live, a quarter dead, and the free quarter is half in 64-byte holes."""
    holes = [0] * 20
    holes[6] = holes[19] = MIB // 2
    return {"type": "census", "time_ns": allocated_bytes, "duration_ns": MS, "trigger": trigger,
            "allocated_bytes": allocated_bytes, "heap_bytes": 4 * MIB, "live_bytes": 2 * MIB, "dead_bytes": MIB,
            "padding_bytes": 0, "free_bytes": MIB, "reserve_bytes": 0, "largest_free_bytes": MIB // 2, "holes": holes,
            "dead_classes": [{"name": "Ring", "objects": 1, "bytes": MIB}],
            "map": {"cell_bytes": MIB, "live": [MIB, MIB, 0, 0], "dead": [0, 0, MIB, 0], "padding": [0] * 4,
                    "free": [0, 0, 0, MIB], "reserve": [0] * 4}, **fields}


def end(records, time_ns, **fields):
    pauses = [record for record in records if record["type"] == "pause"]
    return {"type": "end", "time_ns": time_ns, "pauses": len(pauses), "concurrent_cpu_ns": 0, "out_of_memory_errors": 0,
            "pause_cpu_ns": sum(record["cpu_ns"] for record in pauses), "work": {"allocated_bytes": 100 * MIB},
            "counters": {}, **fields}


def write_events(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def new_store(folder, collectors, programs=("app",), **settings):
    rows = tuple(each if isinstance(each, Collector) else Collector(each, MIDDEN, each) for each in collectors)
    study = Study(settings.pop("title", "A study"), tuple(Program(name, ("Main", name)) for name in programs), rows,
                  rows[0], **{"heaps": ("4m",), "runs": 1, "census": False, **settings})
    folder.mkdir(exist_ok=True)
    write_json(folder / "study.json", {"format": 1, "lab": "test", "study": asdict(study), "code": {}})
    return Store(folder)


def add_run(store, row, wall_ms, pause_ms=10, number=1, program=0, heap=4 * MIB, kind=TIMED, status=OK, output="same",
            records=(), load=0, **end_fields):
    job = Job(store.study.programs[program], store.study.collectors[row], heap, kind, number)
    store.run_folder(job).mkdir(parents=True)
    records = [pause(MS, round(pause_ms * MS)), *records]
    write_events(store.events_path(job), [RUN, *records, end(records, round(wall_ms * MS), **end_fields)])
    store.save_outcome(job, Outcome(status, "", 0, round(wall_ms * MS), round(wall_ms * MS), None, output,
                                    ["midden", *job.program.arguments], "2030-01-01", "a machine",
                                    machine_load=load))
    return job


def add_census_run(store, row, **fields):
    records = [census(step * MIB, trigger) for step in range(1, 4) for trigger in ("allocation", "collection")]
    return add_run(store, row, 100, kind=CENSUS, records=records, **fields)


def add_runs(store, row, times_ms, **fields):
    for number, wall_ms in enumerate(times_ms, 1):
        add_run(store, row, wall_ms, number=number, **fields)


def read_csv(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
