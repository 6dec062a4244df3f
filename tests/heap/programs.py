"""Running the programs of this folder, and reading their event files."""

import json
import os
import subprocess
from pathlib import Path

BUILD = Path(os.environ["MIDDEN_BUILD"])
CLASSES = BUILD / "tests/heap/classes"
COLLECTORS = sorted(path.stem[3:] for path in (BUILD / "lib/midden/collectors").glob("lib*.so"))
COLLECTING = [name for name in COLLECTORS if name != "epsilon"]


def command(flags, arguments, program="Instrumented"):
    return [BUILD / "bin/midden", "-Xmx16m", *flags, "-cp", CLASSES, program, *arguments.split()]


def run(arguments, *flags, code=0, program="Instrumented", **options):
    done = subprocess.run(command(flags, arguments, program), capture_output=True, text=True, timeout=120, **options)
    assert done.returncode == code, done.stderr
    return done


def read(path, kind=None):
    text = path.read_text(encoding="utf-8")
    assert text.endswith("\n")
    records = [json.loads(line) for line in text.splitlines()]
    return [record for record in records if kind in (None, record["type"])]
