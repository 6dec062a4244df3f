"""A run's standard output. Runs are compared by its digest, so that only its two ends need to be kept."""

import hashlib
import itertools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

KEPT_BYTES = 1 << 19  # at each end
TAIL_BYTES = 1 << 16
LONGEST_QUOTE = 80


def digest(path: Path, ignore_lines: Sequence[str]) -> str:
    if not ignore_lines:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    total = hashlib.sha256()
    for _, line in _compared_lines(path, ignore_lines):
        total.update(line)
    return total.hexdigest()


def shorten(path: Path) -> None:
    """Cuts the middle out of a long file."""
    size_bytes = path.stat().st_size
    if size_bytes > 2 * KEPT_BYTES:
        with open(path, "r+b") as file:
            file.seek(size_bytes - KEPT_BYTES)
            end = file.read()
            file.truncate(KEPT_BYTES)
            file.seek(KEPT_BYTES)
            file.write(b"\n[midden-lab left out %d bytes here]\n%b" % (size_bytes - 2 * KEPT_BYTES, end))


def was_shortened(path: Path) -> bool:
    return path.stat().st_size > 2 * KEPT_BYTES


def difference(path: Path, other: Path, ignore_lines: Sequence[str]) -> str:
    """The first line in which two outputs differ, in words."""
    if not (path.exists() and other.exists()):
        return "the outputs were not kept"
    pairs = itertools.zip_longest(_compared_lines(path, ignore_lines), _compared_lines(other, ignore_lines),
                                  fillvalue=(0, b""))
    for (number, line), (other_number, other_line) in pairs:
        if line != other_line:
            return f"line {number or other_number} is {_quoted(line)} against {_quoted(other_line)}"
    return "the difference is in the middle of a long output, which was not kept"


def tail(path: Path) -> str:
    if not path.exists():
        return ""
    with open(path, "rb") as file:
        file.seek(max(0, path.stat().st_size - TAIL_BYTES))
        return file.read().decode(errors="replace")


def _compared_lines(path: Path, ignore_lines: Sequence[str]) -> Iterator[tuple[int, bytes]]:
    patterns = [re.compile(pattern) for pattern in ignore_lines]
    with open(path, "rb") as file:
        for number, line in enumerate(file, 1):
            text = line.decode(errors="replace").rstrip("\r\n")
            if not any(pattern.search(text) for pattern in patterns):
                yield number, line


def _quoted(line: bytes) -> str:
    return repr(line.decode(errors="replace").rstrip("\r\n")[:LONGEST_QUOTE]) if line else "the end of the output"
