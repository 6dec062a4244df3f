"""A user's own program, given as the words that would follow `java`."""

import os
from collections.abc import Sequence
from pathlib import Path

from ..errors import LabError
from .java_arguments import refuse_lab_flags, split
from .model import Program


def input_file(directory: Path, name: str) -> str:
    path = directory / os.path.expanduser(name)
    if not path.is_file():
        raise LabError(f"there is no input file {path}")
    return os.path.abspath(path)


def user_program(arguments: Sequence[str], directory: Path, name: str | None = None) -> Program:
    if arguments and Path(arguments[0]).name in ("java", "midden"):
        arguments = arguments[1:]
    refuse_lab_flags(arguments)
    options, main = split(arguments)
    main = main or next((value or option for option, value in options if option.startswith(("@", "--module"))), None)
    if not main:
        raise LabError("the Java arguments name no main class, jar or source file, as in: -cp app.jar Main")
    return Program(name or Path(main).name.removesuffix(".jar").removesuffix(".java"), tuple(arguments), str(directory))
