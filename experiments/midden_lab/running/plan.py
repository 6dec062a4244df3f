"""The runs of a study, in four stages: trials, minimum heaps, timed runs, censuses. Each needs the one before.

A stage is a list of batches. A batch runs on one machine, and whatever is compared directly is in the same batch.
"""

import math
import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol

from ..errors import LabError
from ..events import read_traces
from ..installation import Installation
from ..study.model import HEAP_STEP_BYTES, LARGEST_HEAP_BYTES, Collector, Program, heap_value, is_multiple
from ..units import size_flag
from . import minimum_heap, trial
from .launch import run_job
from .store import CENSUS, TIME_OUT, TIMED, TRIAL, Configuration, Job, Store

MINIMUM_HEAPS = "minheap"
STAGES = (TRIAL, MINIMUM_HEAPS, TIMED, CENSUS)
CENSUSES_PER_RUN = 100
MOST_COLLECTIONS_WITH_CENSUS = 2000  # Past this, a census after each collection would take too long.

Started = Callable[[Job], None]


class Batch(Protocol):
    def size(self) -> int:
        """In steps of the progress bar."""

    def finished(self, store: Store) -> int:
        """How many of those steps are stored."""

    def run(self, installation: Installation, store: Store, on_start: Started, on_step: Callable[[], object]) -> None:
        """Takes the steps that are not."""


@dataclass(frozen=True)
class Trial:
    program: Program

    def size(self) -> int:
        return 1

    def finished(self, store: Store) -> int:
        return int(trial.is_over(store, self.program))

    def run(self, installation: Installation, store: Store, on_start: Started, on_step: Callable[[], object]) -> None:
        if not self.finished(store):
            trial.run(installation, store, self.program, on_start)
            on_step()


@dataclass(frozen=True)
class Search:
    program: Program
    collector: Collector

    def size(self) -> int:
        return 1

    def finished(self, store: Store) -> int:
        return int(store.minimum_heap(self.program, self.collector) is not None)

    def run(self, installation: Installation, store: Store, on_start: Started, on_step: Callable[[], object]) -> None:
        if not self.finished(store):
            minimum_heap.search(installation, store, self.program, self.collector, on_start)
            on_step()


@dataclass(frozen=True)
class Round:
    """One run of one program in each configuration, but for those that have already failed."""

    jobs: list[Job]

    def size(self) -> int:
        return len(self.jobs)

    def finished(self, store: Store) -> int:
        return len(self.jobs) - len(self.pending(store))

    def pending(self, store: Store) -> list[Job]:
        return [job for job in self.jobs if not (store.is_finished(job) or (job.kind == TIMED and store.failure(job)))]

    def run(self, installation: Installation, store: Store, on_start: Started, on_step: Callable[[], object]) -> None:
        pending = self.pending(store)
        flags = _census_flags(store, self.jobs) if pending and pending[0].kind == CENSUS else {}
        for job in pending:
            on_start(job)
            run_job(installation, store, job, flags.get(job, ()))
            on_step()


def batches(store: Store, stage: str) -> list[Batch]:
    study = store.study
    if stage == TRIAL:
        return [Trial(program) for program in study.programs if program.directory]  # A shipped workload needs none.
    if stage == MINIMUM_HEAPS:
        return [Search(program, collector) for program in study.programs for collector in study.collectors_that_run
                if study.minimum_heaps or (study.uses_multiples and collector == study.reference)]
    return list(rounds(store, stage))


def rounds(store: Store, kind: str) -> list[Round]:
    """Of timed runs, or of censuses."""
    study = store.study
    sizes = {(program, heap): heap_bytes(store, program, heap) for program in study.programs for heap in study.heaps}

    def one(program: Program, number: int, configurations: Iterable[Configuration]) -> Round:
        jobs = list(dict.fromkeys(Job(program, collector, sizes[program, heap], kind, number)
                                  for owner, collector, heap in configurations if owner == program))
        random.Random(number).shuffle(jobs)  # So that none always follows the same one, or meets the same drift.
        return Round(jobs)

    def needs_census(program: Program, collector: Collector, heap: str) -> bool:
        return (study.census and collector.is_midden and study.focus in (None, heap)
                and store.failure(Job(program, collector, sizes[program, heap], TIMED)) != TIME_OUT)

    planned = store.rounds() if kind == TIMED else [[each for each in store.rounds()[0] if needs_census(*each)]]
    every = (one(program, number, configurations) for number, configurations in enumerate(planned, 1)
             for program in study.programs)
    return [each for each in every if each.jobs]


def heap_bytes(store: Store, program: Program, heap: str) -> int:
    if not is_multiple(heap):
        return int(heap_value(heap))
    reference = store.study.reference
    minimum = store.minimum_heap(program, reference)
    if minimum is None or minimum["bytes"] is None:
        reason = minimum["reason"] if minimum else "the search has not ended; repeat the command that started it"
        raise LabError(f"{program.name} has no minimum heap under {reference.label} to take multiples of: {reason}")
    steps = math.ceil(int(minimum["bytes"]) * heap_value(heap) / HEAP_STEP_BYTES)
    return min(LARGEST_HEAP_BYTES, steps * HEAP_STEP_BYTES)


def _census_flags(store: Store, jobs: list[Job]) -> dict[Job, list[str]]:
    """One interval for all collectors, so that they are seen at the same points of the program.

    Compiled code allocates less, so -Xbatch has each method compiled at the same point too.
    """
    traces = read_traces([store.events_path(Job(job.program, job.collector, job.heap_bytes, TIMED)) for job in jobs])
    allocated_bytes = max(trace.work.get("allocated_bytes", 0) for trace in traces)
    interval = size_flag(max(1, round(allocated_bytes / CENSUSES_PER_RUN / HEAP_STEP_BYTES)) * HEAP_STEP_BYTES)
    return {job: ["-Xbatch", f"-XX:GCCensusInterval={interval}", f"-XX:GCCensusFromWindow={len(trace.windows)}",
                  *(["-XX:+GCCensus"] if len(trace.pauses) <= MOST_COLLECTIONS_WITH_CENSUS else [])]
            for job, trace in zip(jobs, traces)}
