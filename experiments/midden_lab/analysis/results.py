"""The stored runs of a study, checked against each other and grouped by configuration."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean

import numpy as np

from ..errors import LabError
from ..events import BYTE_CLASSES, Array, Census, Trace, read_traces
from ..latency import read_latencies
from ..running import output, plan
from ..running.store import CENSUS, ERROR, OK, OUT_OF_MEMORY, TIMED, WRONG_OUTPUT, Job, Outcome, Store
from ..study.model import Collector, Program, Study, is_multiple, parse_heap
from ..units import parse_size, size_text
from .metrics import measure
from .statistics import Estimate, Ratio, distilled_baseline, geometric_mean, paired_ratio
from .wording import source_name

NOT_RUN = "not run"
# The total and the time in pauses. The compiler's CPU time is no cost of a collector's, so it is in neither.
OVERHEADS = {"overhead_wall": ("wall_ns", "pause_ns"), "overhead_cpu": ("program_cpu_ns", "pause_cpu_ns")}
EXPLICIT_CAUSES = {"System.gc()", "Concurrent Cycle"}  # The second follows from the first.
FRAGMENT_BYTES = 4096  # External fragmentation is quoted at this size.
MODES = {"-Xint": "interpreted", "-Xmixed": "mixed", "-Xcomp": "compiled"}

Programs = tuple[Program, ...]


@dataclass
class Run:
    job: Job
    folder: Path
    outcome: Outcome
    trace: Trace
    latencies: Array
    metrics: dict[str, float]
    status: str  # the outcome's, unless its output is wrong
    detail: str

    @property
    def mode(self) -> str:
        """interpreted, mixed or compiled. A midden whose events do not say had no compiler."""
        if self.job.collector.is_midden:
            return str(self.trace.run.get("mode", "interpreted"))
        modes = [MODES[word] for word in self.outcome.command if word in MODES]
        return modes[-1] if modes else "mixed"


@dataclass
class Cell:
    """One program under one collector at one heap size."""

    program: Program
    collector: Collector
    heap: str
    heap_bytes: int
    runs: list[Run] = field(default_factory=list)  # the timed ones
    census_run: Run | None = None

    @property
    def status(self) -> str:
        """One failed run fails the cell: a mean over the runs that survived would flatter it."""
        return next((run.status for run in self.runs if run.status != OK), OK) if self.runs else NOT_RUN

    @property
    def ok(self) -> bool:
        return self.status == OK

    @property
    def has_failed(self) -> bool:
        return self.status not in (OK, NOT_RUN)

    @property
    def has_filled_its_heap(self) -> bool:
        causes = {cause for run in self.runs for _, cause in run.trace.kinds}
        return bool(causes - EXPLICIT_CAUSES if "System.gc()" in causes else causes)

    @property
    def label(self) -> str:
        return self.collector.label if self.ok else f"{self.collector.label}: {self.status}"

    @property
    def typical_run(self) -> Run:
        """The run of median length, among those that ended as the cell did."""
        status = self.status
        runs = sorted((run for run in self.runs if run.status == status), key=lambda run: run.metrics["wall_ns"])
        return runs[(len(runs) - 1) // 2]

    def estimate(self, metric: str) -> Estimate:
        runs = self.runs if self.ok else []
        return Estimate(tuple(run.metrics.get(metric, math.nan) for run in runs), tuple(run.job.number for run in runs))

    def ratio(self, base: "Cell", metric: str) -> Ratio:
        return paired_ratio(self.estimate(metric), base.estimate(metric))

    def censuses(self, after_collection: bool | None = None) -> list[Census]:
        return [census for census in (self.census_run.trace.censuses if self.census_run else [])
                if after_collection in (None, census.after_collection)]

    def mean_bytes(self, after_collection: bool) -> Array:
        """By class, over the censuses; NaN if there are none."""
        rows = [census.by_class for census in self.censuses(after_collection)]
        return np.array(np.mean(rows, axis=0) if rows else [math.nan] * len(BYTE_CLASSES))

    def dead_classes(self) -> list[tuple[str, float]]:
        """The classes with the most dead bytes after a collection, in the mean."""
        censuses = self.censuses(after_collection=True)
        totals: Counter[str] = Counter()
        for census in censuses:
            totals.update(dict(census.dead_classes))
        return [(source_name(name), size_bytes / len(censuses)) for name, size_bytes in totals.most_common(3)]

    def mean_fragmentation(self, size_bytes: int = FRAGMENT_BYTES) -> float:
        shares = [census.fragmentation(size_bytes) for census in self.censuses(after_collection=True)]
        return Estimate(tuple(share for share in shares if not math.isnan(share))).mean


class Results:
    def __init__(self, store: Store, focus: str | None = None, earlier: "Results | None" = None):
        """Runs that an `earlier` reading of the same store has are not read again."""
        self.store, self.study = store, store.study
        self.cells = {(program, collector, heap): Cell(program, collector, heap, plan.heap_bytes(store, program, heap))
                      for program in self.study.programs for heap in self.study.heaps
                      for collector in self.study.collectors}
        rounds = [*plan.rounds(store, TIMED), *plan.rounds(store, CENSUS)]
        self.missing_runs = sum(len(each.pending(store)) for each in rounds)
        known = earlier._runs if earlier else {}
        jobs = [job for each in rounds for job in each.jobs if job in known or store.is_finished(job)]
        loaded = known | _load(store, [job for job in jobs if job not in known])
        self._runs: dict[Job, Run] = {
            job: replace(loaded[job], status=loaded[job].outcome.status, detail=loaded[job].outcome.detail)
            for job in jobs}
        by_first_job = defaultdict(list)
        for job, run in self._runs.items():
            by_first_job[replace(job, number=1)].append(run)
        for cell in self.cells.values():
            cell.runs = by_first_job[Job(cell.program, cell.collector, cell.heap_bytes, TIMED)]
            cell.census_run = self._runs.get(Job(cell.program, cell.collector, cell.heap_bytes, CENSUS))
        for program in self.study.programs:
            own = [run for job, run in self._runs.items() if job.program == program]
            _check_threads([run for run in own if run.status == OK])
            if self.study.check_output:
                _check_outputs(self.study, [run for run in own if run.status == OK])
        self.focus = parse_heap(focus) if focus else self.study.focus or self._tightest_common_heap()
        if focus and self.focus not in self.study.heaps:
            raise LabError(f"{focus} is not one of this study's heap sizes: {', '.join(self.study.heaps)}")
        self._baselines: dict[tuple[Program, str, str], float] = {}
        self._zeros: dict[str, bool] = {}

    def runs(self) -> list[tuple[Cell, Run]]:
        return [(cell, run) for cell in self.cells.values()
                for run in (*cell.runs, *([cell.census_run] if cell.census_run else []))]

    def at_focus(self, program: Program) -> list[Cell]:
        return [cell for cell in self.cells.values() if cell.program == program and cell.heap == self.focus]

    def estimate(self, cell: Cell, metric: str) -> Estimate:
        """A run's metric, or one of the OVERHEADS. Their baseline pools only the runs of the same VM."""
        if metric not in OVERHEADS:
            return cell.estimate(metric)
        total, pauses = OVERHEADS[metric]
        key = (cell.program, cell.collector.vm, metric)
        if key not in self._baselines:
            self._baselines[key] = distilled_baseline(
                (peer.estimate(total).mean, peer.estimate(pauses).mean) for peer in self.cells.values()
                if (peer.program, peer.collector.vm) == key[:2])
        return cell.estimate(total) / self._baselines[key]

    def across(self, programs: Programs, collector: Collector, heap: str, metric: str) -> Estimate:
        """The mean over programs, round by round. It has no samples if any of them failed."""
        columns = [self.estimate(self.cells[program, collector, heap], metric).by_round for program in programs]
        rounds = tuple(number for number in columns[0] if all(number in column for column in columns))
        rows = [[column[number] for column in columns] for number in rounds]
        is_arithmetic = self.is_ever_zero(metric)
        return Estimate(tuple(fmean(row) if is_arithmetic else geometric_mean(row) for row in rows), rounds)

    def is_ever_zero(self, metric: str) -> bool:
        """Then a geometric mean would say that a collector never pauses, if it makes no pause in one program."""
        if metric not in self._zeros:
            self._zeros[metric] = any(run.metrics.get(metric) == 0 for run in self.timed_runs())
        return self._zeros[metric]

    def ratio(self, programs: Programs, collector: Collector, base: Collector, heap: str, metric: str) -> Ratio:
        return paired_ratio(self.across(programs, collector, heap, metric), self.across(programs, base, heap, metric))

    def timed_runs(self, programs: Programs | None = None) -> list[Run]:
        """Those that completed."""
        return [run for run in self._runs.values() if run.job.kind == TIMED and run.status == OK
                and (programs is None or run.job.program in programs)]

    def full_rounds(self) -> range:
        """Those that had every configuration. Later rounds go to the focus, and meet the machine in another mood."""
        return range(1, 1 + min((len(cell.runs) for cell in self.cells.values() if cell.ok), default=0))

    def minimum_heap_bytes(self, program: Program, collector: Collector) -> float:
        return float((self.store.minimum_heap(program, collector) or {}).get("bytes") or math.nan)

    def heap_text(self, heap: str, program: Program | None = None) -> str:
        if not is_multiple(heap):
            return size_text(parse_size(heap))
        size = f" ({size_text(plan.heap_bytes(self.store, program, heap))})" if program else ""
        return f"{heap[:-1]}×{size}"

    def _tightest_common_heap(self) -> str:
        """The smallest of the sizes at which most runs complete, of those that any run filled."""
        completed = Counter(cell.heap for cell in self.cells.values() if cell.ok)
        filled = {cell.heap for cell in self.cells.values() if cell.ok and cell.has_filled_its_heap}
        return max(self.study.heaps, key=lambda heap: (heap in filled, completed[heap]), default="")


