"""Runs midden and its HotSpot peers in turn on the same work, and prints Markdown tables.

Each figure is a median. A ratio is the best peer's figure over midden's, so above 1 midden is ahead. The peers are
the HotSpot of the JDK that midden runs on, and HotSpot 25 with compact object headers.
"""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from midden_lab.installation import Installation, choose_jdk
from midden_lab.running.minimum_heap import candidate_sizes, smallest_that_fits
from midden_lab.study.workloads import workload_program
from midden_lab.units import MIB
from service_latency import print_service_tables

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build"
APPLICATIONS = ["ecj", "h2", "javac", "jython", "lucene", "xalan"]
NEWEST = "25 compact"
# So that neither side's pauses include page faults.
BACKED_HEAP = ["-XX:+AlwaysPreTouch", "-XX:+UseTransparentHugePages"]

Command = list[str]
Measure = Callable[[Command, Command], tuple[float, str]]  # a VM and a program, to a figure and the program's output


@dataclass(frozen=True)
class Table:
    title: str
    measure: Measure
    machines: dict[str, Command]  # midden first, then its peers
    programs: dict[str, Command]
    repeats: float = 1  # times --runs
    subject_count: int = 1  # of the machines, how many come before the peers; each has a ratio


def output_of(command: Command) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def wall_ms(vm: Command, program: Command) -> tuple[float, str]:
    start = time.perf_counter()
    output = output_of(vm + program)
    return (time.perf_counter() - start) * 1e3, output


def warm_ms(harness: Command, calls: int, takes_mean: bool) -> Measure:
    """The best of that many calls of `main` in one process. That one may have missed the rarer collections, so where
    collectors are compared it is the mean of the later half."""
    def measure(vm: Command, program: Command) -> tuple[float, str]:
        at = program.index("-cp")
        class_path = f"{program[at + 1]}:{harness[1]}"
        done = subprocess.run([*vm, *program[:at], "-cp", class_path, harness[2], str(calls), *program[at + 2:]],
                              check=True, capture_output=True, text=True)
        return float(done.stderr.split()[-2 if takes_mean else -1]), done.stdout
    return measure


def resident_mb(vm: Command, program: Command) -> tuple[float, str]:
    done = subprocess.run(["time", "-f", "%M", *vm, *program], check=True, capture_output=True, text=True)
    return int(done.stderr.split()[-1]) / 1024, done.stdout


def pauses_ms(summary: Callable[[list[float]], float], kind: str = "") -> Measure:
    pause = re.compile(rf"Pause {kind}.* (\d+[.,]\d+)ms$", re.M)

    def measure(vm: Command, program: Command) -> tuple[float, str]:
        with tempfile.NamedTemporaryFile("r") as log:
            output = output_of([*vm, f"-Xlog:gc:file={log.name}::filecount=0", *program])
            return summary([float(ms.replace(",", ".")) for ms in pause.findall(log.read())]), output
    return measure


def minimum_heap_mb(vm: Command, program: Command) -> tuple[float, str]:
    def output_in(size_bytes: int) -> str | None:
        try:
            done = subprocess.run([*vm, f"-Xms{size_bytes}", f"-Xmx{size_bytes}", *program], capture_output=True,
                                  text=True, timeout=30)
        except subprocess.TimeoutExpired:
            return None
        return done.stdout if done.returncode == 0 else None

    step_bytes = 2 * MIB if Path(vm[0]).name == "java" else 1  # HotSpot rounds a heap up to that.
    sizes = [size for size in candidate_sizes() if 2 * MIB <= size <= 64 * MIB and size % step_bytes == 0]
    expected = output_in(sizes[-1])
    if expected is None:
        sys.exit(f"{' '.join(vm + program)} fails in {sizes[-1] // MIB} MB")
    return smallest_that_fits(sizes, lambda size: output_in(size) == expected) / MIB, expected


def at_twice_minimum_heap(vm: Command, program: Command, name: str) -> tuple[str, Command]:
    heap_mb = round(2 * minimum_heap_mb(vm, program)[0])
    return f"{name} in {heap_mb} MB", [f"-Xms{heap_mb}m", f"-Xmx{heap_mb}m", *program]


def compiled(jdk: Path, folder: str) -> dict[str, Command]:
    """Each program of a folder, with the flags on its `// flags:` line."""
    sources, classes = sorted((HERE / folder).glob("*.java")), BUILD / "benchmarks" / folder
    output_of([str(jdk / "bin/javac"), "-d", str(classes), *map(str, sources)])
    return {source.stem: [*"".join(re.findall(r"^// flags:(.*)", source.read_text(), re.M)).split(),
                          "-cp", str(classes), source.stem] for source in sources}


def both_on(jdk: Path, midden: str) -> dict[str, Command]:
    """For what JDK 17 lacks. HotSpot has its defaults."""
    return {"midden": ["env", f"MIDDEN_JDK={jdk}", midden], "25": [str(jdk / "bin/java")]}


