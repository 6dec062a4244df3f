"""An output folder. It belongs to one study, and a run counts as finished once its result.json exists.

    study.json                       the study, and digests of the code that it runs
    rounds.json                      what the rounds after the first hold, unless the study fixes their number
    stdin                            the lab's own standard input, if it had any
    runs/PROGRAM/COLLECTOR/RUN/      result.json, events.jsonl, stdout.txt, stderr.txt
    runs/PROGRAM/COLLECTOR/minimum-heap.json
    runs/PROGRAM/COLLECTOR/HEAP-failed.json     the round in which that configuration failed
"""

import fcntl
import hashlib
import itertools
import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ..errors import LabError
from ..installation import Installation
from ..study import collectors, java_arguments
from ..study.model import LAB_INPUT, Collector, Program, Study
from ..units import list_text, size_flag, slug
from . import output

FORMAT = 2  # Format 1 lacks only fields that have defaults.
TRIAL, TIMED, CENSUS, PROBE = "trial", "timed", "census", "probe"
OK, OUT_OF_MEMORY, CRASH, TIME_OUT, ERROR, WRONG_OUTPUT = (
    "ok", "out of memory", "crash", "time-out", "error", "wrong output")
# These may change from one sitting to the next.
PRESENTATION = ("title", "question", "rank_by", "check_output", "ignore_lines", "allow_no_collection", "baseline",
                "budget")

Configuration = tuple[Program, Collector, str]  # with one of the study's heap sizes


@dataclass(frozen=True)
class Job:
    program: Program
    collector: Collector
    heap_bytes: int
    kind: str
    number: int = 1


@dataclass(frozen=True)
class Outcome:
    status: str
    detail: str
    exit_code: int  # or minus the signal
    wall_ns: int
    cpu_ns: int
    peak_resident_bytes: int | None
    output_digest: str
    command: list[str]
    started: str
    machine: str
    child_cpu_ns: int = 0  # of the processes that it started; within the last window, if it has any
    machine_load: float = 0
    windows: int = 0
    uncaught: str = ""  # the first line of an exception that ended a thread


class Store:
    def __init__(self, folder: Path):
        self.folder = folder.absolute()
        if not (folder / "study.json").is_file():
            raise LabError(f"{folder} holds no results of midden-lab: it has no study.json")
        self.record = read_json(folder / "study.json")
        if self.record.get("format") not in range(1, FORMAT + 1):
            raise LabError(f"{folder} has results in format {self.record.get('format')}; "
                           f"this lab reads those up to {FORMAT}")
        self.study = Study.from_json(self.record["study"])

    def row_folder(self, program: Program, collector: Collector) -> Path:
        row = self.study.collectors.index(collector) + 1 if collector in self.study.collectors else 0
        return (self.folder / "runs" / f"{self.study.programs.index(program) + 1}-{slug(program.name)}"
                / f"{row}-{slug(collector.label)}")

    def run_folder(self, job: Job) -> Path:
        return self.row_folder(job.program, job.collector) / f"{size_flag(job.heap_bytes)}-{job.kind}-{job.number}"

    def events_path(self, job: Job) -> Path:
        return self.run_folder(job) / "events.jsonl"

    def input_path(self, program: Program) -> Path:
        return self.folder / "stdin" if program.input == LAB_INPUT else Path(program.input or os.devnull)

    def is_finished(self, job: Job) -> bool:
        return (self.run_folder(job) / "result.json").exists()

    def outcome(self, job: Job) -> Outcome:
        return Outcome(**read_json(self.run_folder(job) / "result.json"))

    def save_outcome(self, job: Job, outcome: Outcome) -> None:
        write_json(self.run_folder(job) / "result.json", asdict(outcome))
        if job.kind == TIMED and outcome.status != OK:
            write_json(self._failure_path(job), {"round": job.number})

    def failure(self, job: Job) -> str | None:
        """How a timed run of this job's configuration failed, if one did and has not been deleted."""
        if not self._failure_path(job).exists():
            return None
        failed = replace(job, kind=TIMED, number=read_json(self._failure_path(job))["round"])
        status = self.outcome(failed).status if self.is_finished(failed) else OK
        return None if status == OK else status

    def _failure_path(self, job: Job) -> Path:
        return self.row_folder(job.program, job.collector) / f"{size_flag(job.heap_bytes)}-failed.json"

    def rounds(self) -> list[list[Configuration]]:
        study = self.study
        everything = list(itertools.product(study.programs, study.collectors, study.heaps))
        if study.runs:
            return [everything] * study.runs
        return [everything, *([(study.programs[program], study.collectors[row], heap) for program, row, heap in added]
                              for added in self._added_rounds())]

    def add_rounds(self, configurations: Sequence[Configuration], count: int) -> None:
        added = [(self.study.programs.index(program), self.study.collectors.index(collector), heap)
                 for program, collector, heap in configurations]
        write_json(self.folder / "rounds.json", {"added": [*self._added_rounds(), *[added] * count]})

    def _added_rounds(self) -> list[Any]:
        path = self.folder / "rounds.json"
        return list(read_json(path)["added"]) if path.exists() else []

    def minimum_heap(self, program: Program, collector: Collector) -> dict[str, Any] | None:
        """`bytes`, or None there and a `reason` if no size would do. None until the search has ended."""
        path = self.row_folder(program, collector) / "minimum-heap.json"
        return read_json(path) if path.exists() else None

    def save_minimum_heap(self, program: Program, collector: Collector, size_bytes: int | None, reason: str) -> None:
        write_json(self.row_folder(program, collector) / "minimum-heap.json", {"bytes": size_bytes, "reason": reason})


