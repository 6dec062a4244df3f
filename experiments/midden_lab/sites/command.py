"""Runs the program once with -XX:+GCSites, and writes what it found."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import LabError
from ..figures.gnuplot import copy_scripts, draw, require_gnuplot
from ..installation import Installation
from ..output.spreadsheets import write_csv
from ..running.process import run_at_terminal
from ..study.collectors import CollectorReader, launcher
from ..study.model import Program
from ..study.programs import user_program
from ..study.workloads import workload_program
from ..units import parse_size, size_flag, slug
from . import output
from .profile import read_profile

ABOUT = "find which lines of a program allocate what, and how long it lives"


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help="the folder to write (default: one under results/)")
    parser.add_argument("--gc", metavar="GC", help="the collector to run under, with any flags (default: midden's)")
    parser.add_argument("--heap", type=parse_size, metavar="SIZE", help="-Xmx, like 512m")
    parser.add_argument("--workload", metavar="NAME[:SCALE]", help="a shipped program, in place of your own")


def sites(installation: Installation, options: Namespace) -> int:
    require_gnuplot()
    program, vm = _program(installation, options), _vm(installation, options)
    folder = options.out or Path("results", f"sites-{slug(program.name)}")
    folder.mkdir(parents=True, exist_ok=True)
    events, table, plots = folder / "events.jsonl", folder / "sites.csv", folder / "plots"
    events.write_bytes(b"")  # An earlier run's must not pass for this one's.
    for stale in (table, *plots.glob("survival.*")):
        stale.unlink(missing_ok=True)
    # Compiled code allocates less. With -Xbatch, it takes over at the same point in every run.
    code = run_at_terminal([*vm, "-Xbatch", "-XX:+GCSites", f"-XX:GCEvents={events.absolute()}",
                            *program.arguments], program.directory or folder, installation.environment)
    ending = f"was killed by signal {-code}" if code < 0 else f"ended with exit code {code}"
    profile = read_profile(events)
    if profile is None:
        raise LabError(f"the VM {ending} before it wrote its sites")
    write_csv(table, list(output.rows(profile)))
    copy_scripts(installation.plots, plots)
    draw(output.figure(profile), plots, "survival", ["svg", *options.format])
    print(f"\n{output.summary(profile)}\n\nEvery site: {table}\nSurvival curves: {plots / 'survival.svg'}", flush=True)
    if code != 0:
        print(f"midden-lab: the program {ending}; the figures cover what ran until then", file=sys.stderr)
    return int(code != 0)


def _program(installation: Installation, options: Namespace) -> Program:
    if bool(options.workload) == bool(options.java):
        raise LabError("give one program: its Java arguments after --, as in -- -cp app.jar Main, or a --workload")
    if options.workload:
        return workload_program(installation, options.workload)
    return user_program(options.java, Path.cwd())


def _vm(installation: Installation, options: Namespace) -> list[str]:
    heap = [f"-Xmx{size_flag(options.heap)}"] if options.heap is not None else []
    if not options.gc:
        return [str(installation.midden), *heap]
    collector, *others = CollectorReader(installation, Path.cwd()).read(options.gc)
    if others or not collector.is_midden:
        raise LabError(f"sites needs one of midden's collectors, not '{options.gc}'; all give the same answer")
    return [*launcher(installation, collector), *heap]
