"""midden-lab's command line."""

import argparse
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from . import commands
from .errors import LabError, unknown
from .figures.gnuplot import FORMATS
from .installation import Installation
from .running.plan import STAGES
from .sites import command as sites
from .study.model import DEFAULT_HEAPS, RANKINGS, Study
from .watch import command as watch
from .watch import lessons

EXAMPLES = """examples:
  midden-lab compare --gc appel,cms --heap 64m,128m --runs 5 --out DIR -- -cp app.jar Main
  midden-lab compare --gc appel,./libmine.so,hotspot:serial --workload h2:10
  midden-lab compare --iterations 5 --input in.xml --prepare 'rm -f out' -- -jar app.jar
  midden-lab compare --gc appel --sweep SurvivorRatio=2,4,8 --baseline appel --workload xalan:10
  midden-lab minheap --gc markcompact,semispace -- -jar app.jar
  midden-lab sites --out DIR -- -cp app.jar Main
  midden-lab watch --gc semispace --out DIR -- -cp . Ring
  midden-lab lesson cycle --out DIR
  midden-lab run fragmentation --add-gc ./libmine.so
  midden-lab report DIR --paper"""

TAKE_ANY_TEXT = ("--sweep", "--ignore-lines")  # argparse would take a value such as -Xmn=4m,8m for an option.


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise LabError(f"{message} (see {self.prog} --help)")


def main(installation: Installation, arguments: Sequence[str]) -> int:
    for number in (signal.SIGTERM, signal.SIGHUP):  # These clean up as Ctrl-C does.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    try:
        options = parse(installation, list(arguments))
        return int(options.action(installation, options))
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        return 128 + signal.SIGINT
    except BrokenPipeError:
        return 128 + signal.SIGPIPE
    except OSError as error:
        print(f"midden-lab: {f'{error.filename}: ' if error.filename else ''}{error.strerror}", file=sys.stderr)
    except LabError as error:
        print(f"midden-lab: {error}", file=sys.stderr)
    return 1


def parse(installation: Installation, arguments: list[str]) -> argparse.Namespace:
    parser, subparsers = _parsers(installation)
    own = arguments[:arguments.index("--")] if "--" in arguments else arguments
    if own and not own[0].startswith("-") and own[0] not in subparsers:
        raise unknown("command", own[0], subparsers)
    for index in reversed([index for index, word in enumerate(own[:-1]) if word in TAKE_ANY_TEXT]):
        own = [*own[:index], f"{own[index]}={own[index + 1]}", *own[index + 2:]]
    options, rest = parser.parse_known_args(own or ["--help"])
    if rest and rest[0].startswith("--"):
        known = [word.strip("[]") for word in subparsers[options.command].format_usage().split() if "[--" in word]
        raise unknown("option", rest[0].partition("=")[0], known)
    takes_java = options.command in ("compare", "minheap", "sites", "watch")
    options.java = arguments[arguments.index("--") + 1:] if "--" in arguments else []
    if rest or (options.java and not takes_java):
        raise LabError(f"unexpected '{(rest or options.java)[0]}'"
                       + ("; the Java arguments go after --" if takes_java else ""))
    return options


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _formats(text: str) -> list[str]:
    formats = _items(text.lower())
    for name in set(formats) - set(FORMATS):
        raise unknown("format", name, FORMATS)
    return formats


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1")
    return int(text)


