"""The numbers of one run, under the names of the columns of results.csv. NaN is for what its VM does not tell."""

import math

import numpy as np

from ..events import DURATION, SAFEPOINT, Array, Trace
from ..running.store import Outcome
from .statistics import percentile, union_length

WORK = ("allocated_bytes", "marked_bytes", "copied_bytes", "promoted_bytes", "swept_bytes", "barrier_slow_paths")
PERCENTILES = {"p50": 50, "p90": 90, "p99": 99, "p999": 99.9, "max": 100}


def measure(outcome: Outcome, trace: Trace, latencies: Array) -> dict[str, float]:
    end, work = trace.end, trace.work
    pauses, latencies = np.sort(trace.pauses[:, DURATION]), np.sort(latencies)
    return {
        **_times(outcome, trace), "pauses": len(pauses), "safepoint_ns": float(trace.pauses[:, SAFEPOINT].sum()),
        **{f"pause_{name}_ns": percentile(pauses, at) if len(pauses) else 0 for name, at in PERCENTILES.items()},
        "stalls": len(trace.stalls), "stall_max_ns": max((duration for _, duration in trace.stalls), default=0),
        "stopped_max_ns": float(trace.stops[:, 1].max(initial=0)),
        **{f"latency_{name}_ns": percentile(latencies, at) for name, at in PERCENTILES.items()},
        **{name: work.get(name, math.nan) for name in WORK},
        "side_table_bytes": end.get("side_table_bytes", math.nan),
        "peak_resident_bytes": end.get("peak_resident_bytes") or outcome.peak_resident_bytes or math.nan,
        **hardware_counts(trace), "machine_load": outcome.machine_load,
        **{f"counter:{name}": value for name, value in trace.counters.items()}}


def hardware_counts(trace: Trace) -> dict[str, float]:
    """Counters that had to take turns with others are scaled up to the whole time, as perf does."""
    hardware = trace.end.get("hardware", {})
    share = hardware.get("counted_percent", 100) / 100
    return {f"{side}_{name}": total / share for side in ("mutator", "collector") if share
            for name, total in hardware.get(side, {}).items()}


def _times(outcome: Outcome, trace: Trace) -> dict[str, float]:
    """Wall time is mutator + pause + mutator_gc_wall, and CPU time is mutator + collector + compile."""
    end = trace.end
    wall_ns, cpu_ns = outcome.wall_ns, outcome.cpu_ns
    if trace.windows and "cpu_ns" in end:
        wall_ns, cpu_ns = end["time_ns"], end["cpu_ns"]
    pause_ns = float(trace.pauses[:, DURATION].sum())
    stopped_ns = union_length(trace.stops[:, 0], trace.stops[:, 1]) if trace.stalls else pause_ns
    pause_cpu_ns, concurrent_cpu_ns = end.get("pause_cpu_ns", math.nan), end.get("concurrent_cpu_ns", math.nan)
    program_cpu_ns = cpu_ns - end.get("compile_cpu_ns", 0)
    threads_cpu_ns = max(0.0, program_cpu_ns - end.get("pause_cpu_ns", 0) - end.get("concurrent_cpu_ns", 0))
    # mutator_gc_ns is elapsed time, summed over threads. Mutators that run side by side spend it side by side.
    waiting_ns = end.get("mutator_wait_ns", 0)
    working_ns = min(max(0, end.get("mutator_gc_ns", 0) - waiting_ns), threads_cpu_ns)
    mutator_count = max(1.0, (threads_cpu_ns + waiting_ns) / max(1.0, wall_ns - pause_ns))
    mutator_gc_wall_ns = max(stopped_ns - pause_ns, (working_ns + waiting_ns) / mutator_count)
    collector_cpu_ns = pause_cpu_ns + concurrent_cpu_ns + working_ns
    return {"wall_ns": wall_ns, "mutator_ns": max(0.0, wall_ns - pause_ns - mutator_gc_wall_ns), "pause_ns": pause_ns,
            "stall_ns": stopped_ns - pause_ns, "stopped_ns": stopped_ns,
            "mutator_gc_ns": end.get("mutator_gc_ns", math.nan), "mutator_gc_wall_ns": mutator_gc_wall_ns,
            "collector_ns": pause_ns + mutator_gc_wall_ns, "cpu_ns": cpu_ns,
            "compile_cpu_ns": end.get("compile_cpu_ns", math.nan), "program_cpu_ns": program_cpu_ns,
            "mutator_cpu_ns": program_cpu_ns - collector_cpu_ns, "collector_cpu_ns": collector_cpu_ns,
            "pause_cpu_ns": pause_cpu_ns, "concurrent_cpu_ns": concurrent_cpu_ns, "mutator_gc_cpu_ns": working_ns}
