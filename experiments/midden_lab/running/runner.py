"""Takes a study through its stages, with a progress bar."""

import sys
import time
from collections.abc import Callable, Sequence
from contextlib import closing

from tqdm import tqdm

from ..installation import Installation
from ..units import size_text
from . import plan, slurm, trial
from .store import CENSUS, TIMED, TRIAL, Configuration, Job, Store

TITLES = {TRIAL: "Trial runs", plan.MINIMUM_HEAPS: "Minimum heaps", TIMED: "Timed runs", CENSUS: "Census runs"}
BAR = "{desc:<13} {percentage:3.0f}% |{bar:20}| {n}/{total}, {elapsed} gone, {remaining} left{postfix}"
LOG_EVERY_SECONDS = 30


class Progress:
    """One line that is redrawn on a terminal, and otherwise a new line now and then."""

    def __init__(self, title: str):
        self.title = title
        self.finished = self.resumed_at = self.total = 0
        self.start = self.logged = time.monotonic()
        self.on_terminal = sys.stderr.isatty()

    def plan(self, finished: int, total: int) -> None:
        self.resumed_at = self.resumed_at if self.total else finished
        self.finished, self.total = finished, total

    def starting(self, job: Job) -> None:
        self._show(f"{job.program.name}, {job.collector.label}, {size_text(job.heap_bytes)}")

    def step(self) -> None:
        self.reach(self.finished + 1)

    def reach(self, finished: int) -> None:
        self.finished = finished
        self._show()

    def close(self) -> None:
        if self.total:
            self._show(is_last=True)

    def _show(self, activity: str = "", is_last: bool = False) -> None:
        now = time.monotonic()
        text = tqdm.format_meter(self.finished, self.total, now - self.start, prefix=self.title, bar_format=BAR,
                                 postfix=activity, initial=self.resumed_at)
        if self.on_terminal:  # With wrapping off, so that a long line cannot push the bar down.
            print(f"\r\x1b[K\x1b[?7l{text}\x1b[?7h", end="\n" if is_last else "", file=sys.stderr, flush=True)
        elif is_last or (now - self.logged > LOG_EVERY_SECONDS and self.finished < self.total):
            print(text, file=sys.stderr)
            self.logged = now


def run_study(installation: Installation, store: Store, slurm_options: Sequence[str] | None,
              next_round: Callable[[], Sequence[Configuration]]) -> None:
    """Runs what is not yet stored: here, or through Slurm if there are `slurm_options`.

    `next_round` is asked when all planned rounds are done, and answers with nothing once there have been enough.
    """
    for stage in plan.STAGES:
        with closing(Progress(TITLES[stage])) as progress:
            _run_stage(installation, store, stage, slurm_options, progress)
            while stage == TIMED and (configurations := next_round()):
                # An array waits in a queue, so each has at least as many rounds as all before it.
                store.add_rounds(configurations, 1 if slurm_options is None else max(4, len(store.rounds())))
                progress.title = f"Round {len(store.rounds())}"
                _run_stage(installation, store, stage, slurm_options, progress)
        if stage == TRIAL:
            for program in store.study.programs:
                trial.judge(store, program)


def _run_stage(installation: Installation, store: Store, stage: str, slurm_options: Sequence[str] | None,
               progress: Progress) -> None:
    batches = plan.batches(store, stage)
    finished = [batch.finished(store) for batch in batches]
    if sum(finished) == sum(batch.size() for batch in batches):
        return
    progress.plan(sum(finished), sum(batch.size() for batch in batches))
    if slurm_options is not None:
        slurm.run_stage(installation, store, stage, slurm_options, progress.reach)
        return
    for batch, before in zip(batches, finished):
        if before < batch.size():
            target = progress.finished + batch.size() - before  # Runs that are skipped take no step.
            batch.run(installation, store, progress.starting, progress.step)
            progress.reach(target)
