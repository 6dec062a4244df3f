"""Runs a program once under each collector with -XX:+GCWatch, and writes the page."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import LabError
from ..installation import Installation
from ..running.process import run_at_terminal
from ..study.collectors import CollectorReader, launcher, told_apart
from ..study.model import Collector, Program
from ..study.programs import user_program
from ..units import parse_size, size_flag, slug
from .document import notes, run_data, write_page
from .recording import Record, read_recording

ABOUT = "show a program's objects, and each step of their collection, on a page"
DEFAULT_COLLECTOR, MOST_COLLECTORS = "appel", 2
COMPILER_FLAGS = ("-Xbatch", "-Xcomp", "-Xmixed")


@dataclass(frozen=True)
class Choices:
    heap: int | None = None
    classes: str | None = None
    start: int | None = None
    objects: int | None = None
    collections: int | None = None
    steps: int | None = None
    interleave: int | None = None

    def flags(self) -> list[str]:
        values = {"Classes": self.classes, "From": self.start, "Objects": self.objects, "Pauses": self.collections,
                  "Steps": self.steps, "Interleave": self.interleave}
        return [*(f"-{flag}{size_flag(self.heap)}" for flag in ("Xms", "Xmx") if self.heap),
                *(f"-XX:GCWatch{name}={value}" for name, value in values.items() if value)]


def add_options(parser: ArgumentParser, items: Callable[[str], list[str]], positive: Callable[[str], int]) -> None:
    parser.add_argument("--gc", type=items, action="extend", metavar="LIST",
                        help=f"one collector, or two side by side, with any flags (default: {DEFAULT_COLLECTOR})")
    parser.add_argument("--out", type=Path, metavar="DIR", help="the folder to write (default: one under results/)")
    parser.add_argument("--heap", type=parse_size, metavar="SIZE", help="-Xms and -Xmx, like 16m")
    parser.add_argument("--classes", type=items, action="extend", metavar="LIST",
                        help="the classes to draw, as in 'Ring$Node,com.example.*' (default: those outside the JDK)")
    parser.add_argument("--from", dest="start", type=positive, metavar="N", help="start after this many pauses")
    parser.add_argument("--objects", type=positive, metavar="N", help="the most to draw at once (default: 100)")
    parser.add_argument("--collections", type=positive, metavar="N", help="the most pauses to record (default: 20)")
    parser.add_argument("--steps", type=positive, metavar="N", help="the most to record (default: 5000)")
    parser.add_argument("--interleave", type=positive, metavar="N",
                        help="hold a concurrent trace after its first drawn object, for N of the program's stores")


def watch(installation: Installation, options: Namespace) -> int:
    if not options.java:
        raise LabError("give the program's Java arguments after --, as in: -- -cp . Ring")
    program = user_program(options.java, Path.cwd())
    choices = Choices(options.heap, ",".join(options.classes or ()), options.start, options.objects,
                      options.collections, options.steps, options.interleave)
    return watch_program(installation, program, options.gc or [DEFAULT_COLLECTOR], choices,
                         options.out or Path("results", f"watch-{slug(program.name)}"))


def watch_program(installation: Installation, program: Program, collector_texts: Sequence[str], choices: Choices,
                  folder: Path, lesson: Record | None = None) -> int:
    collectors = _collectors(installation, collector_texts)
    folder.mkdir(parents=True, exist_ok=True)
    page = folder / "watch.html"
    page.unlink(missing_ok=True)  # An earlier run's must not pass for this one's.
    runs, has_failed = [], False
    for number, collector in enumerate(collectors, 1):
        events = folder / ("events.jsonl" if number == 1 else f"events-{number}.jsonl")
        events.write_bytes(b"")
        # The interpreter keeps a local alive to the end of its scope, as textbooks assume.
        mode = [] if set(COMPILER_FLAGS) & {*collector.flags, *program.arguments} else ["-Xint"]
        code = run_at_terminal([*launcher(installation, collector), *mode, "-XX:+GCWatch", *choices.flags(),
                                f"-XX:GCEvents={events.absolute()}", *program.arguments],
                               program.directory or folder, installation.environment)
        ending = f"was killed by signal {-code}" if code < 0 else f"ended with exit code {code}"
        recording = read_recording(events)
        if not recording.records and code == 0:
            raise LabError(f"nothing was recorded under {collector.label}: the run had fewer pauses than --from skips")
        if code != 0 and not any(record.get("objects") for record in recording.records):
            raise LabError(f"under {collector.label} the VM {ending} before there was anything to draw")
        remarks = ([] if lesson else notes(recording)) + [f"The program {ending}."] * (code != 0)
        for remark in remarks:
            print(f"midden-lab: {collector.label}: {remark}", file=sys.stderr)
        runs.append(run_data(collector.label, recording, remarks))
        has_failed |= code != 0
    write_page(page, lesson["title"] if lesson else program.name, runs, lesson)
    print(f"Open {page}")
    return int(has_failed)


def _collectors(installation: Installation, texts: Sequence[str]) -> Sequence[Collector]:
    collectors = told_apart(CollectorReader(installation, Path.cwd()).read_all(texts))
    if len(collectors) > MOST_COLLECTORS:
        raise LabError(f"a page shows one collector or two, not {len(collectors)}")
    for collector in collectors:
        if not collector.is_midden:
            raise LabError(f"only midden's collectors can be watched, not {collector.label}")
    return collectors
