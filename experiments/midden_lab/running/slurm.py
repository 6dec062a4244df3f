"""Sends a stage to Slurm as an exclusive job array, one task for each batch, or for several if they are many.

The tasks write straight into the output folder, which the nodes must share, so there is nothing to merge afterwards.
"""

import os
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence

from ..errors import LabError
from ..installation import Installation
from . import plan
from .store import Store

MOST_TASKS = 1000  # An index must be below the cluster's MaxArraySize, which by default is 1001.
POLL_SECONDS = 0.5
SETTLE_SECONDS = 65  # By default, NFS may go on for 60 s believing that a folder has not changed (acdirmax).


def require_slurm() -> None:
    if not shutil.which("sbatch"):
        raise LabError("--slurm needs sbatch on the PATH (Debian's slurm-client)")


def run_task(installation: Installation, store: Store, stage: str, index: int) -> None:
    for batch in plan.batches(store, stage)[index::MOST_TASKS]:
        batch.run(installation, store, lambda job: None, lambda: None)


def job_script(installation: Installation, store: Store, stage: str) -> str:
    # Slurm stops looking for #SBATCH lines at the first command, so no path can pass for one.
    command = shlex.join([str(installation.lab), "task", str(store.folder), stage])
    return f'#!/bin/sh\nexec {command} "$SLURM_ARRAY_TASK_ID"\n'


def run_stage(installation: Installation, store: Store, stage: str, options: Sequence[str],
              on_progress: Callable[[int], object]) -> None:
    batches = plan.batches(store, stage)
    pending = sorted({index % MOST_TASKS for index, batch in enumerate(batches)
                      if batch.finished(store) < batch.size()})
    folder = store.folder / "slurm"
    if "\\" in str(folder):
        raise LabError("Slurm cannot write its logs to a path with a backslash: choose another --out")
    folder.mkdir(exist_ok=True)
    (folder / f"{stage}.sh").write_text(job_script(installation, store, stage), errors="surrogateescape")

    def is_complete() -> bool:
        finished = sum(batch.finished(store) for batch in batches)
        on_progress(finished)
        return finished == sum(batch.size() for batch in batches)

    command = ["sbatch", "--parsable", "--wait", "--exclusive", "--nodes=1", f"--job-name=midden-{stage}",
               f"--output={str(folder).replace('%', '%%')}/%A_%a.log", f"--array={','.join(map(str, pending))}",
               *options, f"{stage}.sh"]
    # --exclusive gives a node's CPUs but not its memory. As a variable, this gives way to any --mem option.
    environment = {"SBATCH_MEM_PER_NODE": "0", **os.environ}
    with subprocess.Popen(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          text=True, start_new_session=True) as sbatch:
        assert sbatch.stdout
        job, _, cluster = sbatch.stdout.readline().strip().partition(";")
        if not job:
            raise LabError("sbatch refused the job array")
        try:
            while sbatch.poll() is None and not is_complete():
                time.sleep(POLL_SECONDS)
        except BaseException:
            subprocess.run(["scancel", *([f"--clusters={cluster}"] if cluster else []), job])
            raise
        finally:
            sbatch.terminate()  # It would notice the end only after up to half a minute.
    deadline = time.monotonic() + SETTLE_SECONDS
    if not is_complete():
        print(f"\nSlurm job {job} has ended; waiting up to {SETTLE_SECONDS} s for its files to show.", file=sys.stderr)
    while not is_complete():
        if time.monotonic() > deadline:
            raise LabError(f"Slurm job {job} ended with runs missing; its logs are in {folder}. "
                           "The same command sends the missing runs again")
        time.sleep(POLL_SECONDS)
