"""Every collector, again and again, in tight heaps; and native memory over a long run.

MIDDEN_SOAK_ROUNDS (default 3) repeats the former. MIDDEN_SOAK_MINUTES (default 60) is the length of the latter.
"""

import os
import subprocess
from pathlib import Path

import pytest

BUILD = Path(os.environ["MIDDEN_BUILD"])
ROUNDS = int(os.environ.get("MIDDEN_SOAK_ROUNDS", 3))
MINUTES = float(os.environ.get("MIDDEN_SOAK_MINUTES", 60))

# About twice what markcompact needs. `threads` runs 32 threads.
HEAP_MB = {"ecj": 40, "h2": 32, "javac": 24, "jython": 40, "lucene": 24, "xalan": 24, "threads": 24}
COLLECTORS = {
    "appel": [],
    "cms": ["-XX:ParallelGCThreads=5", "-XX:CMSInitiatingOccupancyFraction=30"],
    "g1": ["-XX:ParallelGCThreads=5"],
    "genimmix": [],
    "immix": [],
    "lxr": ["-XX:InitiatingHeapOccupancyPercent=30"],
    "malloc": [],
    "markcompact": [],
    "marksweep": [],
    "parallel": ["-XX:ParallelGCThreads=5"],
    "refcount": ["-XX:+CollectCycles"],
    "semispace": [],
    "shenandoah": ["-XX:InitiatingHeapOccupancyPercent=0", "-XX:ShenandoahGarbageThreshold=0"],
}


@pytest.mark.parametrize("round_number", range(ROUNDS))
@pytest.mark.parametrize("workload", HEAP_MB)
@pytest.mark.parametrize("collector", COLLECTORS)
def test_tight_heap(assert_same_as_hotspot, collector, workload, round_number):
    """Each round collects at other points, and translates methods again at other moments."""
    heap_mb = HEAP_MB[workload] * (2 if collector == "semispace" else 1)
    assert_same_as_hotspot(workload, f"-XX:GC={collector}", *COLLECTORS[collector], f"-Xmx{heap_mb}m", "-XX:+VerifyGC",
                           f"-XX:GCStress={100_003 + 7919 * round_number}",
                           f"-XX:RetranslateThreshold={1 + 37 * round_number}")


def test_native_memory_does_not_grow():
    program = Path(__file__).with_name("Churn.java")
    done = subprocess.run([BUILD / "bin/midden", "-Xms48m", "-Xmx48m", program, str(MINUTES * 60)], check=True,
                          stdout=subprocess.PIPE, text=True)
    rounds, resident_kb = zip(*(map(int, line.split()) for line in done.stdout.splitlines()))
    quarter = len(resident_kb) // 4
    print(f"{rounds[-1]} rounds; peak resident KB by quarter:",
          [max(resident_kb[i * quarter:(i + 1) * quarter]) for i in range(4)])
    assert rounds[-1] > 2 * rounds[quarter]
    assert max(resident_kb[-quarter:]) <= max(resident_kb[:2 * quarter]) + 2048