def virtual_thread_tables(midden: str, jdk: Path, warmed: Measure) -> Iterator[Table]:
    machines = both_on(jdk, midden)
    programs = compiled(jdk, "virtual")
    one_carrier = ["-Djdk.virtualThreadScheduler.parallelism=1"]
    switches, parked = one_carrier + programs["Switches"], programs["Parked"]
    yield Table("Virtual threads warmed up, ms", warmed, machines,
                {"start": one_carrier + programs["Starts"], "switch": [*switches, "0"],
                 "switch under 1,000 frames": [*switches, "1000"], "wait and notify": [*switches, "wait"]})
    yield Table("Peak resident memory, MB", resident_mb, machines,
                {"a million parked": ["-Xmx3g", *parked, "1000000", "0"]})
    yield Table("Young pause, ms", pauses_ms(lambda ms: statistics.median(ms[-9:]), "Young"), machines,
                {f"{count:,} parked": ["-Xms3g", "-Xmx3g", "-Xmn64m", *parked, str(count), "50000000"]
                 for count in (0, 1_000_000)}, 0)


def tables(group: str, installation: Installation, options: argparse.Namespace) -> Iterator[Table]:
    midden, java = str(installation.midden), str(installation.jdk / "bin/java")
    hotspots = {installation.jdk_version().split(".")[0]: [java]}
    if options.jdk25:
        hotspots[NEWEST] = [str(options.jdk25 / "bin/java"), "-XX:+UseCompactObjectHeaders"]

    def applications(scale: int, *flags: str) -> dict[str, Command]:
        return {name: [*flags, *workload_program(installation, f"{name}:{scale}").arguments] for name in APPLICATIONS}

    def peers_with(*collectors: str) -> dict[str, Command]:
        return {f"{collector} {release}": [*hotspot, f"-XX:+Use{collector}GC"]
                for collector in collectors for release, hotspot in hotspots.items()}

    def against(collector: str, *peers: str) -> dict[str, Command]:
        return {collector: [midden, f"-XX:GC={collector}"]} | peers_with(*peers)

    def backed(machines: dict[str, Command]) -> dict[str, Command]:
        return {name: vm + BACKED_HEAP for name, vm in machines.items()}

    def warmed(calls: int, takes_mean: bool = False) -> Measure:
        return warm_ms(compiled(installation.jdk, "warm")["Warm"], options.calls or calls, takes_mean)

    defaults = {"midden": [midden]} | peers_with("Serial")
    if group == "apps":
        yield Table("Applications at scale 1, ms", wall_ms, defaults, applications(1, "-Xmx256m"))
    elif group == "apps10":
        yield Table("Applications at scale 10, ms", wall_ms, defaults, applications(10, "-Xmx256m"))
    elif group == "warm":
        yield Table("Applications warmed up, ms", warmed(300), defaults, applications(1, "-Xmx256m"))
    elif group in ("kernels", "features"):
        yield Table(f"{group.title()} warmed up, ms", warmed(10), defaults, compiled(installation.jdk, group))
    elif group == "memory":
        yield Table("Peak resident memory, MB", resident_mb, defaults, applications(3, "-Xmx256m"))
    elif group.startswith("int-"):
        kind, serial = group.removeprefix("int-"), "-XX:+UseSerialGC"
        machines = {"midden": [midden, "-Xint"], "-Xint": [java, serial, "-Xint"], "-zero": [java, "-zero", serial]}
        programs = applications(1, "-Xmx64m") if kind == "apps" else compiled(installation.jdk, kind)
        yield Table(f"{kind.title()} interpreted, ms", wall_ms, machines, programs)
    elif group == "startup":
        machines = {"midden": [midden], "-Xshare:off": [java, "-Xshare:off"]}
        yield Table("Start-up, ms", wall_ms, machines, compiled(installation.jdk, group), 10)
        yield Table("Peak resident memory, MB", resident_mb, machines, compiled(installation.jdk, group))
    elif group == "growth":
        ballast = ["-Xms6g", "-Xmx6g", "-Xmn64m", *compiled(installation.jdk, group)["Ballast"]]
        programs = {f"{live_mb} MB, {classes:,} classes": [*ballast, str(live_mb * MIB // 36), str(classes)]
                    for live_mb, classes in [(41, 0), (410, 0), (4100, 0), (41, 10_000), (41, 100_000)]}
        machines = backed(against("appel", "Serial"))
        yield Table("Young pause, ms", pauses_ms(lambda ms: statistics.median(ms[-9:]), "Young"), machines, programs, 0)
        yield Table("Full pause, ms", pauses_ms(lambda ms: ms[-1], "Full"), machines, programs, 0)
    elif group in ("virtual", "foreign") and options.jdk25 is None:
        sys.exit(f"the {group} group needs --jdk25 DIR")
    elif group == "foreign":
        program = compiled(options.jdk25, group)["Foreign"]
        yield Table("Foreign functions warmed up, ms a million", warmed(10), both_on(options.jdk25, midden),
                    {kind: [*program, kind] for kind in ("downcall", "critical", "structure", "upcall", "access")})
    elif group == "virtual":
        yield from virtual_thread_tables(midden, options.jdk25, warmed(6))
    elif group == "simple":
        for collector in ("marksweep", "semispace", "refcount", "malloc"):
            machines = against(collector) | against("appel") | against("markcompact")
            yield Table("Against our best, ms", wall_ms, machines, applications(3, "-Xms256m", "-Xmx256m"))
    elif group == "tight":
        programs = dict(at_twice_minimum_heap([midden, "-XX:GC=markcompact"], program, name)
                        for name, program in applications(1).items() if re.search(options.only, name))
        machines = {name: [midden, f"-XX:GC={name}"] for name in ("lxr", "genimmix", "appel", "parallel", "g1")}
        yield Table("Warmed up at twice the minimum heap, ms", warmed(60, takes_mean=True), machines, programs,
                    subject_count=2)
    elif group == "minheap":
        yield Table("Minimum heap, MB", minimum_heap_mb, against("markcompact", "Serial"), applications(1), 0)
    else:
        programs = compiled(installation.jdk, "pauses")
        if group == "cms":
            if (jdk11 := options.jdk11) is None:
                sys.exit("the cms group needs --jdk11 DIR: HotSpot 11 is the last that has CMS")
            programs = compiled(jdk11, "concurrent")
            peer = {"CMS": [str(jdk11 / "bin/java"), "-XX:-PrintWarnings", "-XX:+UseConcMarkSweepGC"]}
            yield Table("Longest pause, ms", pauses_ms(max), backed(against("cms") | peer), programs)
            return
        if group == "markcompact":
            programs = {name: program for name, program in programs.items() if name.startswith("Full")}
        peers = {"parallel": ["Parallel", "G1"], "g1": ["G1"]}.get(group, ["Serial"])
        yield Table("Total pause, ms", pauses_ms(sum), backed(against(group, *peers)), programs)


def print_table(table: Table, runs: int, only: str) -> None:
    subjects = list(table.machines)[:table.subject_count]
    columns = [*table.machines, *(["Ratio"] if len(subjects) == 1 else [f"Ratio, {name}" for name in subjects])]
    print(f"\n| {table.title} | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    ratios = []
    for name, program in table.programs.items():
        if not re.search(only, name):
            continue
        rounds = [[table.measure(vm, program) for vm in table.machines.values()]
                  for _ in range(max(1, int(runs * table.repeats)))]
        # Some programs run the JDK's own compiler, so another release's output may differ.
        outputs = {(NEWEST in machine, output) for results in rounds
                   for machine, (_, output) in zip(table.machines, results)}
        if len(outputs) != len(dict(outputs)):
            sys.exit(f"{name} printed different things in different runs")
        medians = [statistics.median(figure for figure, _ in results) for results in zip(*rounds)]
        ratios.append([min(medians[len(subjects):]) / median for median in medians[:len(subjects)]])
        figures = " | ".join(f"{median:.{2 if median < 10 else 1 if median < 100 else 0}f}" for median in medians)
        print(f"| {name} | {figures} | {' | '.join(f'{ratio:.2f}' for ratio in ratios[-1])} |", flush=True)
    if len(ratios) > 1:
        means = " | ".join(f"{statistics.geometric_mean(column):.2f}" for column in zip(*ratios))
        print(f"| Geometric mean |{' |' * len(table.machines)} {means} |")


def main() -> None:
    groups = ["apps", "apps10", "warm", "kernels", "features", "memory", "startup", "int-apps", "int-kernels",
              "int-features", "appel", "markcompact", "parallel", "g1", "simple", "tight", "minheap", "growth",
              "virtual", "foreign", "service", "cms"]
    jdks = dict(re.findall(r"^MIDDEN_JDK_?(\d*):\w+=(/.*)", (BUILD / "CMakeCache.txt").read_text(), re.M))
    parser = argparse.ArgumentParser(prog="experiments/benchmark", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"{', '.join(groups)} (default: all)")
    parser.add_argument("--runs", type=int, default=3, help="of each program on each VM (default: 3)")
    parser.add_argument("--calls", type=int, help="of main in one process, where programs are warmed up "
                                                  "(default: 300 in warm, 60 in tight, up to 10 in the others)")
    parser.add_argument("--only", default="", metavar="REGEX", help="only the programs whose names match")
    parser.add_argument("--jdk11", type=Path, metavar="DIR", help="a JDK 11, the peer of cms")
    parser.add_argument("--jdk25", type=Path, default=jdks.get("25"), metavar="DIR",
                        help="a JDK 25 (default: the one that the build found; with none, it is left out)")
    options = parser.parse_args()
    if unknown := set(options.groups) - set(groups):
        parser.error(f"no group {unknown.pop()!r}; there are {', '.join(groups)}")
    installation = Installation(BUILD, choose_jdk(Path(jdks[""])), "")
    for group in options.groups or groups[:None if options.jdk11 else -1]:
        if group == "service":
            compiled(installation.jdk, group)
            print_service_tables(str(installation.midden), options.jdk25, BUILD / "benchmarks" / group, options.runs,
                                 options.only)
            continue
        for table in tables(group, installation, options):
            print_table(table, options.runs, options.only)


if __name__ == "__main__":
    main()
