"""One run: a fresh VM, its verdict, and its files."""

import json
import os
import platform
import re
import signal
from collections.abc import Sequence
from datetime import datetime, timezone
from functools import cache
from pathlib import Path

from ..errors import LabError, require_room
from ..installation import Installation
from ..latency import OWN_FILE
from ..study.collectors import launcher
from ..units import size_flag, size_text
from . import harness, hotspot_log, output
from .process import Exit, run_process
from .store import CRASH, ERROR, OK, OUT_OF_MEMORY, PROBE, TIME_OUT, TRIAL, Job, Outcome, Store, locked

UNCAUGHT_OUT_OF_MEMORY = re.compile(r"^(Exception in thread .*|Exception: )java\.lang\.OutOfMemoryError.*", re.M)
UNCAUGHT = re.compile(r'^Exception in thread ".*', re.M)
NO_ROOM = re.compile(r"^.*(OutOfMemoryError|[Tt]oo small .*heap|heap.* too small|GC triggered before VM init).*", re.M)
UNTIMED_ITERATIONS = 2  # enough to show what one iteration leaves behind for the next


def run_job(installation: Installation, store: Store, job: Job, flags: Sequence[str] = (),
            timeout_seconds: float | None = None) -> Outcome:
    """Runs the job unless it has been run."""
    folder = store.run_folder(job)
    with locked(folder):  # Slurm tasks may outlive the lab that sent them, and meet those of the next.
        if not store.is_finished(job):
            for stale in folder.glob("[!.]*.*"):
                stale.unlink()
            _prepare(installation, store, job)
            store.save_outcome(job, _launch(installation, store, job, flags, timeout_seconds or store.study.timeout))
    return store.outcome(job)


def _prepare(installation: Installation, store: Store, job: Job) -> None:
    if not job.program.prepare:
        return
    folder = store.run_folder(job)
    with open(os.devnull, "rb") as nothing, open(folder / "prepare.txt", "wb") as log:
        ended = run_process(["/bin/sh", "-c", job.program.prepare], Path(job.program.directory or folder),
                            installation.environment, store.study.timeout, nothing, log, log)
    output.shorten(folder / "prepare.txt")
    if ended.code != 0:
        how = "timed out" if ended.timed_out else f"ended with exit code {ended.code}"
        raise LabError(f"the command that prepares {job.program.name}, `{job.program.prepare}`, {how}. "
                       f"{_first_line(output.tail(folder / 'prepare.txt'))}".strip())


def _launch(installation: Installation, store: Store, job: Job, flags: Sequence[str],
            timeout_seconds: float) -> Outcome:
    study, folder, collector = store.study, store.run_folder(job), job.collector
    heap, events, input_path = size_flag(job.heap_bytes), store.events_path(job), store.input_path(job.program)
    iterations = min(study.iterations, UNTIMED_ITERATIONS) if job.kind in (PROBE, TRIAL) else study.iterations
    command = [*launcher(installation, collector), f"-Xms{heap}", f"-Xmx{heap}", *flags,
               f"-Xbootclasspath/a:{installation.marks_jar}", f"-Dmidden.marks={folder / 'marks.txt'}"]
    started = datetime.now(timezone.utc).isoformat(timespec="seconds")
    is_logged = not collector.is_midden and job.kind != PROBE
    with (open(input_path, "rb") as stdin, open(folder / "stdout.txt", "wb") as stdout,
          open(folder / "stderr.txt", "wb") as stderr,
          open(folder / "gc.log" if is_logged else os.devnull, "w+", encoding="utf-8", errors="replace") as log):
        if is_logged:  # By descriptor, because -Xlog gives a meaning to colons, quotes and % in a path.
            command.append(hotspot_log.log_flag(f"/proc/self/fd/{log.fileno()}", collector.name))
        elif job.kind != PROBE:
            command.append(f"-XX:GCEvents={events}")
        if not collector.is_midden:  # Its warnings would otherwise count as the program's output.
            command += ["-Xlog:all=off:stdout", "-Xlog:all=warning:stderr"]
        command += harness.iterated(job.program, iterations, input_path)
        if "--latency-csv" in job.program.arguments:  # DaCapo would write them in a folder that it then deletes.
            command += ["--log-directory", str(folder)]
        ended = run_process(command, Path(job.program.directory or folder),
                            installation.environment | {"MIDDEN_LATENCY_FILE": str(folder / OWN_FILE)},
                            timeout_seconds, stdin, stdout, stderr, [log.fileno()] if is_logged else [])
        try:
            require_room(folder)  # What a run does on a full disk is no fault of its collector's, so it is not stored.
            digest = output.digest(folder / "stdout.txt", study.ignore_lines)
        finally:
            for name in ("stdout.txt", "stderr.txt"):
                output.shorten(folder / name)
        marks = harness.read_marks(folder / "marks.txt")
        if is_logged:
            with open(events, "w", encoding="utf-8") as file:
                records = hotspot_log.events(log, collector.name, ended.wall_ns, marks.windows)
                file.writelines(json.dumps(record) + "\n" for record in records)
    status, detail = verdict(ended, output.tail(folder / "stderr.txt"), output.tail(folder / "stdout.txt"))
    uncaught = UNCAUGHT.search((folder / "stderr.txt").read_text(encoding="utf-8", errors="replace"))
    if status == OK and (fault := marks.fault(iterations)):
        status, detail = ERROR, fault
    if status == OK and job.kind != PROBE and not re.search(r'"type": ?"end"', output.tail(events)):
        status, detail = ERROR, "the VM did not finish its event file"
    child_cpu_ns = ended.child_cpu_ns
    if marks.windows:
        child_cpu_ns = marks.windows[-1][1].child_cpu_ns - marks.windows[-1][0].child_cpu_ns
    return Outcome(status, detail[:300], ended.code, ended.wall_ns, ended.cpu_ns, ended.peak_resident_bytes, digest,
                   command, started, _machine(), child_cpu_ns, ended.machine_load, len(marks.windows),
                   uncaught[0][:300] if uncaught else "")


def verdict(ended: Exit, stderr: str, stdout: str) -> tuple[str, str]:
    """The status of a run, and a line of evidence."""
    if ended.code < 0 and not ended.timed_out:
        return CRASH, f"{signal.strsignal(-ended.code)}. {_first_line(stderr)}".strip()
    # A program whose worker ran out of memory may still exit with 0, or hang.
    if found := UNCAUGHT_OUT_OF_MEMORY.search(stderr):
        return OUT_OF_MEMORY, found[0]
    if ended.code != 0 and (found := NO_ROOM.search(f"{stderr}\n{stdout}")):
        return OUT_OF_MEMORY, found[0]
    if ended.timed_out:
        return TIME_OUT, f"stopped after {ended.wall_ns / 1e9:.0f} s"
    if ended.code != 0:
        return ERROR, f"Exit code {ended.code}. {_first_line(stderr or stdout)}".strip()
    return OK, ""


def _first_line(text: str) -> str:
    return next((line for line in (line.strip("# \t") for line in text.splitlines()) if line), "")


@cache
def _machine() -> str:
    cpu = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.M)
    memory = size_text(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    return (f"{platform.node()}: {cpu[1] if cpu else platform.machine()}, {len(os.sched_getaffinity(0))} CPUs, "
            f"{memory}, Linux {platform.release()}")
