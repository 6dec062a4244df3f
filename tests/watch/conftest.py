import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from midden_lab.cli import main
from midden_lab.installation import Installation

HERE = Path(__file__).parent
INSTALLATION = Installation(Path(os.environ.get("MIDDEN_BUILD", HERE.parents[1] / "build")),
                            Path(os.environ.get("MIDDEN_JDK", "/usr/lib/jvm/java-17-openjdk-amd64")), "test")


class Watched:
    """The folder that a command wrote."""

    def __init__(self, folder):
        self.events, self.page = folder / "events.jsonl", folder / "watch.html"
        self.data = json.loads(re.search(r'"application/json">(.*?)</script>', self.page.read_text(), re.S)[1])

    def sentences(self, run=0):
        return [step["say"] for step in self.data["runs"][run]["steps"]]

    def says_in_order(self, *patterns, run=0):
        rest = iter(self.sentences(run))
        for pattern in patterns:
            assert any(re.search(pattern, sentence) for sentence in rest), (pattern, self.sentences(run))
        return True


@pytest.fixture(scope="session")
def subject(tmp_path_factory):
    classes = tmp_path_factory.mktemp("classes")
    subprocess.run([INSTALLATION.jdk / "bin/javac", "-J-XX:TieredStopAtLevel=1", "-g", "-d", classes,
                    HERE / "Subject.java"], check=True)
    return ["-cp", str(classes), "Subject"]


@pytest.fixture(scope="session")
def watch(subject, tmp_path_factory):
    def run(program, *options, code=0):
        folder = tmp_path_factory.mktemp("watch")
        assert main(INSTALLATION, ["watch", "--out", str(folder), *options, "--", *subject, program]) == code
        return Watched(folder)
    return run


@pytest.fixture(scope="session")
def lesson(tmp_path_factory):
    made = {}

    def run(name):
        if name not in made:
            folder = tmp_path_factory.mktemp(name)
            assert main(INSTALLATION, ["lesson", name, "--out", str(folder)]) == 0
            made[name] = Watched(folder)
        return made[name]
    return run
