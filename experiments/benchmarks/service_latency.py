"""The `service` group: request latency under the collectors that aim at it, beside those of a recent HotSpot."""

import re
import statistics
import subprocess
import sys
import tempfile
from dataclasses import astuple, dataclass
from pathlib import Path

WARM_UP_SECONDS = 2
OURS = ["shenandoah", "lxr", "g1"]
PEERS = ["Z", "Shenandoah", "G1"]
PAUSE = re.compile(r"^\[(\d+)ms\].* Pause .* (\d+[.,]\d+)ms$", re.M)


@dataclass(frozen=True)
class Setting:
    live_mb: int
    idle_threads: int
    heap_mb: int
    measured_seconds: int  # long enough for the heap to fill at least twice
    is_compared: bool = True  # with the other collectors; if not, it shows how shenandoah's pauses grow

    def __str__(self) -> str:
        return f"{self.live_mb} MB live in {self.heap_mb} MB, {self.idle_threads} idle threads"


SETTINGS = [Setting(100, 200, 250, 8), Setting(100, 200, 500, 8), Setting(1000, 2000, 2500, 20, is_compared=False)]


@dataclass(frozen=True)
class Figures:
    median_ms: float
    p99_ms: float
    p999_ms: float
    longest_ms: float
    longest_pause_ms: float
    pause_count: int
    extra_cpu_s: float  # of all threads but the one that serves, whose own costs show in the latencies


def measure(vm: list[str], classes: Path, setting: Setting) -> tuple[Figures, str] | None:
    """The figures of the measured seconds, and the checksum; None if the run fails, as in too small a heap."""
    with tempfile.NamedTemporaryFile("r") as log:
        done = subprocess.run(
            [*vm, f"-Xms{setting.heap_mb}m", f"-Xmx{setting.heap_mb}m", "-XX:+AlwaysPreTouch",
             f"-Xlog:gc,gc+phases:file={log.name}:timemillis:filecount=0", "-cp", str(classes), "Service",
             *map(str, (setting.live_mb, setting.idle_threads, WARM_UP_SECONDS, setting.measured_seconds))],
            stdout=subprocess.PIPE, text=True)
        pauses = PAUSE.findall(log.read())
    if done.returncode != 0:
        return None
    checksum, start_ms, end_ms, cpu_ms, *latencies_ns = map(int, done.stdout.splitlines()[-1].split())
    median, p99, p999, longest = (latency / 1e6 for latency in latencies_ns)
    pauses_ms = [float(ms.replace(",", ".")) for at, ms in pauses if start_ms <= int(at) <= end_ms]
    return Figures(median, p99, p999, longest, max(pauses_ms, default=0), len(pauses_ms), cpu_ms / 1e3), str(checksum)


def print_service_tables(midden: str, jdk25: Path | None, classes: Path, runs: int, only: str) -> None:
    ours = {name: [midden, f"-XX:GC={name}"] for name in OURS}
    peers = {f"HotSpot {name}": [str(jdk25 / "bin/java"), f"-XX:+Use{name}GC", "-XX:+UseCompactObjectHeaders"]
             for name in PEERS} if jdk25 else {}
    for setting in SETTINGS:
        machines = ours | peers if setting.is_compared else {OURS[0]: ours[OURS[0]]}
        machines = {name: vm for name, vm in machines.items() if re.search(only, f"{name}, {setting}")}
        if not machines:
            continue
        rounds = [[measure(vm, classes, setting) for vm in machines.values()] for _ in range(runs)]
        if len({result[1] for results in rounds for result in results if result}) > 1:
            sys.exit("Service printed different checksums in different runs")
        print(f"\n| {setting} | p50, ms | p99, ms | p99.9, ms | Longest, ms | Longest pause, ms | Pauses | "
              f"Extra CPU, s |\n|---|{'--:|' * 7}")
        for name, results in zip(machines, zip(*rounds)):
            columns = zip(*(astuple(result[0]) for result in results if result))
            medians = [f"{round(statistics.median(column), 3):g}" for column in columns]
            cells = medians if all(results) else ["fails"] * 7
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
