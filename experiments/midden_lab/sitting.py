"""One sitting of a study: its checks, the runs that are still missing, and its report."""

import errno
import os
import shlex
import shutil
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from .analysis.ranking import FULL_ROUNDS, next_round
from .analysis.results import Results
from .errors import LabError
from .figures.gnuplot import require_gnuplot
from .installation import Installation
from .output.report import write_report
from .output.summary import Summary
from .running import slurm
from .running.rehearsal import rehearse
from .running.runner import run_study
from .running.standard_input import StandardInput
from .running.store import Configuration, Store, claim, default_folder, describe
from .study.model import LAB_INPUT, Study
from .study.programs import input_file


def carry_out(installation: Installation, study: Study, name: str, options: Namespace, with_report: bool = True) -> int:
    slurm_options = options.slurm_option if options.slurm or options.slurm_option else None
    if slurm_options is not None:
        slurm.require_slurm()
    if with_report:
        require_gnuplot()
    if options.input not in (None, "-") and (os.path.isdir(options.input) or not os.path.exists(options.input)):
        raise LabError(f"there is no input file {options.input}")
    rehearse(installation, study)
    if options.dry_run:
        _print_plan(study)
        return 0
    with tempfile.TemporaryDirectory(prefix="midden-lab-") as scratch:
        given = StandardInput(Path(scratch, "stdin"))
        study = _with_input(study, options.input, given)
        record = describe(installation, study, given.copy)
        folder = options.out or default_folder(name, record)
        with _resumable(folder, with_report), claim(folder, record) as store:
            if any(program.input == LAB_INPUT for program in study.programs):
                shutil.copyfile(given.copy, store.folder / "stdin")
            given.copy.unlink(missing_ok=True)  # Now, as a lab that is killed later could not.
            results = _run(installation, store, slurm_options, given)
            return present(installation, results, options, with_report)


def present(installation: Installation, results: Results, options: Namespace, with_report: bool = True) -> int:
    """Writes the report and prints the summary. Fails if nothing completed, or if the wrong thing was measured."""
    study, summary = results.study, Summary(results)
    path = write_report(installation, summary, options.format, options.paper) if with_report else None
    parts = [summary.text(), f"For a paper: {path.with_name('paper')}" if path and options.paper else "",
             f"Report: {path}" if path else ""]
    print("\n" + "\n\n".join(filter(None, parts)), flush=True)
    if summary.faults:
        raise LabError(f"not every program could be ranked. {summary.faults[0].topic}; see the first lines above")
    searches = [results.store.minimum_heap(program, collector) or {}
                for program in study.programs for collector in study.collectors]
    if any(cell.ok for cell in results.cells.values()) or any(search.get("bytes") for search in searches):
        return 0
    reasons = [*(run.detail for _, run in results.runs()), *(search.get("reason") for search in searches)]
    raise LabError(f"no configuration completed: {next(filter(None, reasons), 'none has been run')}")


def _run(installation: Installation, store: Store, slurm_options: list[str] | None, given: StandardInput) -> Results:
    results: Results | None = None

    def judge_rounds() -> list[Configuration]:
        nonlocal results
        given.check()
        results = Results(store, earlier=results)
        return next_round(results) if store.study.heaps else []

    run_study(installation, store, slurm_options, judge_rounds)
    given.check()
    return Results(store, earlier=results)


def _with_input(study: Study, option: str | None, given: StandardInput) -> Study:
    """--input goes to every program. The lab's own goes to those that have none, but no shipped workload reads any."""
    takers = [program for program in study.programs if option or (program.directory and not program.input)]
    if option and os.path.isfile(option) and not option.startswith(("/dev/", "/proc/")):
        source = input_file(Path.cwd(), option)
    else:
        source = LAB_INPUT if takers and given.take(option) else ""
    return replace(study, programs=tuple(replace(program, input=source or None) if program in takers else program
                                         for program in study.programs))


@contextmanager
def _resumable(folder: Path, is_kept: bool) -> Iterator[None]:
    advice = f"The finished runs are in {folder.absolute()}; the same command resumes"
    try:
        yield
    except KeyboardInterrupt:
        if is_kept:
            print(f"\n{advice}.", file=sys.stderr)
        raise
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise LabError(f"cannot write {error.filename or folder.absolute()}: {error.strerror}. "
                       + (f"{advice} once there is room" if is_kept else "Make room, or give --out")) from None


def _print_plan(study: Study) -> None:
    print(study.title)
    for program in study.programs:
        print(f"Program {program.name}: {shlex.join(program.arguments)}")
    for collector in study.collectors:
        print(f"Collector {collector.label}: {shlex.join([collector.name, *collector.flags])}")
    print(f"Heaps: {', '.join(study.heaps) or 'minimum'}")
    runs = len(study.programs) * len(study.collectors) * len(study.heaps) * (study.runs or FULL_ROUNDS)
    more = f", then more until the ranking is settled or they have taken {study.budget:g} s"
    print(f"Timed runs: {runs}{more if runs and not study.runs else ''}")
    if study.iterations > 1:
        print(f"Iterations in each: {study.iterations}")