def _load(store: Store, jobs: list[Job]) -> dict[Job, Run]:
    runs = {}
    for job, trace in zip(jobs, read_traces([store.events_path(job) for job in jobs])):
        folder, outcome = store.run_folder(job), store.outcome(job)
        if outcome.status == OK and not trace.end:
            raise LabError(f"{store.events_path(job)} is missing or cut short; delete its folder to repeat that run")
        if outcome.status == OK and outcome.windows != len(trace.windows) and outcome.windows:
            raise LabError(f"{store.events_path(job)} has {len(trace.windows)} of the run's {outcome.windows} windows")
        latencies = read_latencies(folder) if outcome.status == OK else np.empty(0)
        runs[job] = Run(job, folder, outcome, trace, latencies, measure(outcome, trace, latencies), outcome.status,
                        outcome.detail)
    return runs


def _check_threads(runs: list[Run]) -> None:
    """A thread that dies leaves its work undone, and the exit code 0. If it does so in every run, it may be meant."""
    if not all(run.outcome.uncaught for run in runs):
        for run in (run for run in runs if run.outcome.uncaught):
            run.status, run.detail = ERROR, run.outcome.uncaught


def _check_outputs(study: Study, runs: list[Run]) -> None:
    """The most common output is the right one. HotSpot's breaks a tie; failing that, no run can be trusted."""
    whole = [run for run in runs if not run.trace.end.get("out_of_memory_errors")] or runs
    votes: dict[str, float] = defaultdict(float)
    for run in whole:
        votes[run.outcome.output_digest] += 1 if run.job.collector.is_midden else 1.001
    leaders = [digest for digest, count in votes.items() if count == max(votes.values())]
    usual = {run.outcome.output_digest: run for run in whole}
    for run in runs:
        if len(leaders) > 1:
            run.status, run.detail = WRONG_OUTPUT, ("no output is the most common; if this program's output varies by "
                                                    "itself, add --ignore-lines or --no-check-output")
        elif run.outcome.output_digest == leaders[0]:
            continue
        elif run.trace.end.get("out_of_memory_errors"):
            run.status, run.detail = OUT_OF_MEMORY, "the program caught an OutOfMemoryError and printed something else"
        else:
            run.status, run.detail = WRONG_OUTPUT, "its output is not that of most runs: " + output.difference(
                run.folder / "stdout.txt", usual[leaders[0]].folder / "stdout.txt", study.ignore_lines)
