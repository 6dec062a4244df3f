"""Turns HotSpot's unified log into midden's events, so that everything later treats both VMs alike."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence

from ..errors import LabError
from ..events import FORMAT, MARK, Record
from ..units import parse_size
from .harness import Mark

LINE = re.compile(r"\[(\d+)ns *\]\[(\d+)ns *\]\[([a-z0-9,]+) *\] ?(.*)")  # System.nanoTime, uptime, tags, message
PHASE = r"GC\((\d+)\) (?:[YyO]: )?"  # Generational ZGC names the generation.
TIMED = re.compile(PHASE + r"(Pause|Concurrent) (.+?)(?: (\d+M)\S*->(\d+M)\((\d+M)\))? (\d+[.,]\d+)ms")
CPU = re.compile(r"GC\(\d+\) User=(\d+[.,]\d+)s Sys=(\d+[.,]\d+)s .*")
REACHING = re.compile(r"Reaching safepoint: (\d+) ns")
Z_STALL = re.compile(r"((?:Allocation|Relocation) Stall) \(.*\) (\d+[.,]\d+)ms")
Z_CYCLE = re.compile(r"GC\((\d+)\) (?:Garbage|Major|Minor) Collection \((.+?)\)(?: .*)?")
TRIGGER = re.compile(r"Trigger(?: \(\w+\))?: (.*)")
PACED = re.compile(r" *(\d+) of +\d+ ms \(.*%\): (?!<).*")  # a thread's share; the totals are in <brackets>
LONGEST_PACING_NS = 10_000_000  # the default of ShenandoahPacingMaxDelay
ENCLOSING_PHASES = ("Mark Cycle", "Undo Cycle", "Mark From Roots", "Preclean")  # G1 logs these twice over.
MORE_TAGS = {"z": ",gc+phases", "shenandoah": ",gc+stats"}  # where the one logs its pauses, and the other its pacing


def log_flag(path: str, collector: str) -> str:
    return (f"-Xlog:gc,gc+cpu,gc+init,gc+marking,safepoint{MORE_TAGS.get(collector, '')}:file={path}"
            ":timenanos,uptimenanos,tags:filecount=0")


def events(lines: Iterable[str], collector: str, wall_ns: int,
           windows: Sequence[tuple[Mark, Mark]] = ()) -> Iterator[Record]:
    log = _Log(collector)
    for number, line in enumerate(lines, 1):
        if not (parts := LINE.fullmatch(line.rstrip("\n"))):
            raise LabError(f"line {number} of HotSpot's log is not understood: {line.strip()}")
        log.started_ns = int(parts[1]) - int(parts[2])
        if not log.add(int(parts[2]), parts[3], parts[4]):
            raise LabError(f"line {number} of HotSpot's log is a pause that is not understood: {line.strip()}")
    log.end_cycle()
    yield log.run
    for pause in log.pauses:
        yield pause | {"cause": log.causes.get(pause["cycle"], pause["cause"])}
    yield from log.others
    for window in windows:
        for name, mark in zip(("begin", "end"), window):
            yield {"type": MARK, "name": name, "cpu_ns": mark.cpu_ns, **log.totals(mark.time_ns - log.started_ns)}
    yield {"type": "end", **log.totals(wall_ns), "pauses": len(log.pauses)}


class _Log:
    def __init__(self, collector: str):
        self.collector = collector
        self.run: Record = {"type": "run", "format": FORMAT, "collector": f"hotspot:{collector}"}
        self.pauses: list[Record] = []
        self.others: list[Record] = []  # concurrent phases and stalls
        self.causes: dict[int, str] = {}  # by cycle, where its pauses do not say
        self.started_ns = 0  # the VM's start, by System.nanoTime
        self.first_of_safepoint = 0
        self.trigger, self.cycle_start_ns, self.cycle_end_ns = "", 0, 0  # of Shenandoah's latest cycle
        self.paced_ns = 0  # in that cycle, for the thread that waited most
        self.blocked_since_ns: int | None = None

    def add(self, time_ns: int, tags: str, message: str) -> bool:
        """False for a pause in an unknown shape."""
        if tags == "gc,stats":
            if paced := PACED.fullmatch(message):
                self.paced_ns, self.cycle_end_ns = max(self.paced_ns, int(paced[1]) * 10 ** 6), time_ns
        elif timed := TIMED.fullmatch(message):
            self._add_timed(time_ns, timed)
        elif (cpu := CPU.fullmatch(message)) and self.pauses:
            self.pauses[-1]["cpu_ns"] = round((_decimal(cpu[1]) + _decimal(cpu[2])) * 1e9)
        elif tags == "safepoint" and (reaching := REACHING.search(message)):
            self._end_safepoint(int(reaching[1]))
        elif stall := Z_STALL.fullmatch(message):
            self._add_stall(stall[1], time_ns, round(_decimal(stall[2]) * 1e6))
        elif cycle := Z_CYCLE.fullmatch(message):
            self.causes[int(cycle[1])] = "System.gc()" if "System.gc" in cycle[2] else cycle[2]
        elif trigger := TRIGGER.fullmatch(message):
            self.end_cycle()
            self.trigger, self.cycle_start_ns = trigger[1], time_ns
        elif message.startswith("Failed to allocate"):
            self.blocked_since_ns = self.blocked_since_ns or time_ns
        elif message.startswith("Version: "):
            self.run["jdk"] = message.removeprefix("Version: ")
        elif re.match(PHASE + "Pause ", message):
            return False
        return True

    def end_cycle(self) -> None:
        """Shenandoah logs only the sum of a thread's pacing delays, so they are spread evenly over the cycle."""
        if count := math.ceil(self.paced_ns / LONGEST_PACING_NS):
            spacing_ns = max(self.paced_ns, self.cycle_end_ns - self.cycle_start_ns) // count
            for index in reversed(range(count)):
                self._add_stall("Pacing", self.cycle_end_ns - index * spacing_ns, self.paced_ns // count)
        self.paced_ns = 0

    def totals(self, time_ns: int) -> Record:
        before = [pause for pause in self.pauses if pause["start_ns"] < time_ns]
        totals = {"time_ns": time_ns, "pauses": len(before)}
        if self.collector in ("serial", "parallel", "g1"):  # The others do not log the CPU time of their pauses,
            totals["pause_cpu_ns"] = sum(pause["cpu_ns"] for pause in before)
        if self.collector in ("serial", "parallel"):  # and none logs that of its concurrent work; these two do none.
            totals["concurrent_cpu_ns"] = 0
        return totals

    def _add_timed(self, time_ns: int, timed: re.Match[str]) -> None:
        cycle, kind, title, before, after, committed, duration_ms = timed.groups()
        name, _, cause = title.partition(" (")
        duration_ns = round(_decimal(duration_ms) * 1e6)
        start_ns = time_ns - duration_ns
        record = {"type": kind.lower(), "name": name, "start_ns": start_ns, "duration_ns": duration_ns}
        if kind == "Concurrent":
            self.others += [] if name in ENCLOSING_PHASES else [record]
            return
        if "System.gc" in self.trigger:
            self.causes[int(cycle)] = "System.gc()"
        if self.blocked_since_ns and name.startswith(("Degenerated", "Full")):  # Shenandoah ran out, and gave up.
            self._add_stall("Allocation Failure", start_ns, start_ns - self.blocked_since_ns)
            self.blocked_since_ns = None
        self.pauses.append(record | {
            "id": len(self.pauses), "cycle": int(cycle), "cause": cause.rpartition(") (")[2].removesuffix(")"),
            "safepoint_ns": 0, "cpu_ns": 0, "phases": [], "before": _spaces(before, committed),
            "after": _spaces(after, committed)})

    def _add_stall(self, name: str, end_ns: int, duration_ns: int) -> None:
        if (duration_ns := min(duration_ns, end_ns)) > 0:
            self.others.append({"type": "stall", "name": name, "start_ns": end_ns - duration_ns,
                                "duration_ns": duration_ns})

    def _end_safepoint(self, wait_ns: int) -> None:
        if self.first_of_safepoint < len(self.pauses):  # As in midden, a pause includes the wait for the mutators.
            pause = self.pauses[self.first_of_safepoint]
            pause.update(safepoint_ns=wait_ns, start_ns=pause["start_ns"] - wait_ns,
                         duration_ns=pause["duration_ns"] + wait_ns)
        self.first_of_safepoint = len(self.pauses)


def _decimal(text: str) -> float:
    return float(text.replace(",", "."))  # HotSpot prints in the user's locale.


def _spaces(used: str | None, committed: str) -> list[Record]:
    return [{"name": "heap", "used_bytes": parse_size(used), "committed_bytes": parse_size(committed)}] if used else []
