"""Running the built VM, with none of the caller's Java settings."""
import os
import subprocess
from pathlib import Path

BUILD = Path(os.environ["MIDDEN_BUILD"])
JDK = Path(os.environ["MIDDEN_JDK"])
MIDDEN = BUILD / "bin/midden"
LIBRARY = BUILD / "lib/midden"
HERE = BUILD / "tests/boot"
CLASSES = HERE / "classes"
ENVIRONMENT = {"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8", "MIDDEN_JDK": str(JDK)}


def run(*command, **variables):
    return subprocess.run(command, capture_output=True, text=True, timeout=120, env=ENVIRONMENT | variables)


def midden(*arguments, **variables):
    return run(MIDDEN, *arguments, **variables)


def probe(options, *arguments, **variables):
    return midden(*options, "-cp", CLASSES, "Probe", *arguments, **variables)


def output(result):
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()
