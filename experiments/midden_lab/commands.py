"""What each command of midden-lab does."""

import shlex
import tempfile
import tomllib
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from .analysis.results import Results
from .errors import LabError, unknown
from .figures.gnuplot import require_gnuplot
from .installation import Installation
from .output.perfetto import export_trace
from .running import slurm
from .running.store import Store
from .sitting import carry_out, present
from .study import java_arguments
from .study.collectors import HOTSPOT_NAMES, CollectorReader, told_apart
from .study.model import DEFAULT_HEAPS, Study, parse_heap, parse_heaps
from .study.programs import user_program
from .study.study_file import StudyFile
from .study.sweep import swept, with_baseline
from .study.workloads import catalogue, workload_program
from .units import list_text


def compare(installation: Installation, options: Namespace) -> int:
    study = _study_from_options(installation, options, parse_heaps(options.heap or DEFAULT_HEAPS))
    study = replace(study, census=not options.no_census, minimum_heaps=options.minheap,
                    focus=options.focus and parse_heap(options.focus))
    return carry_out(installation, study, study.programs[0].name, options)


def minheap(installation: Installation, options: Namespace) -> int:
    study = replace(_study_from_options(installation, options, ()), minimum_heaps=True)
    if options.out or options.slurm or options.slurm_option:
        return carry_out(installation, study, f"minheap-{study.programs[0].name}", options)
    with tempfile.TemporaryDirectory(prefix="midden-lab-") as scratch:
        options.out = Path(scratch)
        return carry_out(installation, study, "", options, with_report=False)


def run(installation: Installation, options: Namespace) -> int:
    path, shipped = Path(options.study), installation.studies()
    if not path.is_file():
        if path.suffix or len(path.parts) > 1:
            raise LabError(f"there is no study file {path}")
        if options.study.lower() not in shipped:
            raise unknown("study", options.study, shipped)
        path = shipped[options.study.lower()]
    file = StudyFile(installation, path, _common_flags(options))
    reader = file.collector_reader(Path.cwd())
    return carry_out(installation, _amended(file.study(reader.read_all(options.add_gc)), reader, options), path.stem,
                     options)


def report(installation: Installation, options: Namespace) -> int:
    require_gnuplot()
    store = Store(options.folder)
    store.study = replace(store.study, baseline=options.baseline or store.study.baseline,
                          rank_by=options.rank_by or store.study.rank_by,
                          allow_no_collection=store.study.allow_no_collection or options.allow_no_collection)
    return present(installation, Results(store, options.focus), options)


def export(installation: Installation, options: Namespace) -> int:
    events = options.run / "events.jsonl" if options.run.is_dir() else options.run
    if not events.is_file():
        raise LabError(f"there is no event file {events}; give one run's folder, such as DIR/runs/*/*/64m-timed-1")
    destination = options.out or events.with_suffix(".trace.json")
    if destination.exists() and destination.samefile(events):
        raise LabError(f"the trace would overwrite its own event file {events}")
    target = destination.resolve()
    if not target.parent.is_dir() or (destination.exists() and not destination.is_file()):
        raise LabError(f"cannot write {destination}: --out must name a file in a folder that exists")
    export_trace(events, target)
    print(f"Trace for ui.perfetto.dev: {destination}")
    return 0


def list_all(installation: Installation, options: Namespace) -> int:
    groups = {"Studies": {name: tomllib.loads(path.read_text(encoding="utf-8"))["question"]
                          for name, path in installation.studies().items()},
              "Workloads": {name: workload.about for name, workload in catalogue(installation).items()}}
    for title, entries in groups.items():
        print(title, *(f"  {name:<16} {about}" for name, about in entries.items()), "", sep="\n")
    print("Collectors", " ".join(installation.modules()), " ".join(HOTSPOT_NAMES), sep="\n  ")
    return 0


def workload(installation: Installation, options: Namespace) -> int:
    print(shlex.join(workload_program(installation, options.name).arguments))
    return 0


def task(installation: Installation, options: Namespace) -> int:
    store = Store(options.folder)
    jdk = Path(store.record.get("jdk", {}).get("path", installation.jdk))  # A node's own default may be another.
    slurm.run_task(replace(installation, jdk=jdk), store, options.stage, options.index)
    return 0


def _study_from_options(installation: Installation, options: Namespace, heaps: tuple[str, ...]) -> Study:
    reader = CollectorReader(installation, Path.cwd(), _common_flags(options))
    collectors = reader.read_all(options.gc or ["all"])
    programs = [user_program(options.java, Path.cwd())] if options.java else []
    programs += [workload_program(installation, text) for text in options.workload]
    if not programs:
        raise LabError("name a program after --, as in `-- -cp app.jar Main`, or a shipped one with --workload")
    reference = reader.read(options.reference)[0] if options.reference else reader.reference()
    study = Study(f"Collectors on {list_text(program.name for program in programs)}", tuple(programs),
                  told_apart(collectors), reference, heaps)
    return _amended(study, reader, options)


def _common_flags(options: Namespace) -> list[str]:
    among_arguments = any(name == "-Xint" for name, _ in java_arguments.split(options.java)[0])
    return ["-Xint"] if options.interpret or among_arguments else []


def _amended(study: Study, reader: CollectorReader, options: Namespace) -> Study:
    """With what the command line says, in place of a study file's settings or the defaults."""
    if options.runs and options.budget:
        raise LabError("give either --runs, for a fixed number of rounds, or --budget")
    study = replace(
        study, runs=None if options.budget else options.runs or study.runs, budget=options.budget or study.budget,
        timeout=options.timeout or study.timeout, rank_by=options.rank_by or study.rank_by,
        iterations=options.iterations or study.iterations, ignore_lines=(*study.ignore_lines, *options.ignore_lines),
        check_output=study.check_output and not options.no_check_output,
        allow_no_collection=study.allow_no_collection or options.allow_no_collection,
        programs=tuple(replace(program, prepare=options.prepare or program.prepare) for program in study.programs))
    for text in options.sweep:
        study = swept(study, reader, text)
    return with_baseline(study, reader, options.baseline) if options.baseline else study
