import os
import subprocess
from pathlib import Path

import pytest

from midden_lab.installation import Installation

HERE = Path(__file__).parent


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


@pytest.fixture
def lab(installation, tmp_path):
    """Runs the real command in a scratch folder, and checks its exit code."""
    def run(*arguments, code=0, **stdin):
        done = subprocess.run([installation.lab, *map(str, arguments)], cwd=tmp_path, capture_output=True, text=True,
                              timeout=1800, **(stdin or {"stdin": subprocess.DEVNULL}))
        assert done.returncode == code, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done
    return run
