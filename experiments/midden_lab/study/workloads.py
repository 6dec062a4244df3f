"""The Java programs that ship with the lab. Each is compiled on first use, into the user's cache folder."""

import hashlib
import os
import subprocess
import tempfile
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import LabError, unknown
from ..installation import Installation
from .model import Program


@dataclass(frozen=True)
class Workload:
    about: str
    source: str
    uses: list[str] = field(default_factory=list)  # further sources
    jars: list[str] = field(default_factory=list)
    package: str = ""  # Debian's, which holds the jars


def catalogue(installation: Installation) -> dict[str, Workload]:
    with open(installation.workloads / "workloads.toml", "rb") as file:
        return {name: Workload(**fields) for name, fields in tomllib.load(file).items()}


def workload_program(installation: Installation, text: str) -> Program:
    """Reads NAME or NAME:SCALE."""
    given, colon, scale = (part.strip() for part in text.partition(":"))
    workloads, name = catalogue(installation), given.lower()
    if name not in workloads:
        raise unknown("workload", given, workloads)
    if colon and not (scale.isdecimal() and int(scale) > 0):
        raise LabError(f"the scale in '{text}' must be a whole number from 1, as in {name}:10")
    workload = workloads[name]
    for jar in workload.jars:
        if not Path(jar).is_file():
            raise LabError(f"the {name} workload needs {jar}: sudo apt-get install {workload.package}")
    sources = [installation.workloads / path for path in (workload.source, *workload.uses)]
    class_path = ":".join([str(_compiled(installation, name, sources, workload.jars)), *workload.jars])
    return Program(name, ("-cp", class_path, sources[0].stem, str(int(scale or 1))))


def _compiled(installation: Installation, name: str, sources: list[Path], jars: list[str]) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "midden"
    # An older JDK cannot run a newer's classes.
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, sources)) + bytes(installation.jdk))
    classes = cache / f"{name}-{digest.hexdigest()[:12]}"
    if classes.is_dir():
        return classes
    javac = installation.jdk / "bin/javac"
    if not javac.is_file():
        raise LabError(f"compiling the {name} workload needs {javac}: install the JDK, not only its runtime")
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        output = Path(scratch, "classes")
        compiler = subprocess.run([str(javac), "-J-XX:TieredStopAtLevel=1", "-nowarn", "-proc:none", "-encoding",
                                   "UTF-8", "-cp", ":".join([scratch, *jars]), "-d", str(output), *sources],
                                  capture_output=True, text=True, errors="replace")
        if compiler.returncode != 0:
            raise LabError(f"{sources[0]} does not compile:\n{compiler.stderr.strip()}")
        try:
            output.rename(classes)
        except OSError:
            if not classes.is_dir():  # Otherwise another lab got there first.
                raise
    return classes
