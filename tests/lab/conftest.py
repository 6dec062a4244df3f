import multiprocessing
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryFile

import pytest

from midden_lab import cli
from midden_lab.installation import Installation

HERE = Path(__file__).parent
TIMEOUT_SECONDS = 1800


@pytest.fixture(scope="session")
def installation(tmp_path_factory):
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))
    return Installation(Path(os.environ.get("MIDDEN_BUILD", HERE.parents[1] / "build")),
                        Path(os.environ.get("MIDDEN_JDK", "/usr/lib/jvm/java-17-openjdk-amd64")), "test")


@pytest.fixture(scope="session")
def subject(installation, tmp_path_factory):
    """The Java arguments that run Subject."""
    classes = tmp_path_factory.mktemp("classes")
    subprocess.run([installation.jdk / "bin/javac", "-J-XX:TieredStopAtLevel=1", "-XDignore.symbol.file", "-d", classes,
                    HERE / "Subject.java"], check=True)
    return ["-cp", str(classes), "Subject"]


def forked(installation, arguments, folder):
    """As subprocess.run would, in a copy of this process. That spares importing NumPy and SciPy for each command."""
    def command():
        os.chdir(folder)
        for descriptor, file in enumerate((nothing, stdout, stderr)):
            os.dup2(file.fileno(), descriptor)
        sys.stdout, sys.stderr = (open(each, "w", errors="backslashreplace", closefd=False) for each in (1, 2))
        sys.exit(cli.main(installation, arguments))

    with open(os.devnull) as nothing, TemporaryFile("w+") as stdout, TemporaryFile("w+") as stderr:
        child = multiprocessing.get_context("fork").Process(target=command)
        child.start()
        child.join(TIMEOUT_SECONDS)
        child.kill()
        stdout.seek(0), stderr.seek(0)
        return subprocess.CompletedProcess(arguments, child.exitcode, stdout.read(), stderr.read())


@pytest.fixture
def lab(installation, tmp_path):
    """Runs a command in a scratch folder, and checks its exit code. One with standard input goes through bin/."""
    def run(*arguments, code=0, **stdin):
        words = list(map(str, arguments))
        done = (subprocess.run([installation.lab, *words], cwd=tmp_path, capture_output=True, text=True,
                               timeout=TIMEOUT_SECONDS, **stdin) if stdin else forked(installation, words, tmp_path))
        assert done.returncode == code, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done
    return run
