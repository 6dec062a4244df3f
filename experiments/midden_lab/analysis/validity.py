"""Whether the runs measured what they seem to.

A fault means that a program's timings say nothing about collectors, so it is left out of every ranking. A caution
means that they do, but less sharply than they might.
"""

import math
from collections.abc import Iterator

from ..running import trial
from ..study.model import Program
from ..units import list_text, size_text, time_text
from .results import Programs, Results, Run
from .statistics import Estimate, paired_ratio
from .wording import Finding, count

MOST_CHILD_SHARE, NOTABLE_CHILD_SHARE = 0.5, 0.1
BUSY_LOAD = 0.1
WARM_UP_TOLERANCE, STEADY_SHARE = 0.05, 0.8
COMPILER_ADVICE = " If the compiler removes its objects, and does so sooner in some runs, add --iterations or -Xbatch."


def faults(results: Results) -> dict[Program, Finding]:
    return {program: fault for program in results.study.programs if (fault := _fault(results, program))}


def sound_programs(results: Results) -> Programs:
    faulty = faults(results)
    return tuple(program for program in results.study.programs if program not in faulty)


def cautions(results: Results) -> Iterator[Finding]:
    runs = results.timed_runs()
    if runs and (load := sum(run.outcome.machine_load * run.outcome.wall_ns for run in runs)
                 / sum(run.outcome.wall_ns for run in runs)) > BUSY_LOAD:
        yield Finding("Busy machine", f"other processes took {load:.0%} of the CPUs during the timed runs. Ratios "
                                      "within a round suffer least; the times themselves, and above all the longest "
                                      "pauses, are too high.")
    for program in sound_programs(results):
        if (share := _child_share(results.timed_runs((program,)))) > NOTABLE_CHILD_SHARE:
            yield Finding("Child processes", f"{share:.0%} of the CPU time of {program.name} went to processes that "
                                             "it started. If they are JVMs, their collections are not measured.")
        if uncaught := [run.outcome.uncaught for run in results.timed_runs((program,)) if run.outcome.uncaught]:
            yield Finding("A thread died", f"in every run of {program.name}, so its work may be missing. {uncaught[0]}")
        unfilled = [cell.collector.label for cell in results.at_focus(program)
                    if cell.ok and not cell.has_filled_its_heap and cell.collector.name != "epsilon"]
        if unfilled and not results.study.allow_no_collection:
            yield Finding("No collection", f"at the ranked size, {program.name} never filled the heap under "
                                           f"{list_text(unfilled)}, so the cost of collecting is missing there. Give "
                                           "it more work, or a smaller heap.")
        for vm in results.study.vms:
            is_settled, text = warm_up(results, program, vm)
            if not is_settled:
                yield Finding("Warm-up", f"{text} Give it more iterations.")


def warm_up(results: Results, program: Program, vm: str) -> tuple[bool, str]:
    """Whether the measured window was as fast as it would get, and the evidence. No text if there is none."""
    runs = [run for run in results.timed_runs((program,)) if run.job.collector.vm == vm and run.trace.windows]
    subject = program.name + (f" on {vm}" if len(results.study.vms) > 1 else "")
    window_count = min((len(run.trace.windows) for run in runs), default=0)

    def total(name: str, index: int) -> float:
        return float(sum(run.trace.windows[index].get(name, 0) for run in runs))

    compile_share = total("compile_cpu_ns", -1) / (total("cpu_ns", -1) or 1)
    # A program that makes new classes in each iteration gives the compiler as much to do for ever.
    is_steady = window_count > 2 and total("compile_cpu_ns", -1) > STEADY_SHARE * total("compile_cpu_ns", -2)
    compiling = f"the compiler took {compile_share:.0%} of the window's CPU"
    if compile_share > WARM_UP_TOLERANCE and not is_steady:
        return False, f"{subject} had not settled: {compiling}."
    if window_count < 2:
        return True, (f"{subject} marks one window, so there is no earlier one to show whether it had settled."
                      if runs else "")
    last, before = (Estimate(tuple(run.trace.windows[index]["time_ns"] for run in runs)) for index in (-1, -2))
    ratio = paired_ratio(last, before)
    evidence = f"its last iteration took {time_text(last.mean)}, and the one before {time_text(before.mean)}."
    if compile_share > WARM_UP_TOLERANCE:
        evidence += f" In both, it had new code to compile: {compiling}."
    if abs(ratio.value - 1) <= WARM_UP_TOLERANCE:
        return True, f"{subject} had settled: {evidence}"
    if ratio.is_clear and window_count == 2 and ratio.value < 1:  # The first is always the slowest.
        return False, f"two iterations cannot show whether {subject} had settled: {evidence}"
    if ratio.is_clear:
        return False, f"{subject} had not settled: {evidence}"
    return True, f"the runs are too few or too noisy to tell whether {subject} had settled: {evidence}"


