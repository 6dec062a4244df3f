"""The lab's side of marks.jar: the command line that calls main many times, and the marks that a run leaves."""

import re
import zipfile
from dataclasses import dataclass
from pathlib import Path

from ..errors import LabError
from ..study.java_arguments import split
from ..study.model import Program
from .process import TICK_NS

ITERATE = "midden.Iterate"
CANNOT_ITERATE = "--iterations needs the main class on the command line"


@dataclass(frozen=True)
class Mark:
    time_ns: int  # by System.nanoTime
    cpu_ns: int
    child_cpu_ns: int


@dataclass(frozen=True)
class Marks:
    windows: list[tuple[Mark, Mark]]
    is_open: bool  # whether the process ended inside a window

    def fault(self, iterations: int) -> str:
        """Why these marks cannot be measured, if they cannot."""
        if iterations > 1 and (self.is_open or len(self.windows) < iterations):
            return (f"the program ended the VM in iteration {len(self.windows) + 1} of {iterations}. --iterations "
                    "needs a main that returns: call the program from a class that does not call System.exit")
        return "the program began a window and never ended it" if self.is_open else ""


def read_marks(path: Path) -> Marks:
    rows = [line.split() for line in path.read_text().splitlines()] if path.exists() else []

    def mark(words: list[str]) -> Mark:
        return Mark(int(words[0]), int(words[1]) * TICK_NS, int(words[2]) * TICK_NS)

    return Marks([(mark(row[1:4]), mark(row[4:])) for row in rows if len(row) == 7], bool(rows) and len(rows[-1]) != 7)


def iterated(program: Program, iterations: int, input_path: Path) -> list[str]:
    """The program's arguments, with Iterate as its main class if there is more than one iteration."""
    arguments = list(program.arguments)
    if iterations == 1:
        return arguments
    options, main = split(arguments)
    names = [name for name, _ in options]
    if main is None or main.endswith(".java") or any(name.startswith("--module=") for name in arguments[:len(names)]):
        raise LabError(f"{CANNOT_ITERATE}, as in `-cp classes Main`, `-jar app.jar` or `-m module/Main`")
    at = next(index for index in range(len(arguments)) if split(arguments[:index + 1])[1] is not None)
    vm_words = [word for word in arguments[:at] if word not in ("-jar", "-m", "--module")]
    if "-jar" in names:
        main, more_words = _from_manifest(Path(program.directory or "", main))
    elif "-m" in names or "--module" in names:
        main, more_words = _from_module(main)
    else:
        more_words = []
    return [*vm_words, *more_words, ITERATE, str(iterations), str(input_path), program.prepare, main,
            *arguments[at + 1:]]


def _from_manifest(jar: Path) -> tuple[str, list[str]]:
    """The main class, and the options that do what -jar would."""
    try:
        with zipfile.ZipFile(jar) as archive:
            manifest = archive.read("META-INF/MANIFEST.MF").decode(errors="replace")
    except (zipfile.BadZipFile, KeyError):
        raise LabError(f"{jar} is not a jar with a manifest") from None
    lines = re.sub(r"\r?\n ", "", manifest).splitlines()  # A line that starts with a space continues the last.
    fields = {name.lower(): value.strip() for name, _, value in (line.partition(":") for line in lines)}
    if "main-class" not in fields:
        raise LabError(f"the manifest of {jar} names no Main-Class")
    return fields["main-class"], ["-cp", str(jar), *(
        f"--{name}={package}=ALL-UNNAMED" for name in ("add-opens", "add-exports")
        for package in fields.get(name, "").split())]


def _from_module(text: str) -> tuple[str, list[str]]:
    module, _, main = text.partition("/")
    if not main:
        raise LabError(f"{CANNOT_ITERATE}, as in `-m {module}/package.Main`")
    return main, [f"--add-modules={module}", f"--add-opens={module}/{main.rpartition('.')[0]}=ALL-UNNAMED"]
