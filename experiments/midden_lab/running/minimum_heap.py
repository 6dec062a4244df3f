"""The smallest heap in which a program completes, by bisection. Probes are stored, so a search resumes."""

from collections.abc import Callable, Sequence

from ..installation import Installation
from ..study.model import HEAP_STEP_BYTES, LARGEST_HEAP_BYTES, SMALLEST_HEAP_BYTES, Collector, Program
from ..units import MIB, SECOND, size_text
from .launch import run_job
from .store import OK, OUT_OF_MEMORY, PROBE, Job, Outcome, Store

FIRST_TRY_BYTES = 256 * MIB
STEPS_CHECKED_ABOVE = (1, 3)  # Success is not always monotonic in heap size.
SLOWDOWN_LIMIT, SLOWDOWN_GRACE_SECONDS = 10, 5  # A probe that thrashes for longer has failed.


def candidate_sizes() -> list[int]:
    """Steps of 64 KiB up to 4 MiB, and of 1.6% to 3.1% above."""
    sizes = [SMALLEST_HEAP_BYTES]
    while sizes[-1] < LARGEST_HEAP_BYTES:
        sizes.append(sizes[-1] + max(HEAP_STEP_BYTES, 1 << (sizes[-1].bit_length() - 6)))
    return sizes


def smallest_that_fits(sizes: Sequence[int], fits: Callable[[int], bool]) -> int:
    """The last of `sizes` is known to fit."""
    last = len(sizes) - 1
    low, high = -1, last
    while True:
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if fits(sizes[middle]) else (middle, high)
        failed = [high + step for step in STEPS_CHECKED_ABOVE if high + step < last and not fits(sizes[high + step])]
        if not failed:
            return sizes[high]
        low, high = failed[-1], last


def search(installation: Installation, store: Store, program: Program, collector: Collector,
           on_probe: Callable[[Job], None]) -> None:
    def probe(size_bytes: int, timeout_seconds: float | None = None) -> Outcome:
        job = Job(program, collector, size_bytes, PROBE)
        on_probe(job)
        return run_job(installation, store, job, timeout_seconds=timeout_seconds)

    roomy_bytes = FIRST_TRY_BYTES
    while (roomy := probe(roomy_bytes)).status == OUT_OF_MEMORY and roomy_bytes < LARGEST_HEAP_BYTES:
        roomy_bytes *= 2
    if roomy.status != OK:
        store.save_minimum_heap(program, collector, None,
                                f"{roomy.status} in a heap of {size_text(roomy_bytes)}: {roomy.detail}")
        return
    limit_seconds = min(store.study.timeout, SLOWDOWN_LIMIT * roomy.wall_ns / SECOND + SLOWDOWN_GRACE_SECONDS)

    def fits(size_bytes: int) -> bool:
        outcome = probe(size_bytes, limit_seconds)
        if outcome.status == OK and outcome.output_digest != roomy.output_digest and store.study.check_output:
            # Unless the output varies by itself, which a trial that failed had no chance to show.
            again = run_job(installation, store, Job(program, collector, roomy_bytes, PROBE, 2))
            return again.output_digest != roomy.output_digest
        return outcome.status == OK

    sizes = [size for size in candidate_sizes() if size <= roomy_bytes]
    store.save_minimum_heap(program, collector, smallest_that_fits(sizes, fits), "")