def _parsers(installation: Installation) -> tuple[Parser, dict[str, Parser]]:
    parser = Parser(prog="midden-lab", description="Compares garbage collectors on Java programs.", epilog=EXAMPLES,
                    formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"midden-lab {installation.version}")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, action: Callable[[Installation, argparse.Namespace], int], about: str,
                epilog: str = "") -> Parser:
        subparser = subparsers.add_parser(name, help=about, description=f"{about[0].upper()}{about[1:]}.",
                                          epilog=epilog, allow_abbrev=False)
        subparser.set_defaults(action=action, runs=None, budget=None, rank_by=None, baseline=None,
                               allow_no_collection=False)
        return subparser

    java = "The program follows --, as it would follow `java`: -- -cp app.jar Main"
    compare = command("compare", commands.compare, "run a program under each collector and heap size, and report", java)
    minheap = command("minheap", commands.minheap, "find the smallest heap in which a program completes", java)
    run = command("run", commands.run, "carry out a study: a TOML file, or a shipped one by name")
    report = command("report", commands.report, "redraw the report from stored results, running nothing")
    profile = command("sites", sites.sites, sites.ABOUT, java)
    sites.add_options(profile)
    watch.add_options(command("watch", watch.watch, watch.ABOUT, java), _items, _positive)
    lessons.add_options(command("lesson", lessons.lesson, lessons.ABOUT))
    export = command("export", commands.export, "write one run as a trace for Perfetto")
    command("list", commands.list_all, "list the shipped studies, workloads and collectors")
    workload = command("workload", commands.workload, "print the Java arguments that run a shipped workload")
    task = command("task", commands.task, "run one task of a job array; Slurm calls this")

    for each in (compare, minheap):
        each.add_argument("--gc", type=_items, action="extend", metavar="LIST",
                          help="collectors: names, paths of modules, hotspot:NAME or hotspot-int:NAME, each with any "
                               "flags, as in 'appel -XX:SurvivorRatio=2' (default: all)")
        each.add_argument("--workload", type=_items, action="extend", default=[], metavar="LIST",
                          help="shipped programs, as NAME or NAME:SCALE")
    minheap.set_defaults(reference=None)
    compare.add_argument("--heap", type=_items, action="extend", metavar="LIST",
                         help=f"sizes like 64m, or multiples of the minimum heap (default: {','.join(DEFAULT_HEAPS)})")
    compare.add_argument("--reference", metavar="GC", help="whose minimum heap is multiplied (default: markcompact)")
    compare.add_argument("--minheap", action="store_true", help="also find each collector's minimum heap")
    compare.add_argument("--no-census", action="store_true", help="leave out the census runs, and the plots from them")
    compare.add_argument("--focus", metavar="HEAP", help="take the census at this heap size only, and rank at it")
    run.add_argument("study", metavar="STUDY")
    run.add_argument("--add-gc", type=_items, action="extend", default=[], metavar="LIST",
                     help="collectors to compare besides the study's own")
    for each in (compare, run):
        each.add_argument("--runs", type=_positive, metavar="N",
                          help="timed runs of each configuration (default: until the ranking is settled)")
        each.add_argument("--budget", type=_positive, metavar="SECONDS",
                          help=f"add no rounds after this much time in timed runs (default: {Study.budget})")
    for each in (compare, run, report):
        each.add_argument("--rank-by", choices=RANKINGS, help="the measure to rank by (default: total, or the study's)")
        each.add_argument("--baseline", metavar="GC", help="the collector to divide the others by")
        each.add_argument("--allow-no-collection", action="store_true",
                          help="rank a program even if it never fills the heap")
    for each in (compare, minheap, run):
        each.add_argument("--iterations", type=_positive, metavar="N",
                          help="call main N times in each process, and measure the last")
        each.add_argument("--input", metavar="FILE",
                          help="every run's standard input (default: the file or pipe that the lab was given)")
        each.add_argument("--prepare", metavar="COMMAND", help="a shell command to go before each run and iteration")
        each.add_argument("--ignore-lines", action="append", default=[], metavar="REGEX",
                          help="do not compare lines of output that match; may be given many times")
        each.add_argument("--sweep", action="append", default=[], metavar="FLAG=LIST",
                          help="run each collector with each value of a flag, as in SurvivorRatio=2,4,8")
        each.add_argument("-Xint", action="store_true", dest="interpret", help="no compiler, on either VM")
        each.add_argument("--out", type=Path, metavar="DIR", help="the folder to write, or to resume in (default: "
                          + ("none is kept)" if each is minheap else "a folder for this study under results/)"))
        each.add_argument("--timeout", type=_positive, metavar="SECONDS", help=f"for a run (default: {Study.timeout})")
        each.add_argument("--no-check-output", action="store_true", help="for a program whose output varies by itself")
        each.add_argument("--dry-run", action="store_true", help="check everything and print the plan")
        each.add_argument("--slurm", action="store_true", help="run on a Slurm cluster, as exclusive job arrays")
        each.add_argument("--slurm-option", action="append", default=[], metavar="OPTION",
                          help="for sbatch, as in --slurm-option=--partition=bench")
    for each in (report, task):
        each.add_argument("folder", type=Path, metavar="DIR")
    report.add_argument("--focus", metavar="HEAP", help="the heap size to rank at, and to show in detail")
    for each in (compare, minheap, run, report, profile):
        each.add_argument("--format", type=_formats, action="extend", default=[], metavar="LIST",
                          help="pdf or png: plots to draw besides SVG")
    for each in (compare, minheap, run, report):
        each.add_argument("--paper", action="store_true",
                          help="also write DIR/paper: plots in grey at a column's width, and tables as LaTeX")
    export.add_argument("run", type=Path, metavar="RUN", help="a run's folder, or a file from -XX:GCEvents")
    export.add_argument("--out", type=Path, metavar="FILE", help="default: beside the events, ending in .trace.json")
    workload.add_argument("name", metavar="NAME[:SCALE]")
    task.add_argument("stage", choices=STAGES)
    task.add_argument("index", type=int)
    return parser, dict(subparsers.choices)
