"""What each command of midden-lab does."""

import shlex
import shutil
import sys
import tempfile
import textwrap
import tomllib
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from .analysis.findings import findings
from .analysis.results import Results
from .errors import LabError, unknown
from .figures.gnuplot import require_gnuplot
from .installation import Installation
from .output import tables
from .output.perfetto import export_trace
from .output.report import write_report
from .running import slurm
from .running.rehearsal import rehearse
from .running.runner import run_study
from .running.store import Store, claim, default_folder, describe
from .study.collectors import HOTSPOT_NAMES, CollectorReader
from .study.model import DEFAULT_HEAPS, Study, parse_heap, parse_heaps
from .study.programs import user_program
from .study.study_file import StudyFile
from .study.workloads import catalogue, workload_program
from .units import list_text

MOST_ROWS_IN_TERMINAL = 40


def compare(installation: Installation, options: Namespace) -> int:
    study = _study_from_options(installation, options, parse_heaps(options.heap or DEFAULT_HEAPS))
    study = replace(study, census=not options.no_census, minimum_heaps=options.minheap,
                    focus=options.focus and parse_heap(options.focus))
    return _carry_out(installation, study, study.programs[0].name, options)


def minheap(installation: Installation, options: Namespace) -> int:
    study = replace(_study_from_options(installation, options, ()), minimum_heaps=True)
    if options.out or options.slurm or options.slurm_option:
        return _carry_out(installation, study, f"minheap-{study.programs[0].name}", options)
    with tempfile.TemporaryDirectory(prefix="midden-lab-") as scratch:
        options.out = Path(scratch)
        return _carry_out(installation, study, "", options, with_report=False)


def run(installation: Installation, options: Namespace) -> int:
    path, shipped = Path(options.study), installation.studies()
    if not path.is_file():
        if path.suffix or len(path.parts) > 1:
            raise LabError(f"there is no study file {path}")
        if options.study.lower() not in shipped:
            raise unknown("study", options.study, shipped)
        path = shipped[options.study.lower()]
    file = StudyFile(installation, path)
    study = file.study()
    added = file.collector_reader(Path.cwd()).read_all(options.add_gc)
    return _carry_out(installation, replace(study, collectors=(*study.collectors, *added)), path.stem, options)


def report(installation: Installation, options: Namespace) -> int:
    require_gnuplot()
    return _present(installation, Results(Store(options.folder), options.focus), options.format)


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
        print(title, *(f"  {name:<15}{about}" for name, about in entries.items()), "", sep="\n")
    print("Collectors", " ".join(installation.modules()), " ".join(HOTSPOT_NAMES), sep="\n  ")
    return 0


def workload(installation: Installation, options: Namespace) -> int:
    print(shlex.join(workload_program(installation, options.name).arguments))
    return 0


def task(installation: Installation, options: Namespace) -> int:
    slurm.run_task(installation, Store(options.folder), options.stage, options.index)
    return 0


def _study_from_options(installation: Installation, options: Namespace, heaps: tuple[str, ...]) -> Study:
    reader = CollectorReader(installation, Path.cwd())
    collectors = reader.read_all(options.gc or ["all"])
    programs = [user_program(options.java, Path.cwd())] if options.java else []
    programs += [workload_program(installation, text) for text in options.workload]
    if not programs:
        raise LabError("name a program after --, as in `-- -cp app.jar Main`, or a shipped one with --workload")
    return Study(f"Collectors on {list_text(program.name for program in programs)}", tuple(programs), tuple(collectors),
                 reader.read(options.reference)[0] if options.reference else reader.reference(), heaps)


def _carry_out(installation: Installation, study: Study, name: str, options: Namespace,
               with_report: bool = True) -> int:
    study = replace(study, runs=options.runs or study.runs, timeout=options.timeout or study.timeout,
                    rank_by=options.rank_by or study.rank_by,
                    check_output=study.check_output and not options.no_check_output)
    slurm_options = options.slurm_option if options.slurm or options.slurm_option else None
    if slurm_options is not None:
        slurm.require_slurm()
    if with_report:
        require_gnuplot()
    rehearse(installation, study)
    if options.dry_run:
        _print_plan(study)
        return 0
    record = describe(installation, study)
    with claim(options.out or default_folder(name, record), record) as store:
        try:
            run_study(installation, store, slurm_options)
            return _present(installation, Results(store), options.format if with_report else None)
        except KeyboardInterrupt:
            if with_report:
                print(f"\nThe finished runs are in {store.folder}; the same command resumes.", file=sys.stderr)
            raise


def _print_plan(study: Study) -> None:
    print(study.title)
    for program in study.programs:
        print(f"Program {program.name}: {shlex.join(program.arguments)}")
    for collector in study.collectors:
        print(f"Collector {collector.label}: {shlex.join([collector.name, *collector.flags])}")
    print(f"Heaps: {', '.join(study.heaps) or 'minimum'}")
    print(f"Timed runs: {len(study.programs) * len(study.collectors) * len(study.heaps) * study.runs}")


def _present(installation: Installation, results: Results, formats: list[str] | None) -> int:
    """Writes the report, unless `formats` is None, and prints the summary. Fails if nothing at all completed."""
    study = results.study
    path = None if formats is None else write_report(installation, results, formats)
    shown = [tables.minimum_heap_table(results)] if study.minimum_heaps else []
    if len(study.heaps) * len(study.programs) > 1 and len(results.cells) <= MOST_ROWS_IN_TERMINAL:
        shown += [tables.timing_table(results, program) for program in study.programs]
    width = min(shutil.get_terminal_size().columns, 120)
    sentences = [textwrap.fill(f"{finding.topic}: {finding.text}", width, subsequent_indent="  ")
                 for finding in findings(results, study.programs)]
    parts = [*(table.text() for table in shown), "\n".join(sentences),
             tables.ranking_table(results).text() if study.heaps else "",
             f"Not finished: {results.missing_runs} runs are missing." if results.missing_runs else "",
             f"Report: {path}" if path else ""]
    print("\n" + "\n\n".join(filter(None, parts)))
    searches = [results.store.minimum_heap(program, collector) or {}
                for program in study.programs for collector in study.collectors]
    if any(cell.ok for cell in results.cells.values()) or any(search.get("bytes") for search in searches):
        return 0
    reasons = [*(run.detail for _, run in results.runs()), *(search.get("reason") for search in searches)]
    raise LabError(f"no configuration completed: {next(filter(None, reasons), 'none has been run')}")
