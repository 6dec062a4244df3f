"""The file or pipe that the lab was given. It can be read only once, so it is copied for every run to read."""

import os
import select
import shutil
import stat
import sys
from pathlib import Path

from ..errors import LabError

PATIENCE_SECONDS = 2


class StandardInput:
    """Away from a terminal, a pipe that stays silent is most often one that ssh or a build server left open, and
    waiting for its end would hang. So it counts as empty, but `check` stops the lab if anything comes after all."""

    def __init__(self, copy: Path):
        self.copy = copy
        self.is_silent_pipe = False

    def take(self, source: str | None) -> bool:
        """Copies `source`: a path, `-` for standard input, or None for that if it has something to read."""
        if source is None:
            mode = os.fstat(0).st_mode if sys.stdin else 0
            if not (stat.S_ISREG(mode) or stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)):
                return False
            is_ready = _is_ready(PATIENCE_SECONDS)
            if not is_ready and sys.stderr.isatty():
                print("Waiting for the end of standard input. For none, add --input /dev/null", file=sys.stderr)
            elif not is_ready:
                self.is_silent_pipe = True
                print("Standard input is a silent pipe, so the program gets none. To wait for it, add --input -",
                      file=sys.stderr)
                return False
        with open(0 if source in (None, "-") else str(source), "rb", closefd=source not in (None, "-")) as original:
            with open(self.copy, "wb") as copy:
                shutil.copyfileobj(original, copy)
        return self.copy.stat().st_size > 0

    def check(self) -> None:
        if self.is_silent_pipe and _is_ready(0) and os.read(0, 1):
            raise LabError("standard input arrived after the runs had begun without it; add `--input -` to wait for it")


def _is_ready(seconds: float) -> bool:
    return bool(select.select([0], [], [], seconds)[0])
