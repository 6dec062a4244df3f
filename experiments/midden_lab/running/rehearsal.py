"""Has the VMs check every collector's flags and find every main class, so that no fault waits for its turn.

A program's own options come after a row's, and would win. So the VM is asked what each row's flags finally came to.
"""

import os
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path

from ..errors import LabError
from ..installation import Installation
from ..study.collectors import launcher, launcher_flags
from ..study.model import LARGEST_HEAP_BYTES, Study, heap_value
from ..units import MIB
from . import harness

HEAP_ALIGNMENT_BYTES = 32 * MIB  # No collector rounds a multiple of this.
SMALLEST_TRIAL_BYTES = 288 * MIB
FINAL_FLAG = re.compile(r"^ *\w+ (\w+) += (.*?) +\{", re.M)
PROPERTY = re.compile(r"^ {4}(\S+) = (.*)", re.M)
SHOWN_PROPERTIES = re.compile(r"Property settings:\n(?: .*\n)*")
SHORT_FLAGS = {"-Xmn": ("NewSize", "MaxNewSize"), "-Xss": ("ThreadStackSize",), "-Xbatch": ("BackgroundCompilation",),
               **dict.fromkeys(("-Xint", "-Xmixed", "-Xcomp"), ("UseCompiler", "UseInterpreter"))}


def rehearse(installation: Installation, study: Study) -> None:
    largest_bytes = int(heap_value(study.heaps[-1])) if study.heaps and not study.uses_multiples else 0
    heap_bytes = (largest_bytes // HEAP_ALIGNMENT_BYTES + 1) * HEAP_ALIGNMENT_BYTES
    heap_bytes = min(max(heap_bytes, SMALLEST_TRIAL_BYTES), LARGEST_HEAP_BYTES)
    for program in study.programs:
        harness.iterated(program, study.iterations, Path(os.devnull))
        if "--latency-csv" in program.arguments and any("--log-directory" in word for word in program.arguments):
            raise LabError("DaCapo's --log-directory is the lab's to set: the latency files go to each run's folder")
    compared = {name for collector in study.collectors for flag in launcher_flags(collector) for name in _set_by(flag)}
    shows = ["-XX:+PrintFlagsFinal", *["-XshowSettings:properties"] * any(name[0] == "-" for name in compared)]
    # This variable overrules a command line, so what a row asks for is seen without it.
    plain = {name: value for name, value in installation.environment.items() if name != "_JAVA_OPTIONS"}
    for collector in study.collectors_that_run:
        command = [*launcher(installation, collector), f"-Xms{heap_bytes}", f"-Xmx{heap_bytes}", *shows]
        alone = _settings(study, f"collector '{collector.label}'", [*command, "-version"], plain)
        wanted = {**{name: alone.get(name) for name in sorted(compared)}, "MaxHeapSize": str(heap_bytes),
                  "InitialHeapSize": str(heap_bytes), **({"GC": collector.name} if collector.is_midden else {})}
        for program in study.programs:
            subject = f"program '{program.name}' under '{collector.label}'"
            trial = [*command, f"-Xbootclasspath/a:{installation.marks_jar}", "--dry-run", *program.arguments]
            final = _settings(study, subject, trial, installation.environment, program.directory)
            for name, value in wanted.items():
                if final.get(name, value) != value:
                    raise LabError(f"{subject} gets {name}={final[name]}, but that is the study's to set; take it out "
                                   "of the Java arguments, any argument or options file, and _JAVA_OPTIONS")


def _set_by(flag: str) -> tuple[str, ...]:
    """The names under which the VM shows what this flag did."""
    if own := re.match(r"-XX:[+-]?(\w+)|(-D[^=]+)", flag):
        return (own[1] or own[2],)
    return next((names for prefix, names in SHORT_FLAGS.items() if flag.startswith(prefix)), ())


def _settings(study: Study, subject: str, command: list[str], environment: Mapping[str, str],
              directory: str | None = None) -> dict[str, str]:
    """The VM's final flags, and any properties that it shows, as -Dname."""
    try:
        trial = subprocess.run(command, cwd=directory, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                               errors="replace", env=environment, timeout=max(study.timeout, 60))
    except subprocess.TimeoutExpired:
        raise LabError(f"{subject} hangs as it starts") from None
    if trial.returncode != 0:
        message = SHOWN_PROPERTIES.sub("", trial.stderr).strip() or trial.stdout.strip()
        raise LabError(f"{subject} does not start: {message[:1000]}")
    return dict(FINAL_FLAG.findall(trial.stdout)) | {f"-D{name}": text for name, text in PROPERTY.findall(trial.stderr)}
