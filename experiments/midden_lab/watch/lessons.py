"""A lesson is a shipped program, watched in a way that lessons.toml gives, with a question to predict first."""

import shutil
import tomllib
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import unknown
from ..installation import Installation
from ..study.model import Program
from ..units import parse_size
from .command import Choices, watch_program
from .recording import Record

ABOUT = "watch a shipped program that shows one idea; with no name, list them"
DEFAULT_HEAP = "16m"


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME")
    parser.add_argument("--out", type=Path, metavar="DIR", help="the folder to write (default: one under results/)")


def all_lessons(installation: Installation) -> dict[str, Record]:
    return tomllib.loads((installation.lessons / "lessons.toml").read_text(encoding="utf-8"))


def lesson(installation: Installation, options: Namespace) -> int:
    lessons = all_lessons(installation)
    if options.name is None:
        for name, each in lessons.items():
            print(f"{name:12}{each['title']}")
        return 0
    chosen = lessons.get(name := options.name.lower())
    if chosen is None:
        raise unknown("lesson", options.name, lessons)
    folder = options.out or Path("results", f"lesson-{name}")
    source = installation.lessons / f"{chosen['program']}.java"
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / source.name).exists():  # A student may have changed the copy.
        shutil.copyfile(source, folder / source.name)
    print(f"{chosen['title']}\n\nPredict first: {chosen['question']}\n", flush=True)
    program = Program(chosen["program"], ("-cp", str(installation.lessons_jar), chosen["program"]), str(Path.cwd()))
    choices = Choices(parse_size(chosen.get("heap", DEFAULT_HEAP)), chosen.get("classes"), chosen.get("start"),
                      interleave=chosen.get("interleave"))
    return watch_program(installation, program, chosen["collectors"], choices, folder,
                         chosen | {"source": source.read_text(encoding="utf-8").splitlines()})