def _fault(results: Results, program: Program) -> Finding | None:
    runs = results.timed_runs((program,))
    if not runs:
        return None
    if (share := _child_share(runs)) > MOST_CHILD_SHARE:
        return Finding("The work is done elsewhere", f"{share:.0%} of the CPU time of {program.name} went to processes "
                       "that it started, whose heaps and collectors the lab neither sets nor sees. If it starts "
                       "another JVM, give the lab that JVM's arguments, or tell the program not to fork.")
    for cell in (cell for cell in results.cells.values() if cell.program == program and cell.ok):
        first, *later = (run.metrics["allocated_bytes"] for run in cell.runs)
        if first > trial.LEAST_BYTES and (least := min(later, default=first)) < trial.RUN_SHARE * first:
            return Finding("The work changed", f"under {cell.collector.label}, a later run of {program.name} allocated "
                           f"{size_text(least)}, where the first allocated {size_text(first)}. {trial.ADVICE}"
                           + COMPILER_ADVICE * (cell.runs[0].mode == "mixed"))
    cells = [cell for cell in results.cells.values() if cell.program == program and cell.ok]
    if results.study.allow_no_collection or any(cell.has_filled_its_heap for cell in cells):
        return None
    heap = size_text(min(run.job.heap_bytes for run in runs))
    anyway = "To compare only allocation and barriers, add --allow-no-collection."
    if not any(run.trace.kinds for run in runs):
        allocated = [run.metrics["allocated_bytes"] for run in runs if run.job.collector.is_midden]
        advice = _why_so_little(results, program, max(allocated, default=math.inf))
        where = " in the window" if any(run.trace.windows for run in runs) else ""
        return Finding("Nothing was collected", f"{program.name} " + (
            f"allocated {size_text(max(allocated))}{where}, and " if allocated else "") + f"never filled a heap of "
            f"{heap}. {advice} {anyway}")
    return Finding("Only System.gc() collected", f"{program.name} asked for every one of its "
                   f"{count(max(len(run.trace.pauses) for run in runs), 'pause')}, and never filled a heap of "
                   f"{heap}. Add -XX:+DisableExplicitGC to its arguments, or give it a smaller heap. {anyway}")


def _why_so_little(results: Results, program: Program, allocated_bytes: float) -> str:
    written_bytes = trial.allocated_bytes(results.store, program)
    if written_bytes > trial.LEAST_BYTES and allocated_bytes < trial.RUN_SHARE * written_bytes:
        return f"The compiler removes its objects: with -XX:-DoEscapeAnalysis it allocates {size_text(written_bytes)}."
    return "Give it more work, its input (--input), or a smaller heap."


def _child_share(runs: list[Run]) -> float:
    children_ns = sum(run.outcome.child_cpu_ns for run in runs)
    # A window's CPU time is the process's own; that of a whole run has its children's in it.
    own_ns = sum(run.metrics["cpu_ns"] if run.trace.windows else max(0, run.outcome.cpu_ns - run.outcome.child_cpu_ns)
                 for run in runs)
    return children_ns / (children_ns + own_ns) if children_ns else 0
