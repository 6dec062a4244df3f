"""Runs one process with a time limit, and leaves nothing of it behind, however the lab ends.

The process is started by a supervisor: a fork of the lab that adopts every orphan below it. When the run is over, or
the lab dies and so closes their connection, the supervisor kills all its descendants.
"""

import ctypes
import multiprocessing
import os
import resource
import select
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import BinaryIO

from ..errors import LabError

PR_SET_PDEATHSIG, PR_SET_CHILD_SUBREAPER = 1, 36
LIBC = ctypes.CDLL(None)
TICK_NS = 10 ** 9 // os.sysconf("SC_CLK_TCK")
LONGEST_WAIT_SECONDS = 1e9  # select() takes no more.
PARENT, CHILD_USER_TICKS, CHILD_SYSTEM_TICKS = 4, 16, 17  # fields in proc_pid_stat(5)

Start = Callable[[], "subprocess.Popen[bytes]"]


@dataclass(frozen=True)
class Exit:
    code: int  # or minus the signal
    timed_out: bool
    wall_ns: int
    cpu_ns: int  # with that of the children it waited for
    peak_resident_bytes: int | None
    child_cpu_ns: int = 0  # of the processes that it started, waited for or not
    machine_load: float = 0  # the share of our CPUs that other processes took meanwhile


def run_process(command: Sequence[str], directory: Path, environment: Mapping[str, str], timeout_seconds: float,
                stdin: BinaryIO, stdout: BinaryIO, stderr: BinaryIO, pass_fds: Sequence[int] = ()) -> Exit:
    def start() -> "subprocess.Popen[bytes]":
        return subprocess.Popen(command, cwd=directory, env=environment, stdin=stdin, stdout=stdout, stderr=stderr,
                                pass_fds=pass_fds, start_new_session=True,
                                preexec_fn=lambda: LIBC.prctl(PR_SET_PDEATHSIG, signal.SIGKILL))

    return _run_supervised(start, timeout_seconds)


def _run_supervised(start: Start, timeout_seconds: float, ends_gently: bool = False) -> Exit:
    """With `ends_gently`, Ctrl-C sends the process SIGTERM, and its exit is returned as usual."""
    ours, theirs = multiprocessing.Pipe()
    supervisor = os.fork()
    if supervisor == 0:
        try:
            ours.close()
            _supervise(start, theirs, timeout_seconds)
        finally:
            os._exit(0)
    theirs.close()
    try:
        try:
            answer: Exit | OSError = ours.recv()
        except KeyboardInterrupt:
            if not ends_gently:
                raise
            with suppress(BrokenPipeError):  # It may have ended meanwhile.
                ours.send(signal.SIGTERM)
            answer = ours.recv()
    except EOFError:
        raise LabError("the process that watches over a run was killed; the same command resumes") from None
    finally:
        ours.close()
        os.waitpid(supervisor, 0)
    if isinstance(answer, OSError):
        raise answer
    return answer


def _await_end(pid: int, lab: Connection, timeout_seconds: float) -> bool:
    """Until the process or the lab ends, passing on the signals that the lab asks for. False if time runs out."""
    awaited: list[int | Connection] = [os.pidfd_open(pid), lab]
    with suppress(EOFError):
        while lab in (ready := select.select(awaited, [], [], min(timeout_seconds, LONGEST_WAIT_SECONDS))[0]):
            os.kill(pid, lab.recv())
    return bool(ready)


def _supervise(start: Start, lab: Connection, timeout_seconds: float) -> None:
    LIBC.prctl(PR_SET_CHILD_SUBREAPER, 1)
    try:
        busy_before_ns = _machine_busy_ns()
        child = start()
        start_ns = time.perf_counter_ns()  # Popen returns at the exec, so the fork is not timed.
        # Out of reach of Ctrl-C, and of a kill of the lab's process group. Only now, so the child has the terminal.
        os.setsid()
        has_ended = _await_end(child.pid, lab, timeout_seconds)
        wall_ns = time.perf_counter_ns() - start_ns
        busy_ns = _machine_busy_ns() - busy_before_ns
        os.kill(child.pid, signal.SIGKILL)  # If it has ended, it is a zombie, which this does not change.
        os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
        waited_for_ns = TICK_NS * sum(_stat(child.pid, CHILD_USER_TICKS, CHILD_SYSTEM_TICKS))
        _, status, usage = os.wait4(child.pid, 0)
    except OSError as error:
        lab.send(error)
        return
    finally:
        orphans_ns = _kill_descendants()
    # A child's peak starts from its parent's, so a figure below ours says nothing about the child.
    peak_is_its_own = usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    load = max(0, busy_ns - _cpu_ns(usage) - orphans_ns) / wall_ns / len(os.sched_getaffinity(0))
    lab.send(Exit(os.waitstatus_to_exitcode(status), not has_ended, wall_ns, _cpu_ns(usage),
                  usage.ru_maxrss * 1024 if peak_is_its_own else None, waited_for_ns + orphans_ns, min(1.0, load)))


def _kill_descendants() -> int:
    """Returns their CPU time. Each death hands us the next generation, so this goes on until there is no child."""
    cpu_ns = 0
    with suppress(ChildProcessError):
        while True:
            os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)  # Raises if there is none.
            for pid in (int(name) for name in os.listdir("/proc") if name.isdecimal()):
                with suppress(OSError):
                    if _stat(pid, PARENT) == [os.getpid()]:
                        os.kill(pid, signal.SIGKILL)
            cpu_ns += _cpu_ns(os.wait4(-1, 0)[2])
    return cpu_ns


def _cpu_ns(usage: resource.struct_rusage) -> int:
    return round((usage.ru_utime + usage.ru_stime) * 1e9)


def _stat(pid: int, *numbers: int) -> list[int]:
    from_third = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    return [int(from_third[number - 3]) for number in numbers]


def _machine_busy_ns() -> int:
    """On the CPUs that we may use. It includes what a hypervisor gave to other guests."""
    ours = {f"cpu{number}" for number in os.sched_getaffinity(0)}
    rows = [line.split() for line in Path("/proc/stat").read_text().splitlines()]
    return TICK_NS * sum(int(ticks) for row in rows if row[0] in ours for ticks in row[1:4] + row[6:9])


def run_at_terminal(command: Sequence[str], directory: str | Path, environment: Mapping[str, str]) -> int:
    """The program keeps the terminal. Ctrl-C ends it in an orderly way, so that a server can be studied too."""
    def start() -> "subprocess.Popen[bytes]":
        return subprocess.Popen(command, cwd=directory, env=environment,
                                preexec_fn=lambda: LIBC.prctl(PR_SET_PDEATHSIG, signal.SIGKILL))

    return _run_supervised(start, LONGEST_WAIT_SECONDS, ends_gently=True).code
