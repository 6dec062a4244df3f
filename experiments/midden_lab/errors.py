"""Errors that are the user's to fix: shown as one message, with no traceback."""

import difflib
import errno
import os
import shutil
from collections.abc import Iterable
from pathlib import Path

FULL_DISK_BYTES = 1 << 16


class LabError(Exception):
    pass


def require_room(folder: Path) -> None:
    """For after another program has written there, since few of them report a full disk."""
    if shutil.disk_usage(folder).free < FULL_DISK_BYTES:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(folder))


def unknown(kind: str, name: str, valid: Iterable[str]) -> LabError:
    names = list(valid)
    nearest = difflib.get_close_matches(name.lower(), names, n=1, cutoff=0.4)
    hint = f"did you mean '{nearest[0]}'? Known" if nearest else "known"
    return LabError(f"unknown {kind} '{name}'; {hint}: {', '.join(names)}")
