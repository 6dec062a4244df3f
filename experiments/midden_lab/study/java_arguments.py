"""What the lab must know of a `java` command line: which words are the VM's, and which files hold the program."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..errors import LabError

PATH_OPTIONS = {"-cp", "-classpath", "--class-path", "-p", "--module-path"}
VALUE_OPTIONS = PATH_OPTIONS | {
    "--upgrade-module-path", "--add-modules", "--limit-modules", "--add-exports", "--add-opens", "--add-reads",
    "--patch-module", "--enable-native-access", "--source"}
SET_BY_THE_LAB = {
    r"-Xm[sx].*|-XX:(Max|Initial)HeapSize=.*": "give heap sizes with --heap, or `heaps` in a study",
    r"-XX:GC=.*|-XX:\+Use\w+GC": "name collectors with --gc, or `collectors` in a study",
    r"-Dmidden\.marks=.*": "each run's marks are stored in the output folder",
    r"-XX:GCEvents=.*": "each run's events are stored in the output folder",
    r"-XX:\+GCCensus|-XX:GCCensusInterval=.*": "the census is taken in runs of its own, so that it is never timed",
}


def split(arguments: Sequence[str]) -> tuple[list[tuple[str, str]], str | None]:
    """The VM's options with their values, and the main class, jar, module or source file."""
    options: list[tuple[str, str]] = []
    words = iter(arguments)
    for word in words:
        if not word.startswith(("-", "@")):
            return options, word
        name, _, value = word.partition("=") if word.startswith("--") else (word, "", "")
        options.append((name, next(words, "") if word in VALUE_OPTIONS else value))
    return options, None


def refuse_lab_flags(arguments: Sequence[str]) -> None:
    for option, _ in split(arguments)[0]:
        for pattern, advice in SET_BY_THE_LAB.items():
            if re.fullmatch(pattern, option):
                raise LabError(f"{option} is the lab's to set: {advice}")


def code_files(arguments: Sequence[str], directory: Path) -> list[Path]:
    """The files whose change makes it another program."""
    options, main = split(arguments)
    entries = [entry for name, value in options if name in PATH_OPTIONS for entry in value.split(":")]
    if main and main.endswith((".jar", ".java")):
        entries.append(main)
    entries = entries or os.environ.get("CLASSPATH", ".").split(":")
    entries += [name[1:] for name, _ in options if name.startswith("@")]
    return sorted({file for entry in entries for file in _files_of(directory / entry) if file.is_file()})


def _files_of(entry: Path) -> Iterable[Path]:
    if entry.name == "*":
        return entry.parent.glob("*.jar")
    return _classes_under(entry) if entry.is_dir() else [entry]


def _classes_under(root: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [name for name in subfolders if name.isidentifier()]  # No other can be a package.
        yield from (Path(folder, name) for name in names if name.endswith(".class"))
