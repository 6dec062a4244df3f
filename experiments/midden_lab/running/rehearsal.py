"""Has the VMs check every collector's flags and find every main class, so that no fault waits for its turn."""

import os
import re
import subprocess
from pathlib import Path

from ..errors import LabError
from ..installation import Installation
from ..study.collectors import launcher
from ..study.model import LARGEST_HEAP_BYTES, Study, heap_value
from ..units import MIB
from . import harness

HEAP_ALIGNMENT_BYTES = 32 * MIB  # No collector rounds a multiple of this.
SMALLEST_TRIAL_BYTES = 288 * MIB
FINAL_FLAG = re.compile(r"^ *\w+ (\w+) += (.*?) +\{", re.M)


def rehearse(installation: Installation, study: Study) -> None:
    largest_bytes = int(heap_value(study.heaps[-1])) if study.heaps and not study.uses_multiples else 0
    heap_bytes = (largest_bytes // HEAP_ALIGNMENT_BYTES + 1) * HEAP_ALIGNMENT_BYTES
    heap_bytes = min(max(heap_bytes, SMALLEST_TRIAL_BYTES), LARGEST_HEAP_BYTES)
    for program in study.programs:
        harness.iterated(program, study.iterations, Path(os.devnull))
        if "--latency-csv" in program.arguments and any("--log-directory" in word for word in program.arguments):
            raise LabError("DaCapo's --log-directory is the lab's to set: the latency files go to each run's folder")
    for collector in study.collectors_that_run:
        command = [*launcher(installation, collector), f"-Xms{heap_bytes}", f"-Xmx{heap_bytes}"]
        _output(installation, study, f"collector '{collector.label}'", [*command, "-version"])
        wanted = {"MaxHeapSize": str(heap_bytes), "InitialHeapSize": str(heap_bytes),
                  **({"GC": collector.name} if collector.is_midden else {})}
        for program in study.programs:
            subject = f"program '{program.name}' under '{collector.label}'"
            trial = [*command, "-XX:+PrintFlagsFinal", f"-Xbootclasspath/a:{installation.marks_jar}", "--dry-run",
                     *program.arguments]
            final = dict(FINAL_FLAG.findall(_output(installation, study, subject, trial, program.directory)))
            for name, value in wanted.items():
                if final.get(name, value) != value:
                    raise LabError(f"{subject} gets {name}={final[name]}, but that is the lab's to set; take it out of "
                                   "any argument file, options file or _JAVA_OPTIONS")


def _output(installation: Installation, study: Study, subject: str, command: list[str],
            directory: str | None = None) -> str:
    try:
        trial = subprocess.run(command, cwd=directory, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                               errors="replace", env=installation.environment, timeout=max(study.timeout, 60))
    except subprocess.TimeoutExpired:
        raise LabError(f"{subject} hangs as it starts") from None
    if trial.returncode != 0:
        raise LabError(f"{subject} does not start: {(trial.stderr or trial.stdout).strip()[:1000]}")
    return trial.stdout
