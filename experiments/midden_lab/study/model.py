"""A study: the programs, the collectors and the heap sizes to compare them at."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ..errors import LabError, unknown
from ..units import GIB, KIB, MIB, parse_size, size_flag

# A VM that only interprets counts as another VM: it is ranked by itself, and has its own lower-bound baseline.
MIDDEN, MIDDEN_INTERPRETED = "midden", "midden (interpreted)"
HOTSPOT_COMPILED, HOTSPOT_INTERPRETED = "HotSpot (compiled)", "HotSpot (interpreted)"
VMS = (MIDDEN, MIDDEN_INTERPRETED, HOTSPOT_COMPILED, HOTSPOT_INTERPRETED)
LAB_INPUT = "-"  # as a program's input: what the lab itself was given, which is kept in the output folder
DEFAULT_HEAPS = ("1.4x", "2x", "3x", "6x")
RANKINGS = {"total": "wall_ns", "cpu": "program_cpu_ns", "pauses": "stopped_ns", "longest-pause": "stopped_max_ns",
            "latency": "latency_p99_ns"}  # what a study can rank by, and the metric of each
HEAP_STEP_BYTES = 64 * KIB
SMALLEST_HEAP_BYTES, LARGEST_HEAP_BYTES = MIB, 32 * GIB


@dataclass(frozen=True)
class Collector:
    """One row of a comparison: a collector of one VM, with its flags."""

    label: str
    vm: str
    name: str  # or a module's absolute path
    flags: tuple[str, ...] = ()
    swept: tuple[str, ...] = ()  # in a sweep: the label that it had before, and its value of the flag

    @property
    def is_midden(self) -> bool:
        return self.vm in (MIDDEN, MIDDEN_INTERPRETED)


@dataclass(frozen=True)
class Program:
    name: str
    arguments: tuple[str, ...]  # what follows `java`
    directory: str | None = None  # to run in; None for the run's own folder
    input: str | None = None  # the absolute path of its standard input, or LAB_INPUT
    prepare: str = ""  # a shell command that goes before each run and each iteration


@dataclass(frozen=True)
class Study:
    title: str
    programs: tuple[Program, ...]
    collectors: tuple[Collector, ...]
    reference: Collector  # heap multiples are of this collector's minimum heap
    heaps: tuple[str, ...] = DEFAULT_HEAPS  # from parse_heaps
    runs: int | None = None  # None adds rounds until the ranking is settled or the budget is spent
    budget: float = 180  # seconds of timed runs
    iterations: int = 1  # calls of main in each run, of which the last is measured
    timeout: float = 600
    census: bool = True
    minimum_heaps: bool = False  # find every collector's, not only the reference's
    focus: str | None = None  # the one heap size to take the census at, and to show in detail
    check_output: bool = True
    question: str = ""
    rank_by: str = "total"
    ignore_lines: tuple[str, ...] = ()  # regular expressions: lines of output that match are not compared
    allow_no_collection: bool = False
    sweep: str = ""  # the flag whose values the collectors are run with
    baseline: str = ""  # the label of the collector that the others are divided by

    def __post_init__(self) -> None:
        for kind, key, names in (("program", "name", [program.name for program in self.programs]),
                                 ("collector", "label", [collector.label for collector in self.collectors])):
            if not names:
                raise LabError(f"a study needs at least one {kind}")
            name, count = Counter(names).most_common(1)[0]
            if count > 1:
                raise LabError(f"{kind} '{name}' is listed twice; remove one, or give it another {key} in a study file")
        if self.focus is not None and self.focus not in self.heaps:
            raise LabError(f"the focus {self.focus} is not one of the heap sizes: {', '.join(self.heaps)}")
        if self.baseline and not self.baseline_collector:
            raise unknown("baseline", self.baseline, [collector.label for collector in self.collectors])
        for pattern in self.ignore_lines:
            try:
                re.compile(pattern)
            except re.error as error:
                raise LabError(f"'{pattern}' is not a regular expression for lines to ignore: {error}") from None

    @property
    def baseline_collector(self) -> Collector | None:
        return next((each for each in self.collectors if each.label.lower() == self.baseline.lower()), None)

    @property
    def cost_metric(self) -> str:
        """Of throughput. Where a schedule sets the length of a run, only the CPU time tells what a collector costs."""
        return "program_cpu_ns" if self.rank_by in ("cpu", "latency") else "wall_ns"

    @property
    def vms(self) -> list[str]:
        return [vm for vm in VMS if any(collector.vm == vm for collector in self.collectors)]

    @property
    def uses_multiples(self) -> bool:
        return any(is_multiple(heap) for heap in self.heaps)

    @property
    def collectors_that_run(self) -> list[Collector]:
        return list(dict.fromkeys([*self.collectors, *([self.reference] if self.uses_multiples else [])]))

    @staticmethod
    def from_json(stored: dict[str, Any]) -> "Study":
        def frozen(fields: dict[str, Any]) -> dict[str, Any]:
            return {key: tuple(value) if isinstance(value, list) else value for key, value in fields.items()}

        return Study(**frozen(stored | {
            "programs": [Program(**frozen(program)) for program in stored["programs"]],
            "collectors": [Collector(**frozen(collector)) for collector in stored["collectors"]],
            "reference": Collector(**frozen(stored["reference"]))}))


def is_multiple(heap: str) -> bool:
    return heap.endswith("x")


def heap_value(heap: str) -> float:
    """The multiple, or the bytes."""
    return float(heap[:-1]) if is_multiple(heap) else parse_size(heap)


def parse_heap(text: str) -> str:
    """The one spelling of a heap size, such as 64m or 2.5x."""
    if match := re.fullmatch(r"([0-9]+(?:\.[0-9]+)?)\s*[x×]", text.strip().lower()):
        if float(match[1]) < 0.5:
            raise LabError(f"a heap of {text} is too small to mean anything; 1x is the minimum heap")
        return f"{float(match[1]):g}x"
    try:
        size_bytes = parse_size(text)
    except LabError as error:
        raise LabError(f"{error}, or as a multiple of the minimum heap like 2.5x") from None
    if not SMALLEST_HEAP_BYTES <= size_bytes <= LARGEST_HEAP_BYTES:
        raise LabError(f"a heap of '{text}' is {size_bytes:,} bytes, outside 1m to 32g; write it like 64m or 2x")
    return size_flag(size_bytes // KIB * KIB)


def parse_heaps(texts: Iterable[str]) -> tuple[str, ...]:
    heaps = {parse_heap(text) for text in texts}
    if len({is_multiple(heap) for heap in heaps}) != 1:
        raise LabError("give one or more heap sizes, either all in bytes (64m) or all as multiples (2x)")
    return tuple(sorted(heaps, key=heap_value))