def describe(installation: Installation, study: Study, lab_input: Path) -> dict[str, Any]:
    """The content of study.json."""
    paths = {path for collector in study.collectors_that_run for path in collectors.code_files(installation, collector)}
    code = {str(path): _digest([path]) for path in paths}
    for program in study.programs:
        files = java_arguments.code_files(program.arguments, Path(program.directory or "/"))
        code[f"the code of {program.name}"] = _digest(files)
        if program.input:
            code[f"the input of {program.name}"] = _digest([lab_input if program.input == LAB_INPUT
                                                            else Path(program.input)])
    record = {"format": FORMAT, "lab": installation.version, "study": asdict(study), "code": dict(sorted(code.items())),
              "jdk": {"path": str(installation.jdk), "version": installation.jdk_version()}}
    return dict(json.loads(json.dumps(record)))


def identity(record: dict[str, Any]) -> dict[str, Any]:
    """What must agree for two sittings to be the same study."""
    study = asdict(Study.from_json(record["study"]))
    return {key: value for key, value in study.items() if key not in PRESENTATION} | dict(record["code"])


def default_folder(name: str, record: dict[str, Any]) -> Path:
    """The same study comes back to the same folder, and a changed one gets another."""
    return Path("results", f"{slug(name)}-{hashlib.sha256(json.dumps(identity(record)).encode()).hexdigest()[:8]}")


@contextmanager
def claim(folder: Path, record: dict[str, Any]) -> Iterator[Store]:
    """Starts a study in an empty folder, or resumes it in its own."""
    with locked(folder, f"another midden-lab is running in {folder}"):
        if (folder / "study.json").exists():
            _take_over(Store(folder), record)
        elif any(path.name not in (".lock", "study.json.new") for path in folder.iterdir()):
            (folder / ".lock").unlink()
            raise LabError(f"{folder} holds other files; choose a new or empty folder for --out")
        write_json(folder / "study.json", record)
        if not (folder / "rounds.json").exists():  # From the start, as an NFS client remembers that a file is missing.
            write_json(folder / "rounds.json", {"added": []})
        yield Store(folder)


def _take_over(store: Store, record: dict[str, Any]) -> None:
    old, new = identity(store.record), identity(record)
    results = list(store.folder.glob("runs/*/*/*/result.json"))
    if changed := [key for key in new if old.get(key) != new[key]]:
        if any(f"-{TRIAL}-" not in path.parent.name for path in results):
            raise LabError(f"{store.folder} holds a different study (changed: {list_text(changed)}); "
                           "choose another --out, or delete that folder")
        shutil.rmtree(store.folder / "runs", ignore_errors=True)  # It got no further than its trial.
    elif (ignore_lines := record["study"]["ignore_lines"]) != list(store.study.ignore_lines):
        for path in results:
            if output.was_shortened(stdout := path.with_name("stdout.txt")):
                path.unlink()  # Its digest cannot be taken again, so the run is repeated.
            else:
                write_json(path, read_json(path) | {"output_digest": output.digest(stdout, ignore_lines)})


@contextmanager
def locked(folder: Path, refusal: str | None = None) -> Iterator[None]:
    """Makes the folder and holds its lock. Waits for it, unless there is a `refusal` to give."""
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / ".lock", "w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | (fcntl.LOCK_NB if refusal else 0))
        except BlockingIOError:
            raise LabError(refusal) from None
        yield


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise LabError(f"{path} is damaged: {error}") from None


def write_json(path: Path, content: dict[str, Any]) -> None:
    """All or nothing, whenever the process is killed."""
    scratch = path.with_name(path.name + ".new")
    with open(scratch, "w", encoding="utf-8") as file:
        json.dump(content, file, indent=1)
        file.flush()
        os.fsync(file.fileno())
    scratch.replace(path)


def _digest(paths: list[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with open(path, "rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
