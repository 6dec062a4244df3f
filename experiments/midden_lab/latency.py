"""The latencies of a run's requests, in nanoseconds: from the program's own file, or from DaCapo's."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np

from .errors import LabError
from .events import Array

OWN_FILE = "latency.txt"
# By preference. A metered latency runs from when the request was due; older harnesses know only full smoothing.
DACAPO_KINDS = ("metered-full-smoothing", "metered", "simple")
DACAPO_FILE = re.compile(rf"dacapo-latency-usec-({'|'.join(DACAPO_KINDS)})(?:-(\d+))?\.csv")


def read_latencies(folder: Path) -> Array:
    if (folder / OWN_FILE).exists():
        return _read(folder / OWN_FILE, int, "a latency must be a whole number of nanoseconds")
    if found := [name for path in folder.glob("dacapo-*.csv") if (name := DACAPO_FILE.fullmatch(path.name))]:
        of_last_iteration = max(found, key=lambda name: (int(name[2] or 0), -DACAPO_KINDS.index(name[1])))
        return _read(folder / of_last_iteration[0], _dacapo_ns, "a request must have a start and an end, in order")
    return np.empty(0)


def _dacapo_ns(line: str) -> int:
    start_us, end_us, *_ = line.split(",")  # Newer harnesses add the thread.
    return 1000 * (int(end_us) - int(start_us))


def _read(path: Path, parse: Callable[[str], int], rule: str) -> Array:
    latencies = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig", errors="replace").splitlines(), 1):
        try:
            if line.strip():
                latencies.append(parse(line))
                if latencies[-1] < 0:
                    raise ValueError
        except ValueError:
            raise LabError(f"{path}:{number}: {rule}") from None
    return np.array(latencies, dtype=float)
