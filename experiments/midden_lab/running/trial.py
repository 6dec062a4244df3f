"""Two untimed runs of each program, before any other. They find out whether running it again does the same again."""

from collections.abc import Callable

from ..errors import LabError
from ..events import Trace, read_traces
from ..installation import Installation
from ..study.model import Program, heap_value
from ..units import MIB, size_text, time_text
from . import output
from .launch import run_job
from .minimum_heap import FIRST_TRY_BYTES
from .store import OK, TRIAL, Job, Outcome, Store

RUN_SHARE = 1 / 2  # A run that does less than this share of the first one's work has skipped some.
ITERATION_SHARE = 1 / 20  # A first iteration also loads classes and fills caches, so it may well do much more.
CPU_SHARE = 1 / 4  # where the VM counts no bytes
LEAST_BYTES = 4 * MIB
AS_WRITTEN = ["-Xbatch", "-XX:-DoEscapeAnalysis"]  # or objects that the compiler removes would pass for skipped work
ADVICE = "If it skips work whose result exists, remove that before each run, as in --prepare 'rm -f out.xml'."


def jobs(store: Store, program: Program) -> list[Job]:
    study = store.study
    collector = min(study.collectors, key=lambda each: not each.is_midden)
    heap_bytes = int(heap_value(study.heaps[-1])) if study.heaps and not study.uses_multiples else FIRST_TRY_BYTES
    return [Job(program, collector, heap_bytes, TRIAL, number) for number in (1, 2)]


def is_over(store: Store, program: Program) -> bool:
    first, second = jobs(store, program)
    return store.is_finished(second) or (store.is_finished(first) and store.outcome(first).status != OK)


def run(installation: Installation, store: Store, program: Program, on_start: Callable[[Job], None]) -> None:
    for job in jobs(store, program):
        on_start(job)
        if run_job(installation, store, job, AS_WRITTEN if job.collector.is_midden else []).status != OK:
            return  # The runs of the study will show whether it fails under every collector.


def allocated_bytes(store: Store, program: Program) -> int:
    """What the program allocates as it is written, in its window if it has one. 0 if it had no trial."""
    [trace] = read_traces([store.events_path(jobs(store, program)[1])])
    return trace.work.get("allocated_bytes", 0)


def judge(store: Store, program: Program) -> None:
    """Stops the study if its runs could not be compared."""
    pair = jobs(store, program)
    if not all(store.is_finished(job) and store.outcome(job).status == OK for job in pair):
        return
    first, second = (store.outcome(job) for job in pair)
    traces = read_traces([store.events_path(job) for job in pair])
    if skipped := _less_in_second_run(traces, first, second):
        raise LabError(f"the second run of {program.name} {skipped}. {ADVICE} If the first only filled a cache, "
                       f"delete {store.folder} and repeat the command")
    allocated = [window.get("work", {}).get("allocated_bytes", 0) for window in traces[0].windows]
    if store.study.iterations > 1 and allocated[0] > LEAST_BYTES and allocated[-1] < ITERATION_SHARE * allocated[0]:
        raise LabError(f"the second iteration of {program.name} allocated {size_text(allocated[-1])}, where the first "
                       f"allocated {size_text(allocated[0])}. {ADVICE} If it keeps its results in static fields, "
                       "leave out --iterations")
    if store.study.check_output and first.output_digest != second.output_digest:
        paths = [store.run_folder(job) / "stdout.txt" for job in pair]
        raise LabError(f"the output of {program.name} varies by itself: in two runs under {pair[0].collector.label}, "
                       f"{output.difference(paths[0], paths[1], store.study.ignore_lines)}. Leave such lines out with "
                       "--ignore-lines REGEX, or compare no output with --no-check-output")


def _less_in_second_run(traces: list[Trace], first: Outcome, second: Outcome) -> str:
    first_bytes, second_bytes = (trace.process_allocated_bytes for trace in traces)
    if first_bytes > LEAST_BYTES and second_bytes < RUN_SHARE * first_bytes:
        return f"allocated {size_text(second_bytes)}, where the first allocated {size_text(first_bytes)}"
    if not first_bytes and second.cpu_ns < CPU_SHARE * first.cpu_ns:
        return f"took {time_text(second.cpu_ns)} of CPU time, where the first took {time_text(first.cpu_ns)}"
    return ""
